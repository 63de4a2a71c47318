import { stringify } from 'yaml';
import { openSource } from '../../evidence/reference/source';
import { commandsForm } from '../../modes/loop/forms/proposals';
import { briefCommandPlanner } from '../../modes/loop/prompts/planner';
import { detectCommands } from '../../workspace/detect';
import { commandKeysOf, commandParts, fillCommands, tellOfKept } from '../commands';
import type { Draft } from '../draft';
import { plannerButton } from '../fields';
import { type InterviewStep, type Session, valueOf } from '../step';
import { hasMeasures } from './bar';
import { firstLook, referenceOf } from './reference';
import { mediumOf, possibleMedia, requestOf, theWork } from './request';
import { fillShowing, showingKeysOf, showingParts } from './showing';

/** Prose needs no commands, so the step is skipped. It stays if the user chose the medium there, so that they can change it. */
export const hasCommands = (draft: Draft) =>
  !mediumOf(draft).needsNoCommands ||
  hasMeasures(draft) ||
  (valueOf(draft, 'medium') !== '' && possibleMedia(draft).some(({ needsNoCommands }) => !needsNoCommands));

export const commandsStep: InterviewStep = {
  id: 'commands',
  title: 'Commands',
  applies: hasCommands,
  dependsOn: (draft) => ({
    ...theWork(draft),
    'the reference': referenceOf(draft),
    'how judges see it': mediumOf(draft).id,
  }),
  summary: (draft) =>
    valueOf(draft, 'checks')
      .match(/^[^\s:]+/gm)
      ?.join(', ') ?? 'No checks',

  page: ({ draft }) => ({
    heading: 'How is the work run and checked?',
    intro:
      'Builders and critics can run commands in their own copies. A round that breaks a check goes straight back to its builder.',
    parts: [...showingParts(draft), ...commandParts, plannerButton],
  }),

  proposal: { isMissing: ({ answers }) => answers.values.checks === undefined, make: proposeCommands },

  assumption: () => "The planner's checks, setup and hosts, as it proposed them.",

  confirm({ draft }) {
    showingKeysOf(draft);
    commandKeysOf(draft);
  },
};

async function proposeCommands(session: Session): Promise<void> {
  const { draft, host, planner } = session;
  const detected = await detectCommands(host.folder);
  // If the planner fails or is stopped, the user still has the detected commands to start from.
  if (draft.answers.values.checks === undefined) fillCommands(draft, detected);
  const [location, medium] = [referenceOf(draft), mediumOf(draft)];
  const { checks, carry, setup, hosts, ...showing } = await planner.consult({
    ...briefCommandPlanner(requestOf(draft), { location, medium }, stringify(detected).trim()),
    activity: 'The planner is looking at how the project is run',
    form: commandsForm(medium),
    ...(medium.isCaptured && {
      reference: async (camera, stopped) =>
        firstLook(await openSource(host.folder, location, stopped), camera),
    }),
  });
  const byName = checks.map(({ name, run, required }) => [name, required ? { run, required } : run] as const);
  const kept = fillCommands(draft, { carry, setup, hosts, checks: Object.fromEntries(byName) });
  tellOfKept(session, [...fillShowing(draft, showing), ...kept]);
}
