import { basename, posix } from 'node:path';
import { judgeRun } from '../../core/checks/obstacle';
import { expect, UserError } from '../../core/errors';
import { outputCharacters } from '../../core/limits';
import type { Presentation, Probe } from '../../core/media/presentation';
import { describeResult } from '../../core/run/commands';
import { escapeRegExp, paragraphs } from '../../core/text/format';
import { maskWords } from '../../core/text/mask';
import type { CopyRunner } from '../../exec/copy-runner';
import { quote } from '../../exec/quote';
import { CaptureError } from '../browser/camera';
import type { Exhibit } from '../exhibit';
import type { Source } from '../reference/source';
import { defineMedium } from './medium';

/** A command-line program. Judges get a transcript of it on the plan's `probes`. */
export const program = defineMedium({
  id: 'program',
  noun: 'a program',
  choice: { label: 'As a program', detail: 'Each side is what it prints on the same probes.' },
  judgeTools: 'use-program',
  keys: { start: 'required', probes: 'required' },
  prompts: {
    builder:
      'Its judges see only what it prints, its exit codes and how long it takes on the probes, and never its code.',
    panelist:
      'A side is the transcript of a program, which is called "program" in it, on a set of probes. Judge what its user would get. Timings vary from run to run, so only a large difference counts.',
    planner: `\
The panel judges transcripts of this program beside the reference's. Give the command that starts each, and 6 to 12 \
probes that both should handle: help, ordinary use, awkward input and mistakes. A probe's arguments are shell words, and \
it has no files, so pass data on standard input.`,
  },
  capture: ({ copyRunner, presentation }) =>
    probe(
      expect(copyRunner, 'commands to be on'),
      expect(presentation.start, 'a way to start').build,
      presentation,
    ),
  reference: {
    deliverables: { source: 3 },
    accepts: { executable: 1, runnable: 1 },
    pair: withReferenceStart,
    async freeze({ texts }, { presentation, commands }) {
      const start = expect(presentation.start?.reference, 'a way to start the reference');
      const shown = await expect(commands, 'commands').inReferenceCopy((copy) =>
        probe(copy, start, presentation),
      );
      return { shown, texts, unused: [] };
    },
  },
});

/** Fills in the command that starts the reference, if it is a single file or an installed program. */
function withReferenceStart({ place, location }: Source, presentation: Presentation): Presentation {
  const start = expect(presentation.start, 'a way to start');
  if (start.reference !== null) return presentation;
  if (place && !place.isFolder && !place.isExecutable)
    throw new UserError(
      `"${location}" is not executable, so say how to start it: \`start: {build: …, reference: …}\`.`,
    );
  if (place?.isFolder)
    throw new UserError(
      'The reference is a folder, so say how to start it: `start: {build: …, reference: …}`.',
    );
  return {
    ...presentation,
    start: { ...start, reference: place ? quote(`./${basename(place.path)}`) : location },
  };
}

const limits = { timeoutSeconds: 60, maxCharacters: outputCharacters.probe };

/** Runs every probe on one side, and writes down what a user at a terminal would have seen. */
async function probe(copyRunner: CopyRunner, start: string, presentation: Presentation): Promise<Exhibit> {
  await copyRunner.prepare();
  const runs = [];
  for (const each of presentation.probes) runs.push(await runProbe(copyRunner, start, each, presentation));
  if (runs.every(({ whyUnstarted }) => whyUnstarted !== undefined))
    throw new CaptureError(`\`${start}\` could not be started: ${runs[0]?.whyUnstarted ?? ''}`);
  const sections = runs.map(({ text }, index) => `## Probe ${index + 1}\n\n${text}`);
  return { texts: [{ path: 'transcript.md', text: `${paragraphs(...sections)}\n` }], pictures: [] };
}

/** Runs one probe on one side. The text is for judges, and does not tell which side it is. */
export async function runProbe(
  copyRunner: CopyRunner,
  start: string,
  { run, stdin }: Probe,
  presentation: Presentation,
): Promise<{ text: string; whyUnstarted: string | undefined }> {
  const input = stdin === null ? '' : `printf %s ${quote(stdin)} | `;
  const timed = await copyRunner.time(`program() { ${start} "$@"; }\n${input}{ ${run}\n}`, limits);
  const result = { ...timed, denials: [] };
  const kind = judgeRun(result).obstacle?.kind;
  const isUnstarted = kind === 'program' || (kind === 'script' && /: line \d+: /.test(result.output));
  const said = neutral(describeResult(result), copyRunner, presentation);
  const given = stdin !== null && `With this input:\n${stdin.trimEnd().replace(/^/gm, '    ')}`;
  return {
    text: maskWords(
      paragraphs(`$ ${run}`, given, `${said}\n[${describeTime(result.milliseconds / 1000)}]`),
      presentation.mask,
    ),
    whyUnstarted: isUnstarted ? result.output.trim() : undefined,
  };
}

/** Timings are noisy, so they get one digit. */
function describeTime(time: number): string {
  return time < 0.1 ? 'It took under 0.1 s.' : `It took about ${Number(time.toPrecision(1))} s.`;
}

/** Removes folder paths and both programs' names, which would tell judges which program this is. */
function neutral(output: string, copyRunner: CopyRunner, { start }: Presentation): string {
  const launchers =
    /^(node|python[\d.]*|ruby|perl|bash|sh|npx|npm|pnpm|yarn|uv|deno|bun|java|cargo|go|env|run|exec|start|\.)$|^-|=/;
  const names = [start?.build, start?.reference].flatMap((command) => {
    const name = command
      ?.split(/\s+/)
      .map((word) => posix.basename(word.replace(/["']/g, '')))
      .find((word) => !launchers.test(word));
    return name ? [name] : [];
  });
  const placeless = copyRunner.withoutPlaces(output);
  return names.reduce(
    (text, name) =>
      text.split(new RegExp(`(?:[\\w.-]*/)*(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`)).join('program'),
    placeless,
  );
}
