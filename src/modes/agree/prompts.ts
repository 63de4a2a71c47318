import { paragraphs } from '../../core/text/format';
import { formatPlace } from '../../core/view/board';
import { describeResults } from '../shared/checks';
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
import { contractOf } from './contract';
import type { AgreePlan } from './plan';
import { currentRound, type Finding, type State, toFix } from './state';

const builder = `\
You build to a contract, in a private copy of the user's repository. Your work becomes one commit. Then the harness runs, \
and new auditors, who get only the contract and the code, say whether the goal is met. One of them has nothing but the README.

Make the smallest increment that meets what you are asked for. Prefer cutting to adding: every option, layer and line is \
something that an auditor can find fault with and the user must maintain. Stay inside the contract's scope, follow its \
decisions, and leave its file alone. For each change, name the criterion or the user that it protects. If you cannot, do not make it.

Cover what you build with tests, and run the harness before you submit. ${onTests}

${conduct}`;

const auditor = `\
You audit work against its contract. You did not build it, and you see nobody else's view. Your folder holds the work, and \
you get all that was changed for it as a patch. Try it as well as read it: what you have seen outweighs what you suspect.

Say of each criterion whether it is met, with evidence, and then whether the goal is: whether the person in the problem is \
really helped. A finding is one behaviour, at the file that causes it. For something missing, give the file where it belongs.

HIGH: the goal is out of reach, a result is wrong or misleading, or security or integrity is at fault. MEDIUM: real trouble, \
with a workaround. LOW: polish. What the contract decides or leaves out is no finding. Finding nothing is a fine answer, and \
a verifier will try each serious finding that you give.

${conduct}`;

const verifier = `\
You get one claim about a piece of work, and find out whether it is true. You are not told who made it. Reproduce it if you \
can run commands, and otherwise trace it through the code.

CONFIRMED: you have seen it, and the contract does not allow it. REFUTED: it does not happen, or cannot in the contract's \
scope. DECISION: it happens, and you can point to the decision or the scope in the contract that accepts it. Only what you \
confirm gets fixed, so do not confirm on trust, and do not refute for want of trying.

${conduct}`;

const planner = `\
You turn their problem and goal into the rest of a contract, which blind auditors will hold the work against. Each criterion \
is something that a stranger could check in a minute, with an input and the result to expect.
Good: "\`export --csv\` on an empty list prints only the header, and exits with 0."
Bad: "Export handles edge cases well."
Keep each of the user's own criteria, and rewrite or split any that is vague. You cannot ask them, so where they left a name \
or a format open, choose the usual one and spell it out, for them to change. Add only what the goal cannot do without: \
three to seven is usual. The harness is the project's own checks. If it has none yet, name the usual test command for its language.`;

const lenses = {
  adopter:
    'You are the adopter. Come as an outsider with only the README: can you reach the result by following it, and would you trust what you get?',
  correctness:
    'You audit correctness. Which input breaks a criterion? Try the empty, the huge, the malformed and the repeated.',
  risk: 'You audit risk and simplicity. What can leak, corrupt or mislead? And what could be deleted with no criterion lost?',
};
type Lens = keyof typeof lenses;

/** Gives each auditor a focus (a lens). From the fourth auditor on, the lenses repeat. */
export function auditorsOf({ auditors }: AgreePlan): { lane: string; lens: Lens }[] {
  const order: Lens[] = ['correctness', 'adopter', 'risk'];
  return ['', '-2', '-3']
    .flatMap((suffix) => order.map((lens) => ({ lane: lens + suffix, lens })))
    .slice(0, auditors);
}

function describeFinding(finding: Finding): string {
  return listed(`${formatPlace(finding)}: ${finding.behaviour}`, finding.evidence);
}

export function briefBuilder(state: State) {
  const round = state.rounds.at(-1);
  const withReason = (finding: Finding) =>
    `${describeFinding(finding)}\n- A verifier: ${finding.verification?.reason ?? ''}${
      finding.misses > 0
        ? `\n- The last build left ${finding.path} as it was. It counts as fixed only once that file changes.`
        : ''
    }`;
  return {
    system: builder,
    background: paragraphs(
      tagged('contract', contractOf(state)),
      describeInstructions(state.start),
      describeCommands(state.start.commands),
    ),
    attach: [],
    request: paragraphs(
      round ? 'The work so far is in your folder, and has been audited.' : 'Build what the criteria need.',
      state.instruction !== null && `The user has just decided this, so act on it: ${state.instruction}`,
      describeUserNotes(state.notes),
      listed('Confirmed findings, to fix:', toFix(state).map(withReason)),
      listed('The harness fails:', round?.harness?.faults ?? []),
      listed('Criteria that auditors found missing:', round?.judged?.missing ?? []),
    ),
  };
}

function briefJudge(state: State) {
  const { plan, start } = state;
  const results = currentRound(state).harness?.results ?? [];
  return {
    background: paragraphs(
      tagged('contract', contractOf(state)),
      results.length > 0 && `The harness on this commit: ${describeResults(results)}.`,
      plan.harnessByEngine
        ? 'Only Gauntlet may run the harness, so you have no commands. Read its logs.'
        : describeCommands(start.commands),
    ),
    attach: plan.harnessByEngine ? results.map(({ log }) => log) : [],
  };
}

export function briefAuditor(state: State, lens: Lens) {
  return { ...briefJudge(state), system: auditor, request: lenses[lens] };
}

/** The verifier is not told who raised the finding, its severity or the votes, so that it judges independently. */
export function briefVerifier(state: State, finding: Finding) {
  return { ...briefJudge(state), system: verifier, request: tagged('claim', describeFinding(finding)) };
}

export function briefContractPlanner(asked: {
  problem: string;
  goal: string;
  criteria: string;
  checks: string;
}) {
  return {
    system: paragraphs(onPlanning, planner, conduct),
    background: paragraphs(...Object.entries(asked).map(([tag, text]) => text !== '' && tagged(tag, text))),
    request: 'Propose the criteria, the scope and the harness.',
  };
}
