import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import * as z from 'zod';
import { paragraphs } from '../../../src/core/text/format';
import { blocksOf, canonical } from './rules';

const calls = z.array(z.strictObject({ name: z.string(), input: z.record(z.string(), z.unknown()) })).min(1);

/**
 * A script for every role that writes each request into `folder`, and waits for a reply file. A conversation has a
 * folder of its own, and each request in it holds only what is new, so its files in order are all that its agent knows.
 */
export function manualScript(folder, onRequest = () => undefined) {
  const answer = async ({ body, lane, round, role }) => {
    const hash = createHash('sha256')
      .update(canonical([body.system, body.messages[0]]))
      .digest('hex');
    const folderFrom = (first) => join(folder, `${lane}-${first}-${role}-${hash.slice(0, 6)}`);
    // A new judge of the same build is sent the very same words, and a builder's conversation outlasts its round.
    const earlier = Array.from({ length: round }, (_, back) => folderFrom(round - back));
    const own = (body.messages.length > 1 && earlier.find(existsSync)) || folderFrom(round);
    const turn = String(body.messages.filter((message) => message.role === 'user').length).padStart(2, '0');
    const [request, reply] = [`${turn}-request.md`, `${turn}-reply.yaml`].map((name) => join(own, name));
    mkdirSync(own, { recursive: true });
    writeFileSync(`${request}.part`, render(body, own, turn));
    renameSync(`${request}.part`, request);
    onRequest(request);
    return awaitReply(reply);
  };
  return new Proxy({}, { get: () => answer });
}

function render({ system, tools, messages }, folder, turn) {
  let pictures = 0;
  const describe = (block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'tool_result')
      return paragraphs(`## Result${block.is_error ? ' (an error)' : ''}`, ...blocksOf(block).map(describe));
    const name = `${turn}-picture-${++pictures}.jpg`;
    writeFileSync(join(folder, name), Buffer.from(block.source.data, 'base64'));
    return `![picture](${name})`;
  };
  const described = tools.map(
    ({ name, description, input_schema }) => `- ${name}: ${description}\n  ${JSON.stringify(input_schema)}`,
  );
  const opening = messages.length === 1 ? ['# System', system[0].text, '# Tools', described.join('\n')] : [];
  const form = `- name: ${tools[0].name}\n  input:\n    path: some/file`;
  const closing = `To answer, write ${turn}-reply.yaml beside this file, with a list of one or more tool calls:\n\n${form}`;
  return `${paragraphs(...opening, '# User', ...blocksOf(messages.at(-1)).map(describe), '---', closing)}\n`;
}

/** A reply counts once it has stopped changing. One that cannot be read gets a file that says why. */
async function awaitReply(path) {
  const problem = path.replace(/\.yaml$/, '-problem.txt');
  for (let earlier, refused; ; await sleep(150)) {
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const settled = text !== '' && text === earlier;
    earlier = text;
    if (!settled || text === refused) continue;
    try {
      const given = calls.parse(parse(text));
      rmSync(problem, { force: true });
      return given;
    } catch (error) {
      refused = text;
      writeFileSync(problem, `${error instanceof z.ZodError ? z.prettifyError(error) : error.message}\n`);
    }
  }
}
