import { linesOf } from '../../core/text/format';
import type { Store } from '../../engine';
import { oneOf, parseArguments } from '../arguments';
import { review } from '../review';
import { input, type Job } from './job';

/** The inputs that are options of `gauntlet review` under the same name. */
const options = [
  'model',
  'judge-model',
  'effort',
  'depth',
  'criteria',
  'scope',
  'setup',
  'hosts',
  'budget-usd',
  'budget-requests',
  'fail-on',
];

export function reviewPullRequest({ refs, clone }: Job, store: Store): Promise<number> {
  const given = options.flatMap((name) => {
    const value = input(name);
    return value === undefined ? [] : `--${name}=${value}`;
  });
  const checks = linesOf(input('checks') ?? '').flatMap((line) => line.trim() || []);
  const { values } = parseArguments([...given, ...checks.map((check) => `--check=${check}`)]);
  // The last step reads this, when the review has been paid for.
  oneOf('comment', input('comment')?.toLowerCase(), ['true', 'false']);
  // An unconfined command could read the key.
  const commands = oneOf('commands', input('commands'), ['sandboxed', 'off']);
  const flags = { ...values, commands, head: refs.head, 'no-fix': true, format: 'github' };
  return review({ store, folder: clone, operands: [refs.base], flags });
}
