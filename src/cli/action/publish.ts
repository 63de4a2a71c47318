import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors';
import { paragraphs } from '../../core/text/format';
import { escapeMarkdown, toMarkdown } from '../../core/view/report';
import { type Store, Watcher } from '../../engine';
import { unlessMissing } from '../../storage/files';
import { keepComment } from '../../workspace/github/comments';
import { exitCodes } from '../drive';
import { findingsIn } from '../review/findings';
import { workflowCommand } from '../review/github';
import { toSarif } from '../review/sarif';
import { input, type Job } from './job';

const marker = '<!-- gauntlet-review -->\n';

/** What GitHub takes, in bytes. It states a comment's limit in characters, which are never more than its bytes. */
const limits = { comment: 65_536, summary: 2 ** 20 };

/** Writes the review to files and to the job's summary, and then to the comment, which alone can be refused. */
export async function publishReview(job: Job, store: Store): Promise<number> {
  const { pullRequest, clone, directory } = job;
  const { base, head, html_url } = pullRequest;
  const [paths] = store.list(clone);
  const board = paths && new Watcher(paths, store.modes).board;
  const failure = unlessMissing(() => readFileSync(job.failure, 'utf8'));
  const report = paragraphs(
    (failure !== undefined || !board) &&
      `**Gauntlet could not review this commit.** ${escapeMarkdown(failure ?? "The job's log says why.")}`,
    // A comment has no folder that a link could be relative to.
    board && toMarkdown(board, `${base.repo.html_url}/blob/${head.sha}/`),
  );
  const jobUrl = `${base.repo.html_url}/actions/runs/${process.env.GITHUB_RUN_ID ?? ''}`;
  const footer = `Commit ${head.sha} · [Job](${jobUrl})`;

  const files = { report: join(directory, 'report.md'), sarif: join(directory, 'report.sarif') };
  writeFileSync(files.report, `${report}\n`);
  if (board) writeFileSync(files.sarif, JSON.stringify(toSarif(board, findingsIn(board, ''))));
  appendTo(
    'GITHUB_OUTPUT',
    `ending=${board?.ending ?? ''}\nreport=${files.report}\nsarif=${board ? files.sarif : ''}\n`,
  );
  appendTo(
    'GITHUB_STEP_SUMMARY',
    fitted(report, footer, limits.summary, "the file that the action's output `report` names"),
  );

  if (input('comment')?.toLowerCase() !== 'false') {
    const text = fitted(report, footer, limits.comment - marker.length, "the job's summary");
    await keepComment(directory, html_url, marker, text).catch(warnOfComment);
  }
  return exitCodes.ok;
}

function appendTo(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

/** Cuts only between lines, since half a line could lose the marks that keep a model's text from being Markdown. */
export function fitted(report: string, footer: string, bytes: number, elsewhere: string): string {
  const whole = `${paragraphs(report, footer)}\n`;
  if (Buffer.byteLength(whole) <= bytes) return whole;
  const end = `\n\n**The report is cut here.** The rest is in ${elsewhere}.\n\n${footer}\n`;
  const start = Buffer.from(report).subarray(0, bytes - Buffer.byteLength(end));
  return start.subarray(0, Math.max(start.lastIndexOf('\n'), 0)).toString() + end;
}

function warnOfComment(error: unknown): void {
  const advice = /HTTP 40[34]/.test(messageOf(error))
    ? " To comment, the job needs the permission `pull-requests: write`, which a fork's `pull_request` event never has. `comment: false` switches the comment off."
    : '';
  const text = `The pull request's comment could not be written. The review is in the job's summary.${advice}\n${messageOf(error)}`;
  process.stdout.write(workflowCommand('warning', { title: 'Gauntlet' }, text));
}
