import { temporaryFolder } from '../test/support/folders';
import { longPlan, upTo } from '../test/support/long-run';
import { project } from '../test/support/project';
import { call, defect, referenceText, submitBuild, submitCritique, write } from '../test/support/scripts';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Read with its line numbers, it makes a tool result of about `bytes`. */
const notes = (bytes) => `${'Some notes on the subject. '.repeat(3).padEnd(96, '.')}\n`.repeat(bytes / 100);

/**
 * A loop that wins after exactly `rounds` rounds of each aspect. A build is `turns` replies that each read a file, the
 * last of which also writes, and then its submission. `before` is awaited ahead of every reply.
 */
export async function longRun({
  aspects = 4,
  rounds = 5,
  turns = 8,
  bytes = 4000,
  files = {},
  before = () => undefined,
}) {
  const itemOf = (lane, round) => `R${lane.slice(1)}-${round}`;
  const folder = temporaryFolder({
    'plan.md': longPlan(aspects, Math.max(rounds, 3)),
    'reference.md': referenceText,
    ...Object.fromEntries(upTo(turns).map((turn) => [`notes/${turn}.md`, notes(bytes)])),
    ...files,
  });
  const script = {
    builder({ lane, round, turn }) {
      const path = `docs/${lane}.md`;
      if (turn === turns)
        return submitBuild(round > 1 ? [{ item: itemOf(lane, round - 1), path, line: 1 }] : []);
      const read = call('read', { path: `notes/${turn + 1}.md` });
      return turn < turns - 1 ? read : [read, write(path, `Part ${lane}, round ${round}.\n`)];
    },
    critic({ lane, round, files }) {
      const path = `docs/${lane === 'integration' ? 'a1' : lane}.md`;
      if (!(path in files)) throw new Error('The deliverable did not come with the first message.');
      return lane !== 'integration' && round < rounds && submitCritique(defect(itemOf(lane, round), path));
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
