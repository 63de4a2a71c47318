import { statusWords } from '../../../core/run/commands';
import { bullets, oneLine, paragraphs, truncate } from '../../../core/text/format';
import { standingOfCheck } from '../../shared/check-rule';
import { checksIn } from '../../shared/checks';
import { conduct, describeInstructions, describeUserNotes, onTests, tagged } from '../../shared/prompts';
import { checkRecord } from '../rules/checks';
import { currentRound, inPlay, type Item, judgedItemsOf, type Lane, type Round, type State } from '../state';
import { forContest } from './contest-builder';
import { describeDefects, describeItem, describeTask, onFacts } from './common';
import { describeNumbers, onMeasuresForBuilder } from './measures';

const system = `\
You are the builder of one aspect of a piece of work. In the end, judges will put the work beside an excellent \
reference without knowing which is which, and it succeeds only if they clearly prefer it. Being as good is not enough.

You work in rounds, in a private copy of the user's folder. After each round a new critic, who sees only the files \
and your rubric items, hunts for defects. Nothing you say reaches that critic, so whatever matters has to be in the \
work. Each round costs the user money, so none is a draft: every time, hand over what you would be proud to ship.

Read what is there before you change it, and follow the project's conventions. Other builders have the other aspects \
in copies of their own, and git will merge all of it. So change what your aspect needs and leave the rest as it is: \
reformatting or moving their parts causes conflicts.

When a critic names a defect, mend its cause, and look for the same fault elsewhere. Its place may be a log or a \
screenshot under @run/, which read opens. [NAME] there is a name that was masked for the judges. \
A critic knows nothing of the ones before: if two pull opposite ways, \
find what answers both, since going back only brings the first defect back. Cutting and rewriting often do \
more than adding; a work that grows a patch for each complaint loses to a lean one. Before you submit, read your \
result as its audience would, against every item, the closed ones too.

${onFacts}

End each round with submit_build. Give evidence for every item that you addressed: the file and line that you changed \
for it. An open item closes only if the critic drops it and your evidence names a file that really changed since the \
item was raised. Set blocked only if you cannot go on without the user; it stops your aspect until they answer.

${conduct}`;

export function briefBuilder(state: State, lane: Lane) {
  const brief = { system, background: background(state, lane), request: request(state, lane), attach: [] };
  return state.contest ? forContest(state, lane, brief) : brief;
}

function background(state: State, lane: Lane): string {
  const others = [...state.lanes.values()].filter(({ id }) => id !== lane.id);
  const earlier = lane.rounds.slice(0, -1);
  return paragraphs(
    describeTask(state),
    onMeasuresForBuilder(state),
    describeChecks(state),
    describeInstructions(state.start),
    `Your aspect is "${lane.id}". ${lane.brief}`.trim(),
    others.length > 0 && `Other builders have:\n${bullets(others.map(({ id, brief }) => `${id}: ${brief}`))}`,
    ...earlier.flatMap(({ notes }) =>
      notes.map((note) => `An earlier note from the user:\n${tagged('user_note', note)}`),
    ),
    earlier.length > 0 &&
      `The latest rounds of this aspect:\n${bullets(earlier.slice(-6).map(describeRound))}`,
    lane.builder > 1 &&
      'You replace a builder whose approach stalled. The files hold that work. Do not refine what failed: find ' +
        'another way, and rewrite as much as that takes.',
  );
}

export function describeChecks(state: State): string {
  const record = checkRecord(state);
  const failing = record.base.filter(({ status }) => status !== 'pass');
  const standing = failing.map((result) => {
    const blocks = standingOfCheck({ ...record, earlier: [] }, result) === 'blocks';
    return `${result.name} ${statusWords[result.status]}${blocks ? (state.contest ? ', and must pass' : ', and must pass once all aspects are merged') : ', and blocks nothing until it has passed once'}`;
  });
  return paragraphs(
    checksIn(state.start).length > 0 &&
      `Run the checks before you submit. They run again on a clean copy of your files, and one that you broke or bent costs you the round. ${onTests}`,
    failing.length > 0 && `Before any work began:\n${bullets(standing)}`,
  );
}

function describeRound({ number, build, faults, defects }: Round): string {
  const brief = (text: string) => truncate(oneLine(text), 500);
  return [
    `Round ${number}: ${brief(build?.summary ?? '')}`,

    ...(build?.blocked ? [`Blocked: ${brief(build.blocked)}`] : []),
    ...faults.map(({ item, problem }) => `${item}: ${brief(problem)}`),
    ...(defects ?? []).map(({ item, problem }) => `The critic on ${item}: ${brief(problem)}`),
  ].join('\n');
}

function request(state: State, lane: Lane): string {
  const { number, notes } = currentRound(lane);
  const items = [...lane.gates.values()]
    .filter((gate) => gate.state !== 'closed')
    .concat(judgedItemsOf(state, lane));
  const setAside = items.filter((item) => !inPlay(item)).map(({ id }) => id);
  return paragraphs(
    `Round ${number}.`,
    (lane.rounds.at(-2)?.faults.length ?? 0) > 0 &&
      'Your last round did not get past the checks, so no critic saw it. Mend that first, and give your evidence for the other open items again.',
    lane.rebased && describeNewBase(state, lane),
    describeUserNotes(notes),
    describeNumbers(state, lane.head),
    `Your items, most important first:\n${bullets(items.filter(inPlay).map(describeStanding))}`,
    setAside.length > 0 && `Spend no work on ${setAside.join(', ')}, but make nothing worse there.`,
  );
}

function describeNewBase(state: State, lane: Lane): string {
  if (
    state.contest?.line.some(({ commit }) => commit === lane.base) &&
    state.merges.at(-1)?.commit !== lane.base
  )
    return 'Your copy holds the best build so far.';
  if (state.merges.length > 0) {
    return 'Your copy now holds the merged work of all aspects. Files have changed, so read them again before you edit.';
  }
  const clashes = lane.overruled.map(({ path, part }) => `${path}: some changes of ${part} were dropped`);
  return paragraphs(
    `Your copy holds the finished work of ${lane.after.join(', ')}. Build on it.`,
    clashes.length > 0 &&
      `Where that work conflicted, the more important items won. Check that these files still make sense:\n${bullets(clashes)}`,
  );
}

function describeStanding(item: Item): string {
  const described = describeItem(item);
  if (item.state === 'pending') return `${described}\nNot judged yet.`;
  if (item.state === 'closed') return `${described}\nClosed. Keep it that way.`;

  const standing = item.unconfirmed
    ? 'Still open, unconfirmed by builder evidence: the last critic did not name it, but you showed no changed file for it.'
    : item.regressed
      ? 'Open again. This is a regression: it had been closed.'
      : 'Open.';
  const defects = item.defects.filter((defect) => !item.sentBack.includes(defect));
  return [described, standing, describeDefects(defects)].filter(Boolean).join('\n');
}
