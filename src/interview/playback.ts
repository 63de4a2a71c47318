import type { Page, Part, Preview } from '../core/wizard';
import type { Questionnaire } from './interview';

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
        async confirm({ host }) {
          await host.finish({ title: '', planText, runNow: true });
          return undefined;
        },
      },
    ],
  };
}
