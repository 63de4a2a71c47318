import type { RunCommands } from '../../core/commands';
import { bullets, paragraphs } from '../../core/text';

/** What an agent with the `run` tool should know before it uses it. */
export function describeCommands({ mode, setup, checks, hosts }: RunCommands): string {
  if (mode === 'off') return '';
  const network =
    hosts.length === 0 ? 'has no network' : `can only download, and only from ${hosts.join(', ')}`;
  return paragraphs(
    [
      'You can run commands. Your folder is not a git repository.',
      mode === 'sandboxed'
        ? `A sandbox lets a command write only there and in $TMPDIR, and hides the rest of the user's files. It ${network}. If it stops something that the work needs, say so, and do not try to get around it.`
        : "They run on the user's own machine with nothing to confine them, so touch nothing outside your folder.",
      setup !== null &&
        `Dependencies are installed for you with \`${setup}\`, and again whenever a manifest changes.`,
    ]
      .filter(Boolean)
      .join(' '),
    checks.length > 0 &&
      `The project's checks:\n${bullets(checks.map(({ name, run }) => `${name}: ${run}`))}`,
  );
}
