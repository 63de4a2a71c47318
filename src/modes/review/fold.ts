import type { ReviewEvent } from './events';
import { currentRound, findingOf, newRound, scopeOf, type State } from './state';

export function fold(state: State, event: ReviewEvent): void {
  const round = currentRound(state);
  switch (event.type) {
    case 'scoped':
      state.scope = event;
      break;
    case 'stage-entered':
      state.phase = event.stage;
      break;
    case 'ruled':
      state.rulings.push(event.ruling);
      break;
    case 'note-added':
      state.notes.push(event.text);
      break;
    case 'base-checked':
      state.base = event.results;
      break;
    case 'checked':
      round.results = event.results;
      round.capture = event.capture;
      break;

    case 'reviewed':
      state.calls += 1;
      round.reviews.push(event);
      round.verdict = event.judgement?.verdict ?? round.verdict;
      break;
    case 'finding-raised': {
      const { id, report, standing } = event;
      const fresh = { latest: null, lowered: null, test: {}, reopened: false };
      state.findings.set(id, {
        ...report,
        ...fresh,
        id,
        standing,
        round: round.number,
        reporters: report.by ? [report.by] : [],
        commit: round.commit,
      });
      break;
    }
    case 'finding-restated': {
      const finding = Object.assign(findingOf(state, event.id), event.report, { commit: round.commit });
      if (event.report.by) finding.reporters.push(event.report.by);
      break;
    }
    case 'finding-moved': {
      const finding = findingOf(state, event.id);
      finding.reopened ||= finding.standing === 'fixed' && event.standing === 'open';
      finding.standing = event.standing;
      finding.latest = { why: event.why, by: event.by, cites: event.cites };
      break;
    }
    case 'finding-lowered':
      Object.assign(findingOf(state, event.id), {
        severity: 'minor',
        standing: 'deferred',
        lowered: event.why,
      });
      break;
    case 'challenged':
      state.calls += 1;
      state.challenge = { answered: event.answered };
      break;
    case 'verdict-overturned':
      round.verdict = 'PASS';
      break;

    case 'fix-returned':
      state.calls += 1;
      for (const { finding } of event.claims) findingOf(state, finding).test = {};
      state.rounds.push(
        newRound(round.number + 1, event.commit, { ...event, parent: round.commit, isolated: new Map() }),
      );
      break;
    case 'test-isolated':
      round.fix?.isolated.set(event.finding, event.commit);
      break;
    case 'test-run':
      findingOf(state, event.finding).test[event.when] = event.result;
      break;

    case 'paired':
      round.pair = event;
      break;
    case 'scored':
      state.calls += 1;
      round.scores.push(event.scores);
      break;
    case 'graded':
      round.graded = event;
      break;
    case 'proof-tried':
      round.tries.push(event.result);
      break;
    case 'proved':
      round.proved = event;
      break;

    case 'round-measured':
      round.open = event.open;
      break;
    case 'ended':
      state.ending = event;
      break;
    case 'taken-up':
      state.scope = { ...scopeOf(state), limits: event.limits };
      state.takenUp.push(event.offer);
      state.ending = null;
      break;
  }
}
