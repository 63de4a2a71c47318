import { UserError } from '../../core/errors';
import { severities } from '../../modes/review/events';
import { prefixOf } from '../../workspace/checkout';
import { type Invocation, misuse, oneOf } from '../arguments';
import { exitCodes, type Output } from '../drive';
import { printBoard, printJson } from '../output';
import { type Finding, findingsIn } from './findings';
import { toAnnotation } from './github';
import { toSarif } from './sarif';

/** What `--format` and `--fail-on` make of a review's result. It refuses a bad option at once, before anything is spent. */
export function reviewOutput({ folder, flags }: Invocation): Output | undefined {
  const format = oneOf('format', flags.format, ['sarif', 'github'] as const);
  const failOn = oneOf('fail-on', flags['fail-on']?.toLowerCase(), [...severities, 'never'] as const);
  if (format && (flags.json || flags.html !== undefined)) throw misuse('--format goes with no other format.');
  if (!format && !failOn) return undefined;
  return {
    check({ mode }) {
      if (mode !== 'review')
        throw new UserError(`--format and --fail-on are for a review, and this run's mode is ${mode}.`);
    },
    async print(board) {
      const findings = findingsIn(board, await prefixOf(folder));
      if (format === 'sarif') printJson(toSarif(board, findings));
      else printBoard(board, flags.json);
      if (format === 'github') process.stdout.write(findings.map(toAnnotation).join(''));
    },
    exitCode(board) {
      const isGrave = ({ severity }: Finding) =>
        severities.indexOf(severity) <= severities.findIndex((each) => each === failOn);
      const fails = board.outcome !== 'met' || findingsIn(board, '').some(isGrave);
      return fails && failOn !== 'never' ? exitCodes.notMet : exitCodes.ok;
    },
  };
}
