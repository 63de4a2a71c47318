import { existsSync } from 'node:fs';
import { type Denial, hostDenial } from '../../core/run/commands';
import { oneLine, truncate } from '../../core/text/format';
import { isInsideAny } from '../../storage/files';
import { explainOnMac } from '../macos';
import type { FilePolicy, Job, Network } from '../protocol';

/** Puts what the sandbox stopped into words for the agent and the user. */

const maxDenials = 5;

/** The hosts that a command was refused, read from the log of the sandbox's proxy. */
export function networkDenials(lines: readonly string[]): Denial[] {
  return distinct(
    lines.map((line) => {
      const [, name, port] =
        /^deny network-outbound (\S+):(\d+) \(host is not on the allow list\)/.exec(line) ?? [];
      if (name !== undefined)
        return hostDenial(port === '443' || port === '80' ? name : `${name}:${port ?? ''}`);
      const [, method, target] =
        /^deny http-request (\S+) \w+:\/\/([^/\s]+)\S* \(request is not on/.exec(line) ?? [];
      const text = method
        ? `A ${method} request to ${target ?? ''} was refused. Commands may only read: GET or HEAD, with no body.`
        : `A connection was refused: ${truncate(line.replace(/^deny \S+ /, ''), 200)}`;
      return { text, host: null };
    }),
  );
}

/** The system logs no refused file or socket, so these are read from what the command printed. */
export function fileDenials(
  { filePolicy }: Job & { filePolicy: FilePolicy },
  output: string,
  network: Network,
  platform = process.platform,
): Denial[] {
  const isHidden = (path: string) =>
    isInsideAny(filePolicy.hidden, path) &&
    !isInsideAny([...filePolicy.readable, ...filePolicy.writable], path);
  // Python and Rust name the socket on another line than the refusal.
  const speaksOfSockets = /\b(listen|connect) EPERM|socket|unix/i.test(output);
  const explain = (line: string): { why: string; harmless?: boolean; host?: string } | undefined => {
    const onMac = platform === 'darwin' ? explainOnMac(line, output, network) : undefined;
    if (onMac) return onMac;
    if (/[:\]"] ?read-only file system|\bEROFS\b/i.test(line))
      return { why: 'A command can write only in its own copy and in $TMPDIR.' };
    const isRefusal = /operation not permitted|\bEPERM\b/i.test(line);
    if (isRefusal && speaksOfSockets)
      return {
        why: 'Unix sockets are blocked. Use a TCP port, or another tool, such as `node --import tsx` for `tsx`.',
      };
    const missed = isRefusal || /no such file|\bENOENT\b|does not appear to be a git/i.test(line);
    const paths = missed ? [...line.matchAll(/(?<=^|[\s'"‘])\/[^\s'"’:]+/g)].map(([path]) => path) : [];
    const hidden = paths.filter(isHidden);
    return hidden.length > 0
      ? { why: 'That place is hidden from commands.', harmless: !hidden.some((path) => existsSync(path)) }
      : undefined;
  };
  return distinct(
    output.split('\n').flatMap((line) => {
      const { why, harmless, host = null } = explain(line.slice(0, 1000)) ?? {};
      const text = `${why ?? ''} (${truncate(oneLine(line), 160)})`;
      return why === undefined ? [] : [{ text, host, ...(harmless && { harmless }) }];
    }),
  );
}

function distinct(denials: Denial[]): Denial[] {
  const all = [...new Map(denials.map((denial) => [denial.text, denial])).values()];
  return all.sort((a, b) => Number(a.harmless ?? false) - Number(b.harmless ?? false)).slice(0, maxDenials);
}
