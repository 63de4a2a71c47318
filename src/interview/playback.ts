import type { Choice, Page, Part, Preview } from '../core/wizard';
import type { Draft } from './draft';
import type { Questionnaire } from './interview';
import type { InterviewResult } from './step';

const withoutSandbox: Choice[] = [
  {
    value: 'off',
    label: 'Run no commands',
    detail: 'Agents only read and write files, and checks are reported as not run.',
  },
  {
    value: 'unconfined',
    label: 'Run them unconfined',
    detail:
      'Commands that a model writes run with your rights. They can read, change and reach all that you can.',
  },
];

export function chosenCommands({ preview, answers }: Draft): Pick<InterviewResult, 'commands'> {
  if (!preview?.noSandbox) return {};
  return { commands: answers.values.commands === 'unconfined' ? 'unconfined' : 'off' };
}

/** The page that every run is confirmed on. `controls` are the parts that can still change the plan. */
export function playbackPage(
  planText: string,
  preview: Preview | null,
  savedIn: string,
  controls: Part[],
): Omit<Page, 'intro'> {
  const rows = [...(preview?.facts ?? []), { label: 'Plan file', value: savedIn }];
  return {
    heading: 'Check the plan',
    parts: [
      { kind: 'facts', title: 'The run', rows },
      ...(preview?.noSandbox
        ? [{ kind: 'choices', id: 'commands', label: 'Without a sandbox', options: withoutSandbox } as const]
        : []),
      ...controls,
      { kind: 'documents', title: 'The plan, word for word', documents: [{ label: 'Plan', text: planText }] },
      { kind: 'documents', title: 'What the panel will see', documents: preview?.sides ?? [] },
    ],
  };
}

/** A plan that is already saved needs no questions, only its Playback. */
export function savedPlanQuestionnaire(planPath: string, planText: string, intro: string): Questionnaire {
  return {
    title: 'Run a saved plan',
    steps: [
      {
        id: 'playback',
        title: 'Playback',
        summary: () => '',
        confirmAction: () => ({ label: 'Run' }),
        page: ({ draft }) => ({ ...playbackPage(planText, draft.preview, planPath, []), intro }),
        async confirm({ draft, host }) {
          await host.finish({ title: '', planText, runNow: true, ...chosenCommands(draft) });
          return undefined;
        },
      },
    ],
  };
}
