import assert from 'node:assert/strict';
import { join } from 'node:path';
import { paragraphs } from '../../src/core/text/format';
import { readFile, writeFiles } from './folders';

/** A request as its agent reads it. */
function render({ body, text }) {
  const tools = body.tools.map(
    ({ name, description, input_schema }) => `${name}: ${description}\n${JSON.stringify(input_schema)}`,
  );
  return `${paragraphs('=== tools', ...tools, '=== system', body.system[0].text, '=== messages', text)}\n`;
}

/** UPDATE_SNAPSHOTS=1 writes them anew. */
export function assertSnapshots(folder, requests) {
  for (const [name, request] of Object.entries(requests)) {
    const text = render(request).replace(/\b[0-9a-f]{8}-[0-9a-f]{8}\.diff/g, 'FROM-TO.diff');
    if (process.env.UPDATE_SNAPSHOTS) writeFiles(folder, { [join('snapshots', `${name}.txt`)]: text });
    assert.equal(text, readFile(folder, join('snapshots', `${name}.txt`)));
  }
}
