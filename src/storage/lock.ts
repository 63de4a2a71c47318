import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf } from '../core/errors';
import { createOnce, readJson, statOf, unlessMissing } from './files';

/**
 * One process at a time holds a run, or an unfinished plan. Locks are numbered files, and the highest counts. Taking over from a dead holder
 * means creating the next number, which only one process can do. No timeout applies, so a holder that is merely
 * asleep keeps its lock.
 */

const holder = z.object({
  pid: z.int(),
  host: z.string(),
  bootedAt: z.number(),
  /** Tells the holder from a later process with the same id, where the system offers a way. */
  birth: z.string().nullable(),
});
export type Holder = z.infer<typeof holder>;

const bootTimeSlackMs = 120_000;

/** Gives the function that releases the lock, or `undefined` if a live process has it. */
export function takeLock(folder: string): (() => void) | undefined {
  const number = highestNumber(folder);
  if (readLiveHolder(folder, number)) return undefined;
  const path = join(folder, String(number + 1));
  const self: Holder = {
    pid: process.pid,
    host: hostname(),
    bootedAt: bootedAt(),
    birth: birthOf(process.pid),
  };
  return createOnce(path, JSON.stringify(self)) ? () => unlessMissing(() => truncateSync(path)) : undefined;
}

export function liveHolder(folder: string): Holder | undefined {
  return readLiveHolder(folder, highestNumber(folder));
}

/** Whether the last holder still held the run when this machine went down. */
export function predatesBoot(folder: string): boolean {
  const last = statOf(join(folder, String(highestNumber(folder))));
  return last !== undefined && last.size > 0 && last.mtimeMs < bootedAt();
}

function highestNumber(folder: string): number {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  return Math.max(0, ...names.filter((name) => /^\d+$/.test(name)).map(Number));
}

function readLiveHolder(folder: string, number: number): Holder | undefined {
  const found = holder.optional().parse(readJson(join(folder, String(number))));
  return found && isAlive(found) ? found : undefined;
}

function isAlive({ pid, host, bootedAt: booted, birth }: Holder): boolean {
  if (birth !== null && host === hostname()) return birthOf(pid) === birth;
  if (Math.abs(booted - bootedAt()) > bootTimeSlackMs) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function bootedAt(): number {
  return Date.now() - uptime() * 1000;
}

/** On Linux, the boot and the tick at which a live process started. */
function birthOf(pid: number): string | null {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? null : `${boot}/${fields[19] ?? ''}`;
  } catch {
    return null;
  }
}
