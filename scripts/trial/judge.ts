import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { callAgent } from '../../src/agents/conversation';
import { Requester } from '../../src/agents/requester';
import { folderRoot } from '../../src/agents/root';
import { Transcript } from '../../src/agents/transcript';
import { describeMeasurement } from '../../src/core/measures/measure';
import { paragraphs } from '../../src/core/text/format';
import { buildsOf } from '../../src/engine';
import { buildSide } from '../../src/evidence/blind/pair';
import { Camera } from '../../src/evidence/browser/camera';
import { isPicture, writeExhibit } from '../../src/evidence/exhibit';
import { mediumOf } from '../../src/evidence/media';
import { writeWhole } from '../../src/storage/files';
import { changedVersions, writeVersion } from '../../src/workspace/versions';

/** A trial's own judges. They stand for the person who asked: they know the task and the folder, and not the rubric. */

const system = `\
You asked two contractors for the same job, and each has handed in a result. Decide which one you will use.

start/ is your folder as you gave it to them. A/files/ and B/files/ hold what each has written. For a page or a program, \
A/captured/ and B/captured/ show it as its users would meet it, with some names masked. Which result is called A was \
decided by chance.

Go by what you asked for, and by what the people who use the result will get from it. Look in start/ for whether a claim \
is true: a result that is wrong where it matters loses to one that is plainer. More is better only where it is of use.

Answer with submit_preference. Say "neither" only if you would let a coin decide.`;

const form = {
  name: 'submit_preference',
  description: 'Say which result you will use.',
  schema: z.object({ reasoning: z.string(), choice: z.enum(['A', 'B', 'neither']) }),
};

/** Has a new judge for each order compare two arms' results. Gives the arm that each preferred, or null, and why. */
export function compare(task, one, other, provider) {
  return Promise.all([judge(task, [one, other], provider), judge(task, [other, one], provider)]);
}

async function judge({ source, out }, sides, provider) {
  const lane = sides.map(({ arm }) => arm).join('-');
  const folder = join(out, 'judges', lane);
  if (!existsSync(folder)) await layOut(folder, source, sides);

  const { started, settings } = sides[0].run.history;
  const shown = ['A', 'B'].map(
    (side) => `${side}/${mediumOf(started.presentation).isCaptured ? 'captured' : 'files'}`,
  );
  const stopped = new AbortController().signal;
  const camera = new Camera(() => settings.browser, stopped);
  const outcome = await callAgent({
    // Whoever answers by hand sees this name, so it says nothing of the arms.
    name: { lane: 'trial', round: 1, role: 'judge' },
    conversation: lane,
    brief: {
      system,
      background: `What you asked for:\n\n${started.plan.task}`,
      request: paragraphs(...sides.flatMap(describeNumbers), 'Which result will you use?'),
      attach: shown,
      show: shown,
      tools: ['read'],
      form,
    },
    root: { ...folderRoot(folder), isOwnPicture: isPicture },
    toolset: { camera },
    transcript: new Transcript(`${folder}.jsonl`),
    temporaryFile: `${folder}.tmp`,
    settings,
    requester: new Requester({
      provider,
      mayStart: () => true,
      halted: stopped,
      stopped,
      onWait: console.error,
    }),
    stopped,
    onCharge: () => undefined,
    onActivity: () => undefined,
  }).finally(() => camera.close());
  if (outcome.kind !== 'answered') throw new Error(`A judge gave no answer. ${outcome.reason ?? ''}`);
  const { choice, reasoning } = form.schema.parse(outcome.answer);
  return {
    prefers: sides['AB'.indexOf(choice)]?.arm ?? null,
    reasoning: `(A was ${sides[0].arm}.) ${reasoning}`,
  };
}

/** A judge cannot run anything, so it is told what was measured. */
function describeNumbers({ run, commit }, index) {
  return (run.board.measures ?? []).flatMap((measure) => {
    const found = measure.runs.findLast((each) => each.commit === commit);
    return found
      ? `${'AB'[index]}, measured as ${measure.name}, where ${measure.better} is better: ${describeMeasurement(measure, found)}.`
      : [];
  });
}

async function layOut(folder, source, sides) {
  const contents = await Promise.all(
    sides.map(async ({ run, commit }) => {
      const builds = buildsOf(run);
      return {
        files: await changedVersions(builds.repository, run.history.started.start.snapshot, commit),
        captured: mediumOf(builds.presentation).isCaptured && (await buildSide(builds, commit)),
      };
    }),
  );
  writeWhole(folder, (draft) => {
    cpSync(join(source, 'workspace'), join(draft, 'start'), { recursive: true });
    contents.forEach(({ files, captured }, index) => {
      for (const { path, after } of files)
        if (after) writeVersion(join(draft, 'AB'[index], 'files'), path, after);
      if (captured) writeExhibit(join(draft, 'AB'[index], 'captured'), captured);
    });
  });
}
