import * as z from 'zod';
import { describeLimit } from '../coding-agents/program';
import type { Session } from '../coding-agents/session';
import { diagnose } from '../failures';
import { replyBlock } from '../model';

const tokens = z.number().nullish();
const usage = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
});

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.string(), tools: z.array(z.string()).optional() }),
  z.object({
    type: z.literal('stream_event'),
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('message_start'), message: z.object({ usage }) }),
      z.object({ type: z.literal('message_delta'), usage }),
    ]),
  }),
  z.object({
    type: z.literal('assistant'),
    error: z.string().optional(),
    message: z.object({ content: z.array(replyBlock) }),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    stop_reason: z.string().nullish(),
    api_error_status: z.int().nullish(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
  }),
]);

/** Gives the function that tells a session what Claude Code's output means for it. */
export function followEvents(session: Session): (message: unknown) => void {
  let kind = '';
  let limit: { resetsAt?: number | undefined } | undefined;

  function end({
    is_error,
    stop_reason,
    api_error_status,
    result,
    errors,
  }: Extract<z.infer<typeof event>, { type: 'result' }>): void {
    const said = result ?? errors?.join(' ') ?? '';
    if (stop_reason === 'refusal') session.finishTurn('refused', said);
    else if (stop_reason === 'max_tokens' || kind === 'max_output_tokens') session.finishTurn('cut-off');
    else if (!is_error) session.finishTurn();
    else if (limit || /(hit|reached) your .*limit|usage limit/i.test(said))
      session.fail('fatal', describeLimit('Claude Code', said, limit?.resetsAt));
    else if (kind === 'authentication_failed')
      session.fail('fatal', `Claude Code is not logged in (${said}). Run \`claude\`, and log in.`);
    else {
      const { cause, message } = diagnose({
        status: api_error_status ?? undefined,
        kind,
        message: said,
        retryAfterMs: null,
      });
      session.fail(
        api_error_status == null && cause === 'busy' ? 'unreachable' : cause,
        `Claude Code: ${message}`,
      );
    }
    kind = '';
  }

  return (message) => {
    const seen = event.safeParse(message).data;
    switch (seen?.type) {
      case 'system': {
        const ours = session.request.tools.map(({ name }) => `mcp__gauntlet__${name}`);
        if (seen.subtype === 'init' && seen.tools?.toSorted().join() !== ours.sort().join())
          session.fail(
            'fatal',
            `Claude Code must have Gauntlet's tools and no others, and has: ${seen.tools?.join(', ') || 'none'}.`,
          );
        if (seen.subtype === 'compact_boundary')
          session.fail('history', 'Claude Code has summarised the conversation.');
        break;
      }
      case 'stream_event': {
        if (seen.event.type === 'message_delta') {
          session.noteUsage({ output: seen.event.usage.output_tokens ?? 0 });
          break;
        }
        const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } =
          seen.event.message.usage;
        session.noteUsage({
          input: input_tokens ?? 0,
          cacheRead: cache_read_input_tokens ?? 0,
          cacheWrite5m: cache_creation_input_tokens ?? 0,
        });
        break;
      }
      case 'assistant':
        kind = seen.error ?? '';
        for (const block of kind === '' ? seen.message.content : []) {
          if (block.type === 'text') session.noteSaid({ type: 'text', text: block.text });
          if (block.type === 'thinking')
            session.noteSaid({ type: 'thinking', thinking: block.thinking, signature: '' });
        }
        break;
      case 'rate_limit_event':
        limit = seen.rate_limit_info.status === 'rejected' ? seen.rate_limit_info : undefined;
        break;
      case 'result':
        end(seen);
        break;
      case undefined:
        break;
    }
  };
}
