import { temporaryFolder } from '../test/support/folders';
import { longPlan, upTo } from '../test/support/long-run';
import { project } from '../test/support/project';
import {
  call,
  defect,
  matchVerdict,
  prefersReference,
  referenceText,
  submitBuild,
  submitCritique,
  write,
} from '../test/support/scripts';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const ms = (time) => `${Math.round(time)} ms`;

/** Files of about 2 KB, twenty in a folder. */
export function sourceFiles(count) {
  const source = (number) =>
    upTo(40)
      .map((line) => `export const value${line} = compute(${number * line}, 'text');\n`)
      .join('');
  const pathOf = (number) => `src/${number % 20}/${number % (count / 20)}/${number}.js`;
  return Object.fromEntries(upTo(count).map((number) => [pathOf(number), source(number)]));
}

/** Read with its line numbers, it makes a tool result of about `bytes`. */
const notes = (bytes) => `${'Some notes on the subject. '.repeat(3).padEnd(96, '.')}\n`.repeat(bytes / 100);

const worthOf = (text) => (text.includes('important to note') ? -1 : Number(/worth (\d+)/.exec(text)[1]));

/**
 * A loop that wins after exactly `rounds` rounds of each aspect. A build is `turns` replies that each read a file, the
 * last of which also writes, and then its submission. With `drafts` it is a contest, in which each later build is better.
 * `before` is awaited ahead of every reply.
 */
export async function longRun({
  aspects = 4,
  rounds = 5,
  turns = 8,
  drafts = 0,
  bytes = 4000,
  files = {},
  before = () => undefined,
}) {
  const itemOf = (lane, round) => `R${lane.slice(1)}-${round}`;
  const folder = temporaryFolder({
    'plan.md': longPlan(aspects, Math.max(rounds, 3), drafts),
    'reference.md': referenceText,
    ...Object.fromEntries(upTo(turns).map((turn) => [`notes/${turn}.md`, notes(bytes)])),
    ...files,
  });
  const script = {
    builder({ lane, round, turn }) {
      const parts = lane.startsWith('draft-') ? upTo(aspects).map((aspect) => `a${aspect}`) : [lane];
      if (turn === turns)
        return submitBuild(
          round > 1 ? [{ item: itemOf(lane, round - 1), path: `docs/${lane}.md`, line: 1 }] : [],
        );
      const read = call('read', { path: `notes/${turn + 1}.md` });
      const worth = lane.startsWith('draft-') ? lane.slice(6) : drafts + round;
      const writes = parts.map((part) => write(`docs/${part}.md`, `Part ${part}, worth ${worth}.\n`));
      return turn < turns - 1 ? read : [read, ...writes];
    },
    critic({ lane, round, files }) {
      const path = `docs/${lane === 'integration' ? 'a1' : lane}.md`;
      if (!(path in files)) throw new Error('The deliverable did not come with the first message.');
      const found = { ...defect(itemOf(lane, round), path), ...(drafts > 0 && { severity: 'blocking' }) };
      return lane !== 'integration' && round < rounds && submitCritique(found);
    },
    panelist(request) {
      if (request.lane.startsWith('match-')) return matchVerdict(request, worthOf, 'R1-1');
      // The scout finds the first item of each aspect lacking.
      const items = request.latest.slice(request.latest.lastIndexOf('Your slice')).match(/R\d+-1(?=:)/g);
      if (drafts === 0 || request.round > 1 || !items) return undefined;
      const { input } = prefersReference(request);
      const gaps = items.flatMap((item) => input.gaps.map((gap) => ({ ...gap, item })));
      return call('submit_verdict', { ...input, gaps });
    },
  };
  const work = await project({ folder, script });
  const scripted = work.standIn.script;
  const answer = async (request) =>
    (await Promise.all([scripted[request.role](request), before(request)]))[0];
  work.standIn.script = new Proxy({}, { get: () => answer });
  return work;
}

export async function won(launched) {
  const { code, stderr } = await launched.finished;
  if (code !== 0) throw new Error(stderr);
}
