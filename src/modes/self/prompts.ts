import { paragraphs } from '../../core/text/format';
import {
  conduct,
  describeCommands,
  describeInstructions,
  describeUserNotes,
  listed,
  onOriginals,
  onPlanning,
  onTests,
  tagged,
} from '../shared/prompts';
import { checksOf } from './plan';
import { forGrader, latest, lowestFirst, passMark, type State } from './state';

const builder = `\
You work on one deliverable, in a private copy of the user's folder, until it meets some criteria. After you, commands and \
a grader score each from 1 to 10, and all must reach ${passMark}. The grader sees only the files, so whatever matters has to be in them.

If you are given the criteria, this is the first try: meet them all, in whatever structure serves best, and check your work. \
If you are given tickets, mend what they name, the first above all, and leave the rest alone: it has passed, and every needless \
change puts that at risk. A ticket's local-fix is a small change in place. Only a full-rewrite lets you restructure.

Facts about the user and their product come only from the task and the folder. Where you lack one, write [PLACEHOLDER: \
what is needed]. ${onTests} That ends the run, and so does anything in the work that speaks to its grader.

${conduct}`;

const grader = `\
You score work that someone else made, on each of some criteria, from 1 to 10. The user will trust it if every score is \
${passMark} or more, so a kind score does them harm. 10: you tried hard and cannot fault it. ${passMark}: it holds wherever it applies, \
with small flaws. 6 or 7: it holds in the main case, and you can show where it does not. Below that: it fails in ordinary use.

Check and do not skim: run it if you can, follow its instructions, try awkward input. For each criterion, quote the line \
or the output that decides it. The quotation is looked up, and a score of ${passMark} or more counts as ${passMark - 1} unless it is found word for word. \
Name a weakness even for a 10.

For a score below ${passMark}, write a ticket. The builder gets only that, so its evidence must say where the defect is and \
how to see it, in every place that you found it. Choose full-rewrite only if the structure itself is at fault. A marked [PLACEHOLDER: …] for a fact that only the user knows is no defect.

${conduct}`;

const tightener = `\
A piece of work scored 9 or 10 on everything at its first try. That more often means weak criteria than excellent work. \
Read the work, and reword each criterion so that only excellent work meets it: name the awkward case, the measure or the \
reader that it leaves out. Keep its subject, and write it whether or not this work would pass. Ask for nothing beyond the task, and nothing that a stranger could not check.

${conduct}`;

const planner = `\
You write the criteria for one deliverable. It is improved until a command or a new grader scores each at ${passMark} of 10, so they \
decide what the user gets. If the user has named a governing file, such as a story, a spec or a failed report, take them from it, and add nothing that it does not ask.

Each is one sentence that a stranger could verify, and that mediocre work would fail. Where one of the project's checks \
decides a criterion fully, name it: an exit code cannot be talked round. If the deliverable changes stored state, such as \
money or orders, one criterion must cover races, partial writes and idempotency.`;

const named = ({ id, text }: { id: string; text: string }) => `${id}: ${text}`;

function describeTask({ plan, start, notes }: State): string {
  return paragraphs(
    tagged('task', plan.task),
    `The deliverable is: ${plan.deliverable.join(', ')}`,
    describeUserNotes(notes),
    describeCommands(start.commands),
  );
}

/** The builder is told only what this iteration needs, so that its input does not grow with each one. */
export function briefBuilder(state: State) {
  const { plan, criteria, iterations } = state;
  const scores = lowestFirst(iterations.at(-1)?.scores ?? []);
  const withCheck = (each: (typeof criteria)[number]) =>
    `${named(each)}${each.check === null ? '' : ` (decided by the check ${checksOf(each).join(' and ')})`}`;
  const tickets = scores.flatMap(({ criterion, value, ticket }) =>
    criteria.flatMap((each) =>
      ticket && each.id === criterion
        ? [
            `${withCheck(each)}\nScore ${value ?? 'none'}, ${ticket.remedy}. ${ticket.kind}: ${ticket.evidence}`,
          ]
        : [],
    ),
  );
  const holding = criteria.filter(({ id }) =>
    scores.some(({ criterion, value }) => criterion === id && (value ?? 0) >= passMark),
  );
  return {
    system: builder,
    background: paragraphs(describeTask(state), describeInstructions(state.start)),
    attach: plan.deliverable,
    request: paragraphs(
      iterations.length === 0
        ? listed('The criteria:', criteria.map(withCheck))
        : listed('Your tickets, the lowest score first:', tickets),
      listed('Whatever the scores, it is not done until this is put right:', iterations.at(-1)?.faults ?? []),
      listed('Preserve:', [
        ...plan.preserve,
        ...holding.map(named),
        ...plan.policy.map((name) => `The check ${name} passes. The run ends if it does not.`),
      ]),
    ),
  };
}

export function briefGrader(state: State) {
  const logs = latest(state).results.map(({ log }) => log);
  return {
    system: grader,
    background: paragraphs(
      describeTask(state),
      listed('The work had to preserve:', state.plan.preserve),
      onOriginals,
    ),
    attach: [...state.plan.deliverable, ...logs],
    originals: true,
    request: listed('The criteria:', forGrader(state).map(named)),
  };
}

export function briefTightener(state: State) {
  return { ...briefGrader(state), system: tightener };
}

export function briefCriteriaPlanner(asked: {
  task: string;
  deliverable: readonly string[];
  /** Criteria that the user wrote. */
  own: readonly string[];
  governing: string;
  checks: string;
}) {
  return {
    system: paragraphs(onPlanning, planner, conduct),
    background: paragraphs(
      tagged('task', asked.task),
      asked.deliverable.length > 0 && `The deliverable is: ${asked.deliverable.join(', ')}`,
      asked.governing !== '' && `The governing file is ${asked.governing}. Read it first.`,
      asked.checks !== '' && tagged('checks', asked.checks),
    ),
    request: paragraphs(
      listed('The user wrote these criteria, and they stay. Include each word for word:', asked.own),
      'Propose the criteria.',
    ),
  };
}
