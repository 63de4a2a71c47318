import { stringify } from 'yaml';
import { checksKey, flag, sharedKeys } from '../core/plan/keys';
import { straightened } from '../core/plan/spellings';
import type { Part } from '../core/view/wizard';
import type { ProjectCommands } from '../workspace/detect';
import type { Draft } from './draft';
import { field, parseYamlOr } from './fields';
import { propose, proposeList, withCommas } from './proposals';
import { FieldError, listIn, type Session, valueOf } from './step';

/** The wizard's fields for a plan's `checks`, `setup`, `carry` and `hosts`. Every mode uses them. */

export const commandParts: Part[] = [
  field('checks', 'Checks', {
    help: 'One on each line, as "name: command". For one that must pass even if it fails today, write "name: {run: command, required: true}".',
    example: 'test: npm test',
    rows: 3,
  }),
  field('carry', 'Carry', {
    help: 'Ignored paths that each copy needs. They are never committed or applied.',
    example: 'Nothing',
  }),
  field('setup', 'Setup', {
    help: 'Runs once in each copy, and again when a manifest changes.',
    example: 'Nothing',
  }),
  field('hosts', 'Hosts', {
    help: 'All that commands may download from. They can send nothing there but the request.',
    example: 'No network',
  }),
];

/** Proposes a value for each of the fields. It gives the ids of those that keep another, which the user wrote. */
export function fillCommands(
  draft: Draft,
  {
    setup,
    carry,
    hosts,
    checks,
  }: Omit<ProjectCommands, 'checks'> & { checks: Record<string, string | object> },
): string[] {
  const lines = Object.entries(checks).map(([name, check]) => `${flow(name)}: ${flow(check)}`);
  proposeList(draft, 'carry', carry, withCommas);
  proposeList(draft, 'hosts', hosts, withCommas);
  return Object.entries({ checks: lines.join('\n'), setup: setup ?? '' }).flatMap(([id, value]) =>
    propose(draft, id, value) ? [] : id,
  );
}

/** Tells the user which fields did not take the planner's proposal. */
export function tellOfKept({ tell }: Session, ids: readonly string[]): void {
  if (ids.length > 0)
    tell(
      `What you wrote is kept in: ${ids.join(', ')}. For the planner's proposal, empty the field and ask again.`,
    );
}

function flow(value: unknown): string {
  const style =
    typeof value === 'string' && !value.includes('\n')
      ? {}
      : ({ collectionStyle: 'flow', blockQuote: false, defaultStringType: 'PLAIN' } as const);
  return stringify(value, { ...style, lineWidth: 0 }).trim();
}

/** Accepts the check options of every mode. A mode's own plan reader rejects those that it lacks. */
const anyChecks = checksKey({ graded: flag, policy: flag });

/** The plan's `checks`, `setup`, `carry` and `hosts`. Throws a `FieldError` if a field is not valid. */
export function commandKeysOf(draft: Draft): Record<string, unknown> {
  const orNothing = (list: string[]) => (list.length > 0 ? list : undefined);
  const checks = valueOf(draft, 'checks');
  const keys = {
    checks: parseYamlOr(checks, checks) ?? undefined,
    setup: straightened(valueOf(draft, 'setup')) || undefined,
    carry: orNothing(listIn(draft, 'carry')),
    hosts: orNothing(listIn(draft, 'hosts')),
  };
  for (const key of ['checks', 'setup', 'carry', 'hosts'] as const) {
    const { description = '' } = sharedKeys.shape[key];
    const schema = key === 'checks' ? anyChecks : sharedKeys.shape[key];
    if (!schema.safeParse(keys[key]).success)
      throw new FieldError(
        key,
        `The field "${key}" is not valid. Write ${description.replace(' indented line below it', ' line').replace(/, such as.*/, '')}.`,
      );
  }
  return keys;
}

/** Writes an empty `checks` if the user left the field empty, so that the run does not detect checks of its own. */
export function settledCommandKeysOf(draft: Draft): Record<string, unknown> {
  const keys = commandKeysOf(draft);
  return { ...keys, checks: keys.checks ?? {} };
}

export function checkNamesOf(draft: Draft): string[] {
  return Object.keys(anyChecks.parse(commandKeysOf(draft).checks));
}
