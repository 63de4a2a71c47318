import { posix } from 'node:path';
import { messageOf, UserError } from '../../core/errors';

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
  largestMb: number,
  stopped = new AbortController().signal,
): Promise<{ path: string; bytes: Uint8Array } | undefined> {
  const refusal = (cause: string) => new UserError(`The reference ${address} cannot be read: ${cause}.`);
  if (!URL.canParse(address)) throw refusal('it is not a valid address');
  const deadline = AbortSignal.timeout(deadlineSeconds * 1000);
  try {
    const headers = { accept: 'text/html, */*;q=0.8', 'user-agent': 'Mozilla/5.0 (compatible; Gauntlet)' };
    const response = await fetch(address, { headers, signal: AbortSignal.any([deadline, stopped]) });
    const type = (response.headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
    // A site that turns programs away may still serve a browser, whose own answer is checked too.
    if (type.includes('html') && (response.ok || response.status === 403)) {
      await response.body?.cancel();
      return undefined;
    }
    if (!response.ok) throw refusal(`it answered with status ${response.status}`);

    const chunks: Uint8Array[] = [];
    let size = 0;
    for (const reader = response.body?.getReader(); reader;) {
      const { done, value } = await reader.read();
      if (done) break;
      if ((size += value.length) > largestMb * 2 ** 20) throw refusal(`it is larger than ${largestMb} MB`);
      chunks.push(value);
    }
    const name = posix.basename(new URL(response.url).pathname).replace(/[^\w.-]/g, '_') || 'reference';
    const extension = extensions[type] ?? (type.startsWith('image/') ? `.${type.slice(6)}` : '');
    return {
      path: name.toLowerCase().endsWith(extension) ? name : name + extension,
      bytes: Buffer.concat(chunks),
    };
  } catch (error) {
    if (error instanceof UserError || stopped.aborted) throw error;
    if (deadline.aborted) throw refusal(`it did not answer within ${deadlineSeconds} s`);
    throw refusal(
      messageOf(error instanceof Error && error.cause ? error.cause : error) || 'there is no answer',
    );
  }
}
