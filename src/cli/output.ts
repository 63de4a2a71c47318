import { bullets, oneLine, paragraphs, sentences, withoutControls } from '../core/text/format';
import { canApply, describeLastApply, interruptedApplyNotice } from '../core/view/applied';
import type { Board, Decision } from '../core/view/board';
import { summarize } from '../core/view/summary';

/** Text may come from a model or a file. A terminal would obey its escapes, and GitHub Actions its workflow commands. */
function harmless(text: string): string {
  const plain = withoutControls(text);
  return process.env.GITHUB_ACTIONS
    ? plain.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [')
    : plain;
}

/** Progress and errors, on standard error. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** The command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printBoard(board: Board, json: boolean | undefined): void {
  if (json) printJson(board);
  else
    print(
      paragraphs(
        summarize(board),
        ...board.decisions.map((decision) => describeDecision('Decision', decision)),
        ...board.offers.map((offer) => describeDecision('Optional', offer)),
        describeOtherBuilds(board),
        nextMove(board),
      ),
    );
}

/** JSON escapes only some of the characters that a terminal or a CI service obeys. Escaping the rest changes no value. */
export function printJson(value: unknown): void {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(
    JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g, escape),
  );
}

/** Lines up rows of cells. */
export function columns(rows: readonly string[][]): string {
  const widthOf = (at: number) => Math.max(...rows.map((row) => row[at]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widthOf(at)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

function describeDecision(kind: string, { id, question, problems, options }: Decision): string {
  const commands = options.map(({ choice, note, effect, newModelFor }) => {
    const noteFlag = note ? (note.required ? ' --note TEXT' : ' [--note TEXT]') : '';
    return `  ${`gauntlet decide ${id} ${choice}${noteFlag}`.padEnd(46)} ${sentences(effect, newModelFor && 'Name it with `gauntlet resume --judge-model ID`.')}`;
  });
  return [`${kind} ${id}: ${oneLine(question)}`, bullets(problems.map(oneLine)), ...commands]
    .filter(Boolean)
    .join('\n');
}

function describeOtherBuilds({ state, builds, judged, ownVote }: Board): string {
  if (state === 'running') return '';
  return sentences(
    builds.length > 1 &&
      `\`gauntlet open BUILD\` and \`gauntlet apply --build BUILD\` take any of: ${builds.map(({ id }) => id).join(', ')}.`,
    judged && !ownVote && '`gauntlet judge` lets you compare the best build with the reference, blind.',
  );
}

function nextMove(board: Board): string {
  const { state, decisions, denials, pauseReason, interruptedApply } = board;
  if (interruptedApply)
    return `${interruptedApplyNotice} \`gauntlet apply\` finishes it, and \`gauntlet undo\` takes it back.`;
  const apply =
    canApply(board) && `\`gauntlet apply\` takes the ${state === 'ended' ? 'build' : 'best build so far'}.`;
  if (state === 'running') return '';
  if (state === 'ended') return sentences(describeLastApply(board), apply && `Next: ${apply}`);
  const host = denials.find((denial) => denial.host !== null && pauseReason?.includes(denial.host))?.host;
  const first = host ? `\`gauntlet allow ${host}\`` : decisions.length > 0 && 'answer';
  const resume = first ? `${first}, then \`gauntlet resume\`` : '`gauntlet resume` goes on';
  return sentences(describeLastApply(board), `Next: ${resume}.`, apply);
}
