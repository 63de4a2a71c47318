import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

export interface DecodedText {
  /** Without the byte order mark. */
  text: string;
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  byteOrderMark: boolean;
}

/**
 * Reads bytes as the text that an editor would show. Binary data and PDFs give `undefined`. Nothing is guessed from the
 * letters, since agents' edits go back in the same encoding. Node's own decoder reads Windows-1252 as Latin-1.
 */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const marked = getBOMEncoding(bytes);
  const isWide = marked !== null && marked !== 'utf-8';
  if (!isWide && (bytes.includes(0) || Buffer.from(bytes.subarray(0, 5)).toString() === '%PDF-'))
    return undefined;
  const encoding = isWide ? marked : isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  return { text: new TextDecoder(encoding).decode(bytes), encoding, byteOrderMark: encoding === marked };
}
