import type { Network } from './protocol';

/** What the sandbox must open on macOS, where a command shares the machine's network and its check of certificates. */

/** The sandbox can open all ports of the loopback or none, so that takes a plan that serves, or the host `localhost`. */
export function opensLoopback({ hosts, serves }: Pick<Network, 'hosts' | 'serves'>): boolean {
  return serves || hosts.includes('localhost');
}

/**
 * pip has the service trustd check each certificate, and the option that stops it is an error in older releases. trustd
 * fetches addresses that a certificate names, from outside the sandbox, so only a plan that downloads with pip gets it.
 */
export function opensTrustd({ hosts, usesPip }: Pick<Network, 'hosts' | 'usesPip'>): boolean {
  return hosts.length > 0 && usesPip;
}

/** Whether any of a plan's commands calls pip. That of uv checks certificates by itself. */
export function callsPip(commands: readonly (string | null | undefined)[]): boolean {
  return commands.some((command) => /(?<!\buv +)\bpip3?\b/.test(command ?? ''));
}

/** trustd would not help Go, as it does not know the proxy's certificate. From 1.27 on, this has Go read `SSL_CERT_FILE`. */
export const macVariables = { GODEBUG: 'x509sslcertoverrideplatform=1' };

/** Tells the user what a run opens, a sentence for each. */
export function describeOpenings(network: Network): string[] {
  return [
    opensLoopback(network) &&
      "On macOS, this run's commands can listen on any port, and reach every port of this machine.",
    opensTrustd(network) &&
      "On macOS, pip needs the system's certificate service, through which a command could send data to any host.",
  ].filter((sentence) => sentence !== false);
}

/** Why a line of a command's output shows that macOS's sandbox stopped it, and the host that the user could allow. */
export function explainOnMac(
  line: string,
  output: string,
  network: Network,
): { why: string; host?: string } | undefined {
  if (/x509: OSStatus -26276/.test(line))
    return {
      why: 'On macOS, a sandboxed Go program can download only if it is of Go 1.27 or later. Update Go, or carry the dependencies.',
    };
  if (/OSStatus -26276/.test(line) && !opensTrustd(network))
    return {
      why: "On macOS, pip can download only if the plan's setup or checks call it.",
    };
  // Python and Java name the call on another line than the refusal. A Unix socket has a path where a port would be.
  if (!/operation not permitted/i.test(line) || opensLoopback(network)) return undefined;
  const isAboutPort =
    /listen (EPERM|tcp)[^/]*$/.test(line) ||
    (!line.includes('/') && /\.bind0?\(|bind on address/.test(output) && !/unix|\.sock\b/i.test(output));
  return isAboutPort
    ? {
        why: 'On macOS, a command can listen on a port only once the host localhost is allowed, which opens every port of this machine to commands.',
        host: 'localhost',
      }
    : undefined;
}
