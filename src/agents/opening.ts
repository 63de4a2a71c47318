import { pathMatcher } from '../core/paths';
import { bullets, linesOf, paragraphs } from '../core/text';
import { type Root, textIn } from './root';
import { changedBy, type Desk } from './tool-calls';
import { tools } from './tools';
import { numbered } from './tools/text-file';
import { toDefinition } from './tools/tool';

/** Work up to this size comes with the first message, so that a judge can answer in one request. */
const mostAttachedCharacters = 100_000;
const mostListedPaths = 200;

/** Starts a new agent in the transcript. If another worked on this step before, the new one hears what it did. */
export function startAgent({ brief, root, transcript }: Desk, step: string, attempt: number): void {
  const definitions = brief.tools.map((name) => toDefinition(name, tools[name], false));
  const changed = transcript.call?.step === step ? changedBy(transcript.call.done) : [];
  const handover =
    changed.length > 0 &&
    `This job was begun in a conversation that could not go on. Its changes to these files are still there, so read them and carry on:\n${bullets(changed)}`;
  transcript.append({
    type: 'prompt',
    step,
    attempt,
    setup: { system: brief.system, tools: [...definitions, toDefinition(brief.form.name, brief.form, true)] },
    texts: wellFormed(
      paragraphs(brief.background, attachments(root, brief.attach)),
      paragraphs(brief.request, handover),
    ),
  });
}

/** Gives the agent that is already there its next job. */
export function continueAgent({ brief, transcript }: Desk, step: string): void {
  transcript.append({ type: 'prompt', step, attempt: 1, setup: null, texts: wellFormed(brief.request) });
}

function wellFormed(...texts: string[]): string[] {
  return texts.filter((text) => text.trim() !== '').map((text) => text.toWellFormed());
}

/** All of the files or none: showing some in full would draw a judge's eye to them. */
function attachments(root: Root, patterns: readonly string[]): string {
  if (patterns.length === 0) return '';
  const paths = root.list().filter(pathMatcher(patterns));
  if (paths.length === 0) return `No file matches ${patterns.join(', ')}.`;

  const files: string[] = [];
  let room = mostAttachedCharacters;
  for (const path of paths) {
    const file = `<file path=${JSON.stringify(path)}>\n${numbered(linesOf(textIn(root, path) ?? ''))}\n</file>`;
    room -= file.length;
    if (room < 0) {
      const rest = paths.length > mostListedPaths ? [`… and ${paths.length - mostListedPaths} more`] : [];
      return `The files are too long to show here, so read them:\n${bullets([...paths.slice(0, mostListedPaths), ...rest])}`;
    }
    files.push(file);
  }
  return paragraphs('Here are the files in full, with line numbers.', ...files);
}
