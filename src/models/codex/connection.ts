import * as z from 'zod';
import { dataUrl } from '../blocks';
import { describeLimit, startProgram } from '../coding-agents/program';
import type { Session } from '../coding-agents/session';
import { diagnose } from '../failures';
import type { Access } from '../provider';

const response = z.object({
  id: z.int(),
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
const anyRequest = z.object({ id: z.union([z.int(), z.string()]), method: z.string() });
const window = z.object({ usedPercent: z.number(), resetsAt: z.number().nullable() }).nullish();
const turnError = z.object({ message: z.string(), codexErrorInfo: z.unknown().optional() });
const on = <const Method extends string, Shape extends z.ZodRawShape>(method: Method, params: Shape) =>
  z.object({ method: z.literal(method), id: z.unknown().optional(), params: z.object(params) });

const event = z.discriminatedUnion('method', [
  on('item/tool/call', { tool: z.string(), arguments: z.unknown() }),
  on('item/started', { item: z.object({ type: z.string() }) }),
  on('item/completed', {
    item: z.object({
      type: z.string(),
      text: z.string().optional(),
      summary: z.array(z.string()).optional(),
    }),
  }),
  on('account/rateLimits/updated', { rateLimits: z.object({ primary: window, secondary: window }) }),
  on('turn/completed', { turn: z.object({ error: turnError.nullish() }) }),
]);

/** Any other kind of item is a tool of Codex's own at work. */
const harmless = ['userMessage', 'agentMessage', 'reasoning', 'dynamicToolCall'];

/** Starts Codex's app server, and tells the session what it does. Gives the function that asks it something. */
export function connectToCodex(session: Session, command: readonly string[], variables: Access['variables']) {
  const waiting = new Map<number, (answer: Omit<z.infer<typeof response>, 'id'>) => void>();
  session.ended.addEventListener('abort', () =>
    waiting.forEach((settle) => settle({ error: { message: 'It has ended.' } })),
  );
  let resetsAt: number | undefined;

  const write = startProgram(session, command, variables, (message) => {
    const answer = response.safeParse(message).data;
    if (answer) waiting.get(answer.id)?.(answer);
    const seen = event.safeParse(message).data;
    const unknown = seen ? undefined : anyRequest.safeParse(message).data;
    if (unknown) write({ id: unknown.id, error: { code: -32601, message: 'Gauntlet does not allow that.' } });
    switch (seen?.method) {
      case 'item/tool/call':
        void session.call(seen.params.tool, seen.params.arguments).then((parts) => {
          const contentItems = parts.map((part) =>
            part.type === 'text'
              ? { type: 'inputText', text: part.text }
              : { type: 'inputImage', imageUrl: dataUrl(part) },
          );
          write({ id: seen.id, result: { success: true, contentItems } });
        });
        break;
      case 'item/started': {
        const { type } = seen.params.item;
        if (type === 'contextCompaction')
          session.fail('history', 'Codex was about to summarise the conversation.');
        else if (!harmless.includes(type))
          session.fail(
            'fatal',
            `Codex used a tool of its own (${type}), which this version of Gauntlet cannot switch off.`,
          );
        break;
      }
      case 'item/completed': {
        const { type, text = '', summary = [] } = seen.params.item;
        if (type === 'agentMessage') session.noteSaid({ type: 'text', text });
        if (type === 'reasoning')
          session.noteSaid({ type: 'thinking', thinking: summary.join('\n\n'), signature: '' });
        break;
      }
      case 'account/rateLimits/updated': {
        const usedUp = Object.values(seen.params.rateLimits).flatMap((limit) =>
          limit && limit.usedPercent >= 100 ? (limit.resetsAt ?? []) : [],
        );
        resetsAt = usedUp.length > 0 ? Math.max(...usedUp) : undefined;
        break;
      }
      case 'turn/completed':
        if (seen.params.turn.error) failFor(session, seen.params.turn.error, resetsAt);
        else session.finishTurn();
        break;
      case undefined:
        break;
    }
  });

  return (method: string, params: object) =>
    new Promise<unknown>((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      write({ id, method, params });
    });
}

function failFor(
  session: Session,
  { message, codexErrorInfo }: z.infer<typeof turnError>,
  resetsAt: number | undefined,
): void {
  const kind = JSON.stringify(codexErrorInfo ?? '');
  const status =
    Number(/"httpStatusCode":(\d+)/.exec(kind)?.[1]) ||
    (/badRequest|modelNotFound/.test(kind) ? 400 : undefined);
  if (/usageLimit|SpendLimit/.test(kind)) session.fail('fatal', describeLimit('Codex', message, resetsAt));
  else if (kind.includes('unauthorized') || status === 401)
    session.fail('fatal', `Codex is not logged in (${message}). Run \`codex login\`.`);
  else if (/Policy(Violation)?"/.test(kind)) session.finishTurn('refused', message);
  else {
    const diagnosis = diagnose({ status, kind, message, retryAfterMs: null });
    session.fail(
      diagnosis.cause === 'busy' && status === undefined && !/Overloaded|rateLimit/.test(kind)
        ? 'unreachable'
        : diagnosis.cause,
      `Codex: ${diagnosis.message}`,
    );
  }
}
