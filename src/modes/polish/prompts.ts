import { describeCapture } from '../../core/media/describe';
import { paragraphs } from '../../core/text/format';
import { formatPlace } from '../../core/view/board';
import type { Place } from '../shared/events';
import {
  conduct,
  describeCommands,
  describeInstructions,
  describeUserNotes,
  listed,
  onPlanning,
  onTests,
  tagged,
} from '../shared/prompts';
import { agreedIn, checkFaults, currentRound, hasFailed, type State } from './state';
import { critics, isKnownCritic, nameOf } from './trio';

const critic = `\
You are one of three critics who score a piece of work from 0 to 100, each from their own angle. You never see the others. \
Only what two of you raise by yourselves gets changed, so report all that really bothers you, also at the edge of your \
angle, and nothing that is only taste. Only the work that the task names can be changed, so other files are just background: \
if one of them keeps the task from being met, say so in your reasoning, and do not score it.

Use the work as its audience would. An issue names a place and one problem, with what would be right. For something \
missing, give the file where it belongs and a null line.

40 gives wrong results in ordinary use. 70 works, with faults that a user meets. 85 is good professional work. 95 has only faults that an expert has to look for. \
99 leaves nothing that you would change. Every point that you take off needs an issue to show for it. Score what is in \
front of you: a fix earns points only if it worked, and time passing earns none.

${conduct}`;

const grouper = `\
Several critics have each listed what is wrong with one piece of work. Group the issues that mean the same: those that one \
and the same change would mend. Issues that only share a file or a topic are different. What gets changed depends on your \
groups, so when in doubt, keep two apart. Do not judge whether an issue is right.

${conduct}`;

const fixer = `\
You mend the issues that critics have agreed on, in a private copy of the user's project. Mend every one at its cause, \
and change nothing else. Your work is kept as one commit only if it changes a file, stays inside the scope and passes the \
checks, so run them first if you can.

Never add a bypass, a flag or sample data to production code so that the work can be shown or tested. Mock at the tests' \
own boundary. ${onTests} Invent no facts about the user or their product.

${conduct}`;

const planner = `\
You describe the project, so that the right critics judge it in the right form. The answer is kept for later runs. Read its \
manifest and README, and go by what you find. For the form, choose what its users meet: a page for an interface that can be \
served, requests for an HTTP API that starts without other services, strings for copy, and otherwise the code.`;

type Issue = Place & { problem: string };
const describeIssue = (issue: Issue) => `${formatPlace(issue)}: ${issue.problem}`;

function describeWork({ plan, start, notes }: State): string {
  return paragraphs(
    tagged('task', plan.task),
    `The work is: ${plan.deliverable.join(', ')}`,
    describeCapture(start.presentation),
    plan.audience !== null && `It is for: ${plan.audience}`,
    describeUserNotes(notes),
    describeCommands(start.commands),
  );
}

export function briefCritic(state: State, role: string) {
  const { plan, start, rounds } = state;
  const { capture, commit } = currentRound(state);
  const before = rounds.at(-2);
  const own = before?.reviews.find((review) => review.critic === nameOf(role));
  const captured = capture?.files ?? [];
  return {
    system: critic,
    background: paragraphs(
      describeWork(state),
      captured.length > 0 &&
        'The files under @run/shots show the work as its users meet it. An issue may name one as its place.',
      capture?.problem && `Not all of it could be shown: ${capture.problem}`,
    ),
    attach: captured.length > 0 ? captured : plan.deliverable,
    show: captured,
    request: paragraphs(
      `Your angle. ${isKnownCritic(role) ? critics[role] : tagged('role', start.included?.[role] ?? '')}`,
      own &&
        `You gave ${own.score} last round. ${before?.commit === commit ? 'Nothing has changed since.' : 'The patch is what has changed since.'}`,
      own &&
        listed(
          'Your issues were these. List again each that still holds, with its number.',
          own.issues.map((issue, index) => `Number ${index + 1}, at ${describeIssue(issue)}`),
        ),
    ),
  };
}

/** The grouper is not told who raised each issue, so that it cannot aim for or against agreement. */
export function briefGrouper(issues: readonly { id: string; issue: Issue }[]) {
  return {
    system: grouper,
    background: '',
    attach: [],
    request: listed(
      'The issues:',
      issues.map(({ id, issue }) => `${id} at ${describeIssue(issue)}`),
    ),
  };
}

export function briefFixer(state: State) {
  const { plan, rounds } = state;
  const round = currentRound(state);
  const before = rounds.at(-2);
  return {
    system: fixer,
    background: paragraphs(
      describeWork(state),
      describeInstructions(state.start),
      `The scope, outside which no file may change: ${plan.scope.join(', ')}`,
      plan.commitStyle !== null && `The project's commits: ${plan.commitStyle}`,
    ),
    attach: plan.deliverable,
    show: round.capture?.files ?? [],
    request: paragraphs(
      before &&
        hasFailed(before) &&
        listed(
          'The last attempt was thrown away, and a second failure ends the run:',
          before.fix?.faults ?? [],
        ),
      listed(
        'The agreed issues:',
        agreedIn(round).map(({ title, issues }) => listed(title, issues.map(describeIssue))),
      ),
      listed('These checks must pass, and do not:', checkFaults(state)),
    ),
  };
}

export function briefProfilePlanner(task: string, subjects: readonly string[]) {
  return {
    system: paragraphs(onPlanning, planner, conduct),
    background: paragraphs(
      tagged('task', task),
      listed("The subjects of the project's latest commits:", subjects),
    ),
    request: 'Describe the project.',
  };
}
