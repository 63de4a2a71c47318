import { stringify } from 'yaml';
import { formatUsd, inputTokens } from '../core/run/cost';
import { paragraphs, withoutControls } from '../core/text/format';
import type { ReplyBlock } from '../models/model';
import { JsonLines } from '../storage/json-lines';
import { transcriptEntry, type TranscriptEntry } from './transcript';

/** One agent call of a transcript as plain text, for a person to read. */
export function readableTranscript(path: string, step: string): string {
  let current = '';
  const entries = new JsonLines(path)
    .readNew((value) => transcriptEntry.parse(value))
    .filter((entry) => (current = entry.type === 'prompt' ? entry.step : current) === step);
  return withoutControls(`${paragraphs(...entries.map(describe))}\n`);
}

function section(title: string, body: string): string {
  // Indenting keeps anything that a model or a file says from passing for a heading.
  return paragraphs(`━━ ${title}`, body.replace(/^(?=.)/gm, '  '));
}

function describe(entry: TranscriptEntry): string {
  switch (entry.type) {
    case 'prompt':
      return paragraphs(
        entry.setup &&
          section(
            `A new agent, with the tools ${entry.setup.tools.map(({ name }) => name).join(', ')}`,
            entry.setup.system,
          ),
        section(`Told for ${entry.step}`, paragraphs(...entry.texts, namesOf(entry.pictures))),
      );
    case 'reply': {
      const { model, usage, usd } = entry.charge;
      const cost = `${inputTokens(usage)} tokens in, ${usage.output} out, ${formatUsd(usd)}`;
      return paragraphs(
        section(
          `Reply of ${model} (${cost})${entry.kept ? '' : ', discarded'}`,
          paragraphs(...entry.content.map(describeBlock)),
        ),
        entry.fault !== null && section('Told', entry.fault),
      );
    }
    case 'result':
      return section(`Result: ${entry.outcome}`, paragraphs(entry.text, namesOf(entry.pictures)));
    case 'broken':
      return section('The reply broke off', entry.message);
    case 'gave-up':
      return section('This agent gave no valid answer', '');
    case 'intent':
      return '';
  }
}

function describeBlock(block: ReplyBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'thinking') return block.thinking && `Thinking: ${block.thinking}`;
  if (block.type === 'redacted_thinking') return '';
  return `▶ ${block.name}\n${stringify(block.input, { lineWidth: 0 }).trimEnd().replace(/^/gm, '    ')}`;
}

function namesOf(pictures: readonly { path: string }[] = []): string {
  return pictures.map(({ path }) => `[Picture: ${path}]`).join('\n');
}
