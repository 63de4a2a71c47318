import { constants, inflateRawSync } from 'node:zlib';
import { codeOf, UserError } from '../../core/errors';
import { largestUnpackedMb, maxMegapixels, megabyte } from '../../core/limits';

/**
 * Throws a `UserError` if a PDF or a zip archive, as office documents are, unpacks to too much. The sizes that a file
 * declares may be false, so each part is inflated, up to the limit.
 */
export function checkUnpackedSize(bytes: Uint8Array): void {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const { part, whole } = largestUnpackedMb;
  let total = 0;
  for (const start of data.subarray(0, 1024).includes('%PDF-') ? pdfStreams(data) : zipEntries(data)) {
    const size = inflatedSize(data.subarray(start), part * megabyte);
    if (size === Infinity) throw new UserError(`a part of it unpacks to more than ${part} MB`);
    if ((total += size) > whole * megabyte) throw new UserError(`it unpacks to more than ${whole} MB`);
  }
}

/** Deflated data marks its own end. Data that is packed in another way counts as nothing. */
function inflatedSize(data: Buffer, maxOutputLength: number): number {
  try {
    return inflateRawSync(data, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH }).length;
  } catch (error) {
    return codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? Infinity : 0;
  }
}

function* placesOf(data: Buffer, mark: string): Generator<number> {
  for (let at = data.indexOf(mark); at !== -1; at = data.indexOf(mark, at + 1)) yield at;
}

/** Where the data of each deflated entry starts. It follows a header of 30 bytes, a name and an extra field. */
function* zipEntries(data: Buffer): Generator<number> {
  const deflated = 8;
  for (const at of placesOf(data, 'PK\x03\x04'))
    if (at + 30 <= data.length && data.readUInt16LE(at + 8) === deflated)
      yield at + 30 + data.readUInt16LE(at + 26) + data.readUInt16LE(at + 28);
}

/** Where the data of each stream starts, past zlib's two bytes. A scan unpacks to gigabytes, so images go by their pixels. */
function* pdfStreams(data: Buffer): Generator<number> {
  for (const at of placesOf(data, 'stream')) {
    if (data.toString('latin1', Math.max(0, at - 3), at) === 'end') continue;
    const dictionary =
      data
        .toString('latin1', Math.max(0, at - 2000), at)
        .split(/\bobj\b/)
        .at(-1) ?? '';
    const side = (name: string) =>
      Number(new RegExp(`/${name}\\s+(\\d+)\\s*[/>]`).exec(dictionary)?.[1] ?? 0);
    if (!/\/Subtype\s*\/Image/.test(dictionary)) yield data.indexOf('\n', at) + 3;
    else if (side('Width') * side('Height') > maxMegapixels * 1e6)
      throw new UserError(`a picture in it has more than ${maxMegapixels} megapixels`);
  }
}
