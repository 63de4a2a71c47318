import { expect } from '../../../core/errors';
import type { BotComment, PollResult } from '../../../core/run/pull-request';
import type { Step } from '../../../core/run/steps';
import { oneLine, truncate } from '../../../core/text/format';
import { isPlateau } from '../../shared/plateau';
import { contractOf } from '../contract';
import type { Raised } from '../events';
import { type Agree, currentTry, type State } from '../state';
import { mergeFindings } from './audit';
import { isAbout, scoreIn, titleOf } from './bot-comments';
import { ask, end } from './next';

const idleTries = 2;

const botOf = ({ plan }: State) => expect(plan.bot, 'a review bot');

export function publishStep({ state, emit, say }: Agree): Step {
  return {
    kind: 'publish',
    lane: 'bot',
    round: state.tries.length + 1,
    role: 'publish',
    task: () => ({ title: oneLine(state.plan.title), body: contractOf(state), bot: botOf(state).name }),
    conclude(published) {
      emit({ type: 'published', ...published });
      say({ lane: null, round: null, text: `Pushed to ${published.url}` });
    },
  };
}

export function pollStep(agree: Agree): Step {
  const { state } = agree;
  const { name, poll, nudge_after } = botOf(state);
  const { url, polls, waitedSeconds, nudged } = currentTry(state);
  const nudge = !nudged && waitedSeconds + poll >= nudge_after ? `@${name} review` : null;
  return {
    kind: 'poll',
    lane: 'bot',
    round: state.tries.length,
    role: `poll-${polls + 1}`,
    task: () => ({ url, bot: name, afterSeconds: poll, nudge }),
    conclude: (result) => concludePoll(agree, result, nudge !== null),
  };
}

function concludePoll(agree: Agree, { comments, at }: PollResult, nudged: boolean): void {
  const { state, emit, say } = agree;
  const { name, target, give_up_after } = botOf(state);
  const attempt = currentTry(state);
  // Only new comments about the pushed commit count.
  const news = comments.filter(({ version }) => !attempt.known.includes(version));
  const fresh = news.filter((comment) => isAbout(comment, attempt.pushed));
  const score =
    fresh
      .filter(({ path }) => path === null)
      .flatMap(scoreIn)
      .at(-1) ?? null;
  emit({ type: 'polled', at, nudged, score });

  if (score === null) {
    const unread =
      news.length > 0 ? ' What it has written holds none that Gauntlet can read for this commit.' : '';
    const text = `${name} has given no score in ${Math.round(attempt.waitedSeconds / 60)} minutes.${unread} Should the run wait on?`;
    if (attempt.waitedSeconds >= give_up_after)
      ask(agree, { kind: 'bot-silent', text, problems: [attempt.url], finding: null });
    return;
  }
  say({ lane: null, round: null, text: `${name} gave ${score}/5.` });
  const scores = state.tries.map((each) => each.score ?? 0);
  if (score >= target) end(agree, 'AGREED', `${name} gave ${score}/5.`);
  else if (isPlateau(scores, idleTries, (now, earlier) => now > Math.max(...earlier)))
    end(agree, 'BOT NOT SATISFIED', `Two tries did not move its score of ${score}/5.`);
  else mergeFindings(agree, fresh.flatMap(toFinding), true);
}

/** A bot's severities are its own, so each of its findings counts as HIGH and goes to a verifier. */
function toFinding(comment: BotComment): Raised[] {
  const { path, line, body } = comment;
  const behaviour = titleOf(comment);
  return path === null ? [] : [{ path, line, severity: 'HIGH', behaviour, evidence: truncate(body, 4000) }];
}
