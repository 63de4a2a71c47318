import { pathMatcher } from '../../../core/paths';
import { currentRound, type Review } from '../state';
import { critical, keepInStep, recordRuling } from './findings';

const incidental =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lockb?|[^/]+\.(snap|map|min\.(js|css)|pb\.go)|[^/]+(\.gen|\.generated|_generated|_pb2)\.\w+)$|(^|\/)(generated|__generated__|__snapshots__)\//;

/** Checks each file that differs from the base against the plan's `allow` and `forbid` patterns. */
export function checkScope(review: Review): void {
  const { state } = review;
  const { allow, forbid } = state.plan;
  const { fix } = currentRound(state);
  const inBranch = state.range.files.filter(({ withheld }) => withheld || !fix).map(({ path }) => path);
  const changed = [...inBranch, ...(fix?.changed ?? [])];
  const [isAllowed, isForbidden] = [pathMatcher(allow), pathMatcher(forbid)];

  const breaches = changed.filter(isForbidden).map((path) =>
    critical({
      source: 'scope',
      fingerprint: `scope:${path}`,
      title: `The forbidden file ${path} is changed`,
      path,
      line: null,
      trigger: `Compare ${path} with ${state.range.baseName}.`,
      expected: 'It is as it was, since the scope forbids changing it.',
      actual: 'It differs.',
    }),
  );
  keepInStep(review, ['scope'], breaches);

  for (const path of changed) {
    const decision = `${path} is out of scope, and was let through.`;
    const needsRuling = allow.length > 0 && !isAllowed(path) && !isForbidden(path) && !incidental.test(path);
    if (needsRuling && !state.rulings.some((ruling) => ruling.decision === decision))
      recordRuling(review, {
        decision,
        why: 'The scope neither allows nor forbids it.',
        costIfWrong: 'An unrelated change is merged with this one.',
      });
  }
}
