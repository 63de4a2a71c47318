import type { Message, Reply, ReplyBlock } from '../models/model';

/** An agent that makes the very same calls this often in a row is going round in circles, at the user's cost. */
const sameCallsInARow = 5;

/** Decides whether a reply is kept in the conversation, and what the agent is told if the reply is unusable. */
export function assessReply(reply: Reply, messages: readonly Message[], submit: string) {
  const discard = (fault: string | null) => ({ kept: false, fault });
  switch (reply.stop) {
    case 'out-of-context':
      return discard(null);
    case 'cut-off':
      return discard(
        'Your reply hit the length limit and was discarded, so no tool ran. Work in smaller pieces.',
      );
    case 'refused':
      return discard(
        `Your reply was refused${reply.explanation ? ` (${reply.explanation})` : ''} and discarded.`,
      );
    case 'malformed':
      return discard('Your reply was malformed and was discarded, so no tool ran. Try again.');
    case 'finished':
      break;
  }

  const calls = describeCalls(reply.content);
  if (calls === '') {
    const kept = reply.content.some(({ type }) => type === 'text');
    return { kept, fault: `Your reply called no tool. Nothing counts until you call ${submit}.` };
  }
  const earlier = messages
    .slice(-2 * sameCallsInARow)
    .flatMap((message) => (message.role === 'assistant' ? [describeCalls(message.content)] : []));
  const submits = reply.content.some((block) => block.type === 'tool_use' && block.name === submit);
  if (!submits && earlier.length === sameCallsInARow && earlier.every((before) => before === calls)) {
    return discard(`You keep making the same call, so it did not run. Do something else, or call ${submit}.`);
  }
  return { kept: true, fault: null };
}

function describeCalls(content: readonly ReplyBlock[]): string {
  return content
    .map((block) => (block.type === 'tool_use' ? JSON.stringify([block.name, block.input]) : ''))
    .join('');
}
