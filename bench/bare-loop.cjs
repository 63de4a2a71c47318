const { readFileSync, writeFileSync } = require('node:fs');
const Anthropic = require('@anthropic-ai/sdk');

/** The least that an agent loop can do. It stores nothing. Standard input has the first request. */

const [step, reading] = process.argv.slice(2);
const client = new Anthropic({ maxRetries: 0 });
const options = { headers: { 'x-gauntlet-step': step } };

const ways = {
  /** With the SDK's own assembling of a stream, as Gauntlet does. */
  helper: async (request) => (await client.messages.stream(request, options).finalMessage()).content,
  async events(request) {
    const blocks = [];
    for await (const event of await client.messages.create({ ...request, stream: true }, options)) {
      if (event.type === 'content_block_start') blocks.push(event.content_block);
      if (event.type !== 'content_block_delta') continue;
      const block = blocks[event.index];
      for (const key of ['text', 'thinking', 'signature', 'partial_json'])
        if (key in event.delta) block[key] = (block[key] ?? '') + event.delta[key];
    }
    return blocks.map(({ partial_json: json, ...block }) =>
      json ? { ...block, input: JSON.parse(json) } : block,
    );
  },
};

const tools = {
  read: ({ path }) => readFileSync(path, 'utf8'),
  write: ({ path, content }) => (writeFileSync(path, content), 'Written.'),
};

async function main() {
  const { messages, ...rest } = JSON.parse(readFileSync(0, 'utf8'));
  for (const block of messages[0].content) delete block.cache_control;
  for (;;) {
    const content = await ways[reading]({ ...rest, messages });
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (calls.some(({ name }) => !(name in tools))) return;
    const results = calls.map(({ id, name, input }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: tools[name](input),
    }));
    messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
}

main();
