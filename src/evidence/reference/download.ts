import { posix } from 'node:path';
import { messageOf, UserError } from '../../core/errors';
import { largestFileMb, megabyte } from '../../core/limits';

const extensions: Partial<Record<string, string>> = {
  'application/pdf': '.pdf',
  'application/rtf': '.rtf',
  'text/rtf': '.rtf',
  'application/msword': '.doc',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': '.docx',
  'application/vnd.openxmlformats-officedocument.presentationml.presentation': '.pptx',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': '.xlsx',
  'application/vnd.oasis.opendocument.text': '.odt',
  'application/x-ipynb+json': '.ipynb',
  'image/svg+xml': '.svg',
  'text/markdown': '.md',
};

const deadlineSeconds = 60;

/** The file at an address. A web page gives `undefined`, since it takes a browser to see one. */
export async function download(
  address: string,
  stopped = new AbortController().signal,
): Promise<{ path: string; bytes: Uint8Array } | undefined> {
  const refusal = (cause: string) => new UserError(`The reference ${address} cannot be read: ${cause}.`);
  if (!URL.canParse(address)) throw refusal('it is not a valid address');
  const tooLarge = refusal(`it is larger than ${largestFileMb} MB`);
  const deadline = AbortSignal.timeout(deadlineSeconds * 1000);
  try {
    const headers = { accept: 'text/html, */*;q=0.8', 'user-agent': 'Mozilla/5.0 (compatible; Gauntlet)' };
    const response = await fetch(address, { headers, signal: AbortSignal.any([deadline, stopped]) });
    const type = (response.headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
    // A site that turns programs away may still serve a browser, whose own answer is checked too.
    if (type.includes('html') && (response.ok || response.status === 403)) {
      // The browser would take in a page of any size.
      await bodyOf(response).then(
        (body) => body ?? Promise.reject(tooLarge),
        () => stopped.throwIfAborted(),
      );
      return undefined;
    }
    if (!response.ok) {
      await response.body?.cancel();
      throw refusal(`it answered with status ${response.status}`);
    }

    const bytes = await bodyOf(response);
    if (!bytes) throw tooLarge;
    const name = posix.basename(new URL(response.url).pathname).replace(/[^\w.-]/g, '_') || 'reference';
    const extension = extensions[type] ?? (type.startsWith('image/') ? `.${type.slice(6)}` : '');
    return {
      path: name.toLowerCase().endsWith(extension) ? name : name + extension,
      bytes,
    };
  } catch (error) {
    if (error instanceof UserError || stopped.aborted) throw error;
    if (deadline.aborted) throw refusal(`it did not answer within ${deadlineSeconds} s`);
    throw refusal(
      messageOf(error instanceof Error && error.cause ? error.cause : error) || 'there is no answer',
    );
  }
}

/** `undefined` if it is too large. It is counted as it is unpacked, and leaving the loop ends the connection. */
async function bodyOf({ body }: Response): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    if ((size += chunk.length) > largestFileMb * megabyte) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
