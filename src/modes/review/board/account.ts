import { gaveVerdict, statusWords } from '../../../core/run/commands';
import { capitalized, count, oneLine, truncate } from '../../../core/text/format';
import type { Chapter, Claim, ModeBoard } from '../../../core/view/board';
import { chapters, claim, present, toLog, toPlace, toTranscript } from '../../shared/board';
import { standingOfCheck, withCheckCaveats } from '../../shared/check-rule';
import { stopWords } from '../rules/ending';
import {
  challenger,
  checkRecord,
  currentRound,
  type Finding,
  findingsThatAre,
  fixerOf,
  openFindings,
  type Round,
  type State,
} from '../state';

export function outcome(state: State): Pick<ModeBoard, 'outcome' | 'ending' | 'headline'> {
  const { ending, scope, rounds, calls, findings } = state;
  const open = openFindings(state).length;
  if (!ending || !scope)
    return {
      outcome: null,
      ending: null,
      headline: `Round ${rounds.length}: ${count(open, 'finding')} open, of ${findings.size} so far.`,
    };
  const used = `It used ${rounds.length} of ${count(scope.limits.rounds, 'round')} and ${calls} of ${count(scope.limits.calls, 'agent call')}, at ${scope.depth} depth.`;
  const stopped = ending.stop === 'clean' ? '' : ` ${stopWords[ending.stop]}`;
  const record = checkRecord(state);
  // Blocking checks are already named in `ending.obstacles`.
  const excused = currentRound(state).results.filter(
    (result) => standingOfCheck(record, result) !== 'blocks',
  );
  const caveats = (lead: string) =>
    withCheckCaveats(`${lead}${describeUnreproduced(state)}`, record, excused);
  if (ending.obstacles.length > 0)
    return {
      outcome: 'not-met',
      ending: 'BLOCKED',
      headline: `${caveats(`${capitalized(ending.obstacles.join('; '))}.`)}${stopped} ${used}`,
    };
  const fixed = findingsThatAre(state, 'fixed').length;
  const left = open > 0 ? ` Still open: ${count(open, 'Important finding')}.` : '';
  const subject = fixed > 0 ? `With ${count(fixed, 'finding')} fixed, the branch` : 'The branch';
  return {
    outcome: 'met',
    ending: 'READY',
    headline: `${caveats(`${subject} meets its ${state.plan.inferred ? 'inferred ' : ''}bar.${left}`)}${stopped} ${used}`,
  };
}

function unreproducedSecurityFirst(state: State): Finding[] {
  return findingsThatAre(state, 'unreproduced').toSorted((a, b) => Number(b.security) - Number(a.security));
}

/** An unreproduced finding blocks nothing, but may be real, so the headline names the serious ones. */
function describeUnreproduced(state: State): string {
  return unreproducedSecurityFirst(state)
    .filter(({ security, severity }) => security || severity === 'critical')
    .map(
      ({ id, security, severity, title }) =>
        ` The ${security ? 'security ' : ''}${capitalized(severity)} ${id} could not be reproduced, and is not ruled out (${truncate(oneLine(title), 100)}).`,
    )
    .join('');
}

export function account(state: State): Chapter[] {
  const all = [...state.findings.values()];
  const explained = (finding: Finding) => about(finding, `${finding.title}. ${finding.latest?.why ?? ''}`);
  return chapters(
    { title: 'For you to decide', urgent: true, claims: state.ending ? forTheUser(state) : [] },
    {
      title: 'Not reproduced: neither fixed nor dismissed',
      claims: unreproducedSecurityFirst(state).map(explained),
    },
    { title: 'Refuted', claims: findingsThatAre(state, 'refuted').map(explained) },
    {
      title: 'Lowered to Minor',
      claims: all.flatMap(({ id, title, lowered }) =>
        lowered === null ? [] : [claim(`${id}: ${title}. ${lowered}`, toTranscript(challenger))],
      ),
    },
    ...state.rounds.map((round) => ({ title: `Round ${round.number}`, claims: roundClaims(state, round) })),
    { title: 'Checks against the base', claims: checkClaims(state) },
    {
      title: 'Commits',
      claims: state.rounds.flatMap(({ number, fix }) =>
        fix?.touchesFiles ? [claim(fix.subject, toTranscript(fixerOf(number)))] : [],
      ),
    },
    {
      title: 'Rulings',
      claims: state.rulings.map(({ decision, why, costIfWrong, finding }) => {
        const text = `${decision} Why: ${why} If that is wrong: ${costIfWrong}`;
        const subject = state.findings.get(finding ?? '');
        return { text, links: subject ? about(subject, '').links : [] };
      }),
    },
  );
}

function about(finding: Finding, text: string): Claim {
  const { id, security, commit, by, latest, test } = finding;
  return claim(
    `${id}${security ? ' (security)' : ''}: ${text}`.trim(),
    toPlace(finding, commit),
    by && toTranscript(by),
    latest?.cites && toPlace(latest.cites, commit),
    latest?.by && latest.by.role !== by?.role && toTranscript(latest.by),
    ...Object.entries(test).map(([when, result]) =>
      toLog(result, `test ${statusWords[result.status]} ${when}`),
    ),
  );
}

function forTheUser(state: State): Claim[] {
  const { graded, proved, tries, results } = currentRound(state);
  const tie = state.rounds
    .flatMap(({ scores }) => scores)
    .find(({ ours, theirs }) => ours.every((score, index) => score === theirs[index]));
  const advice = {
    critical: 'Do not merge until it is fixed.',
    important: 'Fix it before you merge, or note it as a known fault.',
    minor: '',
  };
  return present(
    ...openFindings(state).map((finding) =>
      about(finding, `${finding.title}. Recommended: ${advice[finding.severity]}`),
    ),
    ...findingsThatAre(state, 'unreproduced').map((finding) =>
      about(finding, 'the fixer could not reproduce it. Recommended: Try its trigger yourself.'),
    ),
    ...results
      .filter((result) => state.ending?.stop === 'cannot-run' && !gaveVerdict(result))
      .map((result) =>
        claim(
          `The check ${result.name} ${statusWords[result.status]}. ${result.obstacle ? `${result.obstacle.text} ` : ''}Recommended: ${result.obstacle?.kind === 'program' ? 'Install it' : 'Correct its command or its timeout'}, and review again.`,
          toLog(result, 'log'),
        ),
      ),
    graded?.bar === 'could-not-run' &&
      claim(`The graded bar could not run. ${graded.why} Recommended: Fix that, and review again.`),
    tie &&
      claim(
        'Both sides scored the same on every criterion. Recommended: Check that the page was not copied from the reference.',
        toTranscript(tie.by),
      ),
    (proved?.bar === 'flaky' || proved?.bar === 'could-not-run') &&
      claim(
        `The proof says nothing. ${proved.why} Recommended: Make it reliable, and review again.`,
        ...tries.map((result) => toLog(result)),
      ),
    state.plan.inferred &&
      state.ending?.stop !== 'cannot-run' &&
      claim(
        "The bar was inferred from the branch's own words. Recommended: Check that it is what you meant.",
      ),
  );
}

function roundClaims(
  { findings }: State,
  { number, reviews, verdict, scores, graded, tries, proved }: Round,
): Claim[] {
  const dropped = reviews.filter((review) => review.dropped > 0);
  return present(
    ...reviews.flatMap(({ by, judgement }) =>
      judgement
        ? [
            claim(
              `Verdict: ${verdict ?? ''}${verdict === judgement.verdict ? '' : ', by a ruling'}.`,
              toTranscript(by),
            ),
            ...judgement.criteria.map(({ criterion, met, evidence }) =>
              claim(`${criterion} is ${met ? 'met' : 'not met'}: ${evidence}`, toTranscript(by)),
            ),
          ]
        : [],
    ),
    graded &&
      claim(
        `Graded bar: ${graded.bar.replaceAll('-', ' ')}. ${graded.why}`,
        ...scores.map(({ by }) => toTranscript(by)),
      ),
    proved &&
      claim(
        `Proof: ${proved.bar.replaceAll('-', ' ')}. ${proved.why}`,
        ...tries.map((result) => toLog(result)),
      ),
    ...[...findings.values()]
      .filter(({ round }) => round === number)
      .map((finding) => {
        const { severity, standing, title, trigger, expected, actual } = finding;
        return about(
          finding,
          `${capitalized(severity)}, ${standing}. ${title}. Trigger: ${trigger} · Expected: ${expected} · Actual: ${actual}`,
        );
      }),
    ...dropped.map(({ by, dropped: amount }) =>
      claim(
        `Dropped for lack of evidence: ${count(amount, 'finding')} of the critic "${by.lane}".`,
        toTranscript(by),
      ),
    ),
  );
}

function checkClaims(state: State): Claim[] {
  const { start, base, rounds } = state;
  if (start.commands.checks.length === 0) return [claim('No checks were found or given, so none ran.')];
  const latest = rounds.findLast(({ results }) => results.length > 0)?.results ?? [];
  return latest.map((now) => {
    const was = base.find(({ name }) => name === now.name);
    const isExcused = standingOfCheck(checkRecord(state), now) === 'already-failing';
    const known = isExcused ? ' It is a known failure.' : '';
    const text = `${now.name} ${was ? statusWords[was.status] : 'was not run'} on the base, and ${statusWords[now.status]} on the branch.${known}`;
    return claim(text, was && toLog(was, 'base log'), toLog(now, 'branch log'));
  });
}
