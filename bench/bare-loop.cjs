const { readFileSync } = require('node:fs');
const Anthropic = require('@anthropic-ai/sdk');

/** The least that an agent loop can do. It stores nothing. Standard input has the first request. */
async function main() {
  const { messages, ...rest } = JSON.parse(readFileSync(0, 'utf8'));
  const client = new Anthropic({ maxRetries: 0 });
  const options = { headers: { 'x-gauntlet-step': process.argv[2] } };
  for (const block of messages[0].content) delete block.cache_control;
  for (;;) {
    const { content } = await client.messages.stream({ ...rest, messages }, options).finalMessage();
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (calls.some(({ name }) => name !== 'read')) return;
    const results = calls.map(({ id, input }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: readFileSync(input.path, 'utf8'),
    }));
    messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
}

main();
