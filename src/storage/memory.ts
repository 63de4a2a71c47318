import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJson, replaceFile, sha256 } from './files';

/** Choices that the user has asked Gauntlet to remember for later plans. */
export class Memory {
  constructor(readonly folder: string) {}

  get tradeOffs(): string[] {
    return this.read('trade-offs', z.array(z.string())) ?? [];
  }

  addTradeOffs(added: readonly string[]): void {
    this.write('trade-offs', [...new Set([...this.tradeOffs, ...added])]);
  }

  forgetTradeOffs(): void {
    rmSync(this.fileOf('trade-offs'), { force: true });
  }

  /** The answers about a project that the user has confirmed. */
  profileOf(project: string): Record<string, string> | undefined {
    return this.read(`project-${sha256(project).slice(0, 16)}`, z.record(z.string(), z.string()));
  }

  keepProfile(project: string, profile: Record<string, string>): void {
    this.write(`project-${sha256(project).slice(0, 16)}`, profile);
  }

  private read<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return schema.safeParse(readJson(this.fileOf(name))).data;
  }

  private write(name: string, value: unknown): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    replaceFile(this.fileOf(name), JSON.stringify(value), `${this.fileOf(name)}.${process.pid}`, 0o600);
  }

  private fileOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
