import { APIConnectionError, APIError, APIUserAbortError } from '@anthropic-ai/sdk';
import { messageOf } from '../core/errors';
import { oneLine, truncate } from '../core/text/format';
import type { Failure } from './model';

type Diagnosis = Pick<Failure, 'cause' | 'message' | 'badKey' | 'retryAfterMs'>;

/** Sorts an error by what can be done about it. `began` says whether the reply had started to stream. */
export function classifyError(error: unknown, baseUrl: string, began: boolean): Diagnosis {
  const diagnosis = (cause: Failure['cause'], message: string) => ({ cause, message, retryAfterMs: null });
  if (error instanceof APIUserAbortError) return diagnosis('aborted', 'The request was stopped.');
  if (error instanceof APIConnectionError || !(error instanceof APIError)) {
    return began
      ? diagnosis('busy', `The reply broke off: ${rootCause(error)}`)
      : diagnosis('unreachable', `No reply from ${new URL(baseUrl).origin}: ${rootCause(error)}`);
  }
  return classifyApiError(error as APIError);
}

/** A gateway need not list models, so most failures to look one up prove nothing. */
export function provesUnusable(error: unknown, model: string): boolean {
  if (error instanceof APIConnectionError) return true;
  if (!(error instanceof APIError)) return false;
  return error.status === 401 || (error.type === 'not_found_error' && error.apiMessage === `model: ${model}`);
}

const unpaid = /credit balance is too low/i;
const overLimit = /reached your specified.*usage limits/i;
const tooLong =
  /prompt is too long|bound to a different conversation|exceeds? (the )?(\w+ ){0,2}context|maximum context|too many images/i;

/** What a server said when it would not take a request in this form. It may take a plainer one. */
export function refusalIn(error: unknown): string | undefined {
  if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined;
  const said = error.apiMessage ?? error.message;
  return [unpaid, overLimit, tooLong].some((other) => other.test(said)) ? undefined : said;
}

function classifyApiError(error: APIError): Diagnosis {
  const { status, type, errorCode, headers } = error;
  const said = truncate(oneLine(error.apiMessage ?? error.message), 300);
  const fatal = (what: string, advice: string): Diagnosis => ({
    cause: 'fatal',
    message: `${what} (${said}). ${advice}`,
    retryAfterMs: null,
  });

  if (status === 401 || type === 'authentication_error')
    return { ...fatal('The API key was refused', 'Set a valid key.'), badKey: true };
  if (status === 402 || type === 'billing_error' || unpaid.test(said)) {
    return fatal('The account has no credit', 'Add credit to go on.');
  }
  if (errorCode?.endsWith('spend_limit_reached') || overLimit.test(said)) {
    return fatal('The account has reached its spending limit', 'Raise the limit to go on.');
  }
  if (status === 403) return fatal('The key may not do this', "Check the key's permissions.");
  if (status === 404)
    return fatal('The model or the endpoint was not found', 'Check the model and the base URL.');
  if (status === 413 || tooLong.test(said)) {
    return { cause: 'history', message: said, retryAfterMs: null };
  }
  // An error in mid-stream has no status.
  if (
    status === undefined
      ? type === 'invalid_request_error'
      : status < 500 && ![408, 409, 429].includes(status)
  ) {
    return fatal('The API refused the request', 'Check that the chosen model supports tools.');
  }
  const answering = status === undefined || status === 429 || status === 529;
  return {
    cause: answering ? 'busy' : 'unreachable',
    message: `The API answered ${status ?? type ?? 'with an error'}: ${said}`,
    retryAfterMs: retryAfter(headers),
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
