import type { Board, Decision } from '../core/board';
import { summarize } from '../core/summary';
import { bullets, oneLine, paragraphs, withoutControls } from '../core/text';

/** Progress and errors. Whatever a model or a file said is stripped of terminal escapes here. */
export function tell(text: string): void {
  process.stderr.write(`${withoutControls(text)}\n`);
}

/** What the command was asked for. */
export function print(text: string): void {
  process.stdout.write(`${withoutControls(text)}\n`);
}

export function printBoard(board: Board, json: boolean | undefined): void {
  if (json) print(escapeControls(JSON.stringify(board, null, 2)));
  else
    print(
      paragraphs(
        summarize(board),
        ...board.decisions.map((decision) => describeDecision('Decision', decision)),
        ...board.offers.map((offer) => describeDecision('Optional', offer)),
        nextMove(board),
      ),
    );
}

/** JSON escapes only some of the characters that a terminal obeys. Escaping the rest changes no value. */
function escapeControls(json: string): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape);
}

function describeDecision(kind: string, { id, question, problems, options }: Decision): string {
  const commands = options.map(({ choice, note, effect }) => {
    const noteFlag = note ? (note.required ? ' --note TEXT' : ' [--note TEXT]') : '';
    return `  ${`gauntlet decide ${id} ${choice}${noteFlag}`.padEnd(46)} ${effect}`;
  });
  return [`${kind} ${id}: ${oneLine(question)}`, bullets(problems.map(oneLine)), ...commands]
    .filter(Boolean)
    .join('\n');
}

function nextMove({ state, decisions, applied, built }: Board): string | undefined {
  if (state === 'running' || (state === 'ended' && !built)) return undefined;
  if (state === 'ended') return applied ? 'It has been applied.' : 'Next: `gauntlet apply` takes the build.';
  const resume = decisions.length > 0 ? 'answer, then `gauntlet resume`' : '`gauntlet resume` goes on';
  return `Next: ${resume}.${built ? ' `gauntlet apply` takes the best build so far.' : ''}`;
}
