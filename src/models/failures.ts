import * as z from 'zod';
import { messageOf } from '../core/errors';
import { oneLine, truncate } from '../core/text/format';
import type { Failure } from './model';

/** Sorts what goes wrong with a request by what can be done about it, whichever SDK threw it. */

/** What a server answered. An error in mid-stream has no status. */
export interface Refusal {
  status: number | undefined;
  /** Its type and code, in the server's own words. */
  kind: string;
  message: string;
  retryAfterMs: number | null;
}

/** For an error that arrives inside a reply, which an SDK hands over as data. */
export class RefusalError extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

const text = z
  .union([z.string(), z.number().transform(String)])
  .nullish()
  .catch(undefined);
const sdkError = z.object({
  status: z.int().optional().catch(undefined),
  type: text,
  code: text,
  errorCode: text,
  apiMessage: text,
  error: z.object({ message: text }).optional().catch(undefined),
  headers: z
    .custom<Headers>((value) => value instanceof Headers)
    .optional()
    .catch(undefined),
});

/** Reads an error of Anthropic's or OpenAI's SDK, which have one shape. `undefined` if no server answered. */
export function refusalIn(error: unknown): Refusal | undefined {
  if (error instanceof RefusalError) return error.refusal;
  const {
    status,
    type,
    code,
    errorCode,
    apiMessage,
    error: body,
    headers,
  } = sdkError.safeParse(error).data ?? {};
  if (status === undefined && !body) return undefined;
  return {
    status,
    kind: [type, code, errorCode].filter(Boolean).join(' '),
    message: apiMessage ?? body?.message ?? messageOf(error),
    retryAfterMs: retryAfter(headers),
  };
}

const unpaid = /credit balance is too low|insufficient.(quota|credits)|billing_error|credits are depleted/i;
const overLimit = /reached your specified.*usage limits|spend_limit_reached|budget has been exceeded|PerDay/i;
const badKey =
  /authentication_error|invalid_api_key|API_KEY_INVALID|API key not valid|security token.*(invalid|expired)|Authentication failed/i;
const tooMuch = new RegExp(
  [
    '(prompt|input) is too long|prompt too long|too many (input )?tokens(?!, please wait)|bound to a different conversation',
    'exceed(s|ed)? (the |max )?(\\w+ ){0,2}context|maximum context|context.length.exceeded|ContextWindowExceeded',
    'input token count.*exceeds|greater than the context length|longer than the maximum model length',
    'too (many|much) (total )?(images|media|text bytes)|at most \\d+ image',
  ].join('|'),
  'i',
);

/** Whether a plainer request might be taken. llama.cpp and vLLM refuse pictures with status 500. */
export function isAboutForm({ status, kind, message }: Refusal): boolean {
  return (
    (status === 400 || status === 422 || status === 500 || (status === 404 && /image/i.test(message))) &&
    ![unpaid, overLimit, badKey, tooMuch].some((other) => other.test(`${kind} ${message}`))
  );
}

type Diagnosis = Omit<Failure, 'kind' | 'usage'>;

export function diagnose({ status, kind, message, retryAfterMs }: Refusal, hint = ''): Diagnosis {
  const [said, all] = [truncate(oneLine(message), 300), `${kind} ${message}`];
  const fatal = (what: string, advice: string): Diagnosis => ({
    cause: 'fatal',
    message: `${what} (${said}). ${advice}`,
    retryAfterMs: null,
  });

  if (status === 401 || badKey.test(all))
    return { ...fatal('The API key was refused', 'Set a valid key.'), badKey: true };
  if (status === 402 || unpaid.test(all)) return fatal('The account has no credit', 'Add credit to go on.');
  if (overLimit.test(all))
    return fatal('The account has reached its spending limit', 'Raise the limit to go on.');
  if (status === 403) return fatal('The key may not do this', "Check the key's permissions.");
  if (status === 404 || status === 405)
    return fatal('The model or the endpoint was not found', hint || 'Check the model and the base URL.');
  if (status === 413 || (status !== 429 && tooMuch.test(all)))
    return { cause: 'history', message: said, retryAfterMs: null };
  const isOurFault =
    status === undefined
      ? /invalid_request|validation/i.test(kind)
      : status < 500 && ![408, 409, 429].includes(status);
  if (isOurFault) return fatal('The API refused the request', 'Check that the chosen model supports tools.');
  return {
    cause:
      status === undefined || status === 429 || status === 503 || status === 529 ? 'busy' : 'unreachable',
    message: `The API answered ${status ?? (kind || 'with an error')}: ${said}`,
    retryAfterMs,
  };
}

/** For an error that is no answer of the server's. `began` says whether the reply had started to stream. */
export function diagnoseSilence(error: unknown, baseUrl: string, began: boolean): Diagnosis {
  const cause = rootCause(error);
  if (/credentials|invalid_grant/i.test(cause))
    return {
      cause: 'fatal',
      badKey: true,
      message: `You are not logged in (${truncate(cause, 300)}).`,
      retryAfterMs: null,
    };
  return began
    ? { cause: 'busy', message: `The reply broke off: ${cause}`, retryAfterMs: null }
    : {
        cause: 'unreachable',
        message: `No reply from ${new URL(baseUrl).origin}: ${cause}`,
        retryAfterMs: null,
      };
}

function retryAfter(headers: Headers | undefined): number | null {
  const [milliseconds, secondsOrDate] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  const candidates = [
    milliseconds ? Number(milliseconds) : NaN,
    secondsOrDate ? Number(secondsOrDate) * 1000 : NaN,
    secondsOrDate ? Date.parse(secondsOrDate) - Date.now() : NaN,
  ];
  return candidates.find((wait) => Number.isFinite(wait) && wait >= 0) ?? null;
}

/** "Connection error" hides what the user needs: a refused port, an unknown host, an untrusted certificate. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause !== undefined
    ? rootCause(error.cause)
    : oneLine(messageOf(error));
}
