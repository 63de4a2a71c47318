import { otherBuildFolder, runFile } from '../../../core/run/files';
import type { AgentTask } from '../../../core/run/steps';
import { bullets, oneLine, paragraphs, truncate } from '../../../core/text/format';
import { formatPlace } from '../../../core/view/board';
import { listed } from '../../shared/prompts';
import type { MatchNote } from '../contest/events';
import { asEntrant, lastRound, lettersIn, type Match } from '../contest/state';
import { contestOf, currentRound, inPlay, itemOf, type Lane, type State } from '../state';
import { onCutting, onLength, onVerifying } from './common';

const onRatchet = `\
You do not start from nothing. Several builders each made the whole work, and you have the one that blind judges \
preferred. What you hand over will be put beside it, and is thrown away if they like it less. So keep what made it win: \
its shape and its voice. Make the changes that a reader would be glad of, and above all take in what \
another draft gives them and yours does not. Each judge saw only a part of the rubric or one rival, so weigh what they \
ask against the whole, and meet a complaint in the way that costs the reader least.`;

type Brief = Pick<AgentTask, 'system' | 'background' | 'request' | 'attach' | 'show' | 'otherBuilds'>;

/** Adds to the brief of an aspect's builder what it must know in a contest. */
export function forContest(state: State, lane: Lane, brief: Brief): Brief {
  const { drafts, minor } = contestOf(state);
  const { notes = [], lost = null } = currentRound(lane).feedback ?? {};
  const isOpenToWork = ({ item }: { item: string }) =>
    lane.items.includes(item) && inPlay(itemOf(state, item));
  const others = drafts.filter(({ id }) => notes.some(({ other }) => other === id));
  const shots = drafts.map(lastRound).find(({ build }) => build?.commit === lane.head)?.capture?.files ?? [];
  const whereIs = (draft: (typeof drafts)[number]) => {
    const captured = lastRound(draft).capture?.files[0]?.replace(/[^/]*$/, '');
    return `${draft.id}: under ${runFile(otherBuildFolder(draft.id))}/, by their usual paths${captured ? `. What judges saw of it is in ${captured}, under the same names as for yours` : ''}`;
  };
  return {
    system: paragraphs(brief.system, onRatchet, `${onLength} ${onCutting}`, onVerifying(state.start)),
    background: brief.background,
    attach: [...state.plan.deliverable, ...shots],
    show: shots,
    otherBuilds: others.map(asEntrant),
    request: paragraphs(
      brief.request,
      lost && describeLoss(lost),
      describeNotes(notes.filter(isOpenToWork)),
      listed('You may read the files that those drafts wrote, and take from them:', others.map(whereIs)),
      listed(
        'Critics also found these minor defects. They block nothing. Fix one only if that makes the work no longer:',
        minor.filter(isOpenToWork).map(describeAt),
      ),
    ),
  };
}

function describeAt(defect: Omit<MatchNote, 'kind' | 'other'>): string {
  return `${defect.item} at ${formatPlace(defect)}: ${oneLine(defect.problem)}`;
}

function describeNotes(notes: readonly MatchNote[]): string {
  const ofKind = (wanted: MatchNote['kind']) => notes.filter(({ kind }) => kind === wanted);
  return paragraphs(
    listed(
      'Judges who put this work beside another draft said where that one does better. This is advice, and blocks nothing. Take what would serve the reader:',
      ofKind('take').map((note) => `Beside ${note.other}, ${describeAt(note)}`),
    ),
    listed(
      'They held these things against the other draft. That is where yours is ahead, so do not lose it:',
      ofKind('keep').map(({ other, item, problem }) => `${item} in ${other}: ${oneLine(problem)}`),
    ),
  );
}

function describeLoss({ hearing }: Match): string {
  const votes =
    hearing?.votes.flatMap((vote, order) =>
      vote ? [{ ...vote, own: lettersIn(hearing, order).challenger }] : [],
    ) ?? [];
  return paragraphs(
    'The merge that held your last work lost to the best build, in both orders, and was set aside. Your copy is the best build again, so read the files before you edit. Do not bring back what lost.',
    listed(
      'The judges held this against the merge:',
      votes.flatMap(({ gaps }) => gaps.challenger.map(describeAt)),
    ),
    bullets(
      votes.map(
        ({ own, reasoning }) =>
          `A judge for whom the merge was side ${own} reasoned: ${truncate(oneLine(reasoning), 3000)}`,
      ),
    ),
  );
}
