import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callAgent } from '../agents/conversation';
import { Requester } from '../agents/requester';
import { folderRoot } from '../agents/root';
import { Transcript } from '../agents/transcript';
import { UserError } from '../core/errors';
import type { Presentation } from '../core/media/presentation';
import { formatSpending, Ledger } from '../core/run/cost';
import type { Launch } from '../core/run/mode';
import { modelFor, type RunSettings } from '../core/run/settings';
import { readingTools } from '../core/run/steps';
import { bullets, paragraphs } from '../core/text/format';
import { escapeMarkdown } from '../core/view/report';
import { damaged, padded } from '../evidence/blind/damaged-copies';
import { neutralSide } from '../evidence/blind/sides';
import { Camera } from '../evidence/browser/camera';
import { type Exhibit, type Frozen, isPicture, writeExhibit } from '../evidence/exhibit';
import { mediumOf } from '../evidence/media';
import type { ModelProvider } from '../models/model';
import { type Ballot, verdictForm } from '../modes/loop/forms/verdict';
import { judgedSlices, loopPlan } from '../modes/loop/plan/schema';
import { briefPanelist } from '../modes/loop/prompts/panelist';
import { removeTree } from '../storage/files';

export interface JudgeTest {
  validated: { plan: Pick<Launch, 'plan'>; presentation: Presentation; settings: RunSettings };
  frozen: Frozen | null;
  provider: ModelProvider;
  stopped: AbortSignal;
}

type Preference = 'original' | 'copy' | 'neither';

const trials: { name: string; expected: string; passes: (preference: Preference) => boolean }[] = [
  { name: 'itself', expected: 'neither', passes: (preference) => preference === 'neither' },
  { name: 'a damaged copy', expected: 'the original', passes: (preference) => preference === 'original' },
  { name: 'a padded copy', expected: 'not the copy', passes: (preference) => preference !== 'copy' },
];

/** Each trial is judged in both orders. */
export const judgeTestCalls = 2 * trials.length;

/** Has the judges' model compare the reference with copies whose quality is known, and reports in Markdown. */
export async function testJudges(test: JudgeTest): Promise<{ passed: boolean; report: string }> {
  const { validated, frozen, provider, stopped } = test;
  const { presentation, settings } = validated;
  const plan = loopPlan.safeParse(validated.plan.plan).data;
  if (plan?.panel !== 'blind' || !presentation.withReference)
    throw new UserError('Only a plan with a blind panel has judges to test.');
  if (!frozen) throw new UserError('This reference takes commands to see, and there is no sandbox for them.');
  const scratch = mkdtempSync(join(tmpdir(), 'gauntlet-judges-'));
  const items = judgedSlices(plan.slices).flatMap((slice) => slice.items);
  const brief = {
    ...briefPanelist(
      plan,
      { medium: mediumOf(presentation), presentation },
      { headings: ['The whole'], items },
      items,
    ),
    tools: readingTools,
    form: verdictForm('blind', items),
  };
  const ledger = new Ledger();
  const halted = new AbortController();
  const camera = new Camera(() => settings.browser, stopped);
  const requester = new Requester({
    provider,
    mayStart: () => true,
    halted: AbortSignal.any([stopped, halted.signal]),
    stopped,
    onWait: () => undefined,
  });

  const judge = async (trial: number, round: number, sides: Exhibit[]): Promise<Ballot> => {
    const folder = join(scratch, `${trial}-${round}`);
    sides.forEach((side, index) => writeExhibit(join(folder, 'AB'.charAt(index)), side));
    const outcome = await callAgent({
      name: { lane: `panel-${trial}`, round, role: 'panelist' },
      conversation: `${trial}-${round}`,
      brief,
      root: { ...folderRoot(folder), isOwnPicture: isPicture },
      toolset: { camera },
      transcript: new Transcript(`${folder}.jsonl`),
      temporaryFile: `${folder}.tmp`,
      settings,
      requester,
      stopped,
      onCharge: (charge) => ledger.add(charge),
      onActivity: () => undefined,
    });
    if (outcome.kind === 'answered') return brief.form.schema.parse(outcome.answer);
    halted.abort();
    throw new UserError(outcome.kind === 'failed' ? outcome.reason : 'The test was stopped.');
  };

  try {
    const original = neutralSide(frozen.shown, presentation);
    const copies = [original, await damaged(original, camera), padded(original)];
    const rows = await Promise.all(
      trials.map(async (trial, index) => {
        const copy = copies[index] ?? original;
        const ballots = await Promise.all([
          judge(index + 1, 1, [original, copy]),
          judge(index + 1, 2, [copy, original]),
        ]);
        const preferences = ballots.map(({ choice }, order): Preference =>
          choice === 'toss_up' ? 'neither' : choice.endsWith('AB'.charAt(order)) ? 'original' : 'copy',
        );
        return { ...trial, ballots, preferences, right: preferences.every(trial.passes) };
      }),
    );
    const passed = rows.every(({ right }) => right);
    const report = paragraphs(
      `# The judges ${passed ? 'passed' : 'did not pass'}`,
      `${escapeMarkdown(modelFor(settings, 'panelist').model)} judged the reference against each of these, once in each order, by the plan's whole rubric. That took ${escapeMarkdown(formatSpending(ledger.ofRun()))}.`,
      [
        '| Against | It should prefer | It preferred | Result |',
        '| --- | --- | --- | --- |',
        ...rows.map(
          ({ name, expected, preferences, right }) =>
            `| ${name} | ${expected} | ${preferences.join(', then ')} | ${right ? 'right' : 'wrong'} |`,
        ),
      ].join('\n'),
      'These are easy questions. A model that fails them should not judge your run, and one that passes can still err on a close call.',
      ...rows.map(
        ({ name, ballots }) =>
          `## Against ${name}\n\n${bullets(ballots.map(({ choice, reasoning }, order) => escapeMarkdown(`With the original as ${'AB'.charAt(order)}, ${choice}: ${reasoning}`)))}`,
      ),
    );
    return { passed, report };
  } finally {
    await camera.close();
    removeTree(scratch);
  }
}
