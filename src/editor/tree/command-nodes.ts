import { type CheckStatus, describeConfinement, statusWords } from '../../core/run/commands';
import { joined } from '../../core/text/format';
import type { Board, CheckHistory } from '../../core/view/board';
import { currentRun, describeCurrentRun } from '../../core/view/check-history';
import { colors, icon, type Node } from './node';

const maxRuns = 20;

const statusIcons: Record<CheckStatus, [string, string]> = {
  pass: ['pass-filled', colors.good],
  fail: ['error', colors.bad],
  timeout: ['watch', colors.bad],
  'could-not-run': ['circle-slash', colors.attention],
};

/** One row for how commands run. Under it are the checks with their logs, and what the sandbox has stopped. */
export function commandNodes({ run, state, commands, checks, denials }: Board): Node[] {
  if (commands.mode === 'off' && checks.length === 0) return [];
  const id = `${run}/:commands`;
  const denied = denials.map(({ text, host, step }): Node => ({
    id: `${id}/denial/${text}`,
    run,
    host: host ?? undefined,
    label: host ?? text,
    description: host === null ? step : 'blocked',
    hover: [text, step],
    icon: icon('shield', colors.attention),
    tags: [host !== null && state !== 'ended' && 'allowable'],
  }));
  return [
    {
      id,
      run,
      label: 'Commands',
      description: joined(commands.mode, denials.length > 0 && `${denials.length} stopped`),
      hover: [describeConfinement(commands)],
      icon: commands.mode === 'unconfined' ? icon('unlock', colors.attention) : icon('terminal'),
      expanded: true,
      children: [...checks.map((check) => checkNode(run, `${id}/check/${check.name}`, check)), ...denied],
    },
  ];
}

function checkNode(run: string, id: string, check: CheckHistory): Node {
  const { name, command, runs } = check;
  const rows = runs.map(({ on, status, log }): Node => ({
    id: `${id}/${on}`,
    run,
    location: log,
    label: statusWords[status],
    description: `on ${on}`,
    icon: icon(...statusIcons[status]),
  }));
  const last = rows[runs.findLastIndex((each) => each === currentRun(check))];
  return {
    run,
    icon: icon('circle-large-outline', colors.quiet),
    ...last,
    ...(check.stuck && { icon: icon(...statusIcons['could-not-run']) }),
    id,
    label: name,
    description: describeCurrentRun(check),
    hover: [command],
    children: rows.slice(-maxRuns).reverse(),
  };
}
