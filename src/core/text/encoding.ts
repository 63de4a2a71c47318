export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export interface DecodedText {
  /** Without the byte order mark. */
  text: string;
  encoding: Encoding;
  byteOrderMark: boolean;
}

/** What bytes 0x80 to 0x9f mean in Windows-1252. Some Node releases decode them as Latin-1 controls. */
const windowsPunctuation = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

/** Reads bytes as the text that an editor would show. Binary data gives `undefined`. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const startsWith = (...mark: number[]) => mark.every((byte, index) => bytes[index] === byte);
  const decode = (encoding: Encoding, byteOrderMark: boolean) => {
    const text = new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
    return { text, encoding, byteOrderMark };
  };

  if (startsWith(0xff, 0xfe)) return decode('utf-16le', true);
  if (startsWith(0xfe, 0xff)) return decode('utf-16be', true);
  if (bytes.includes(0) || startsWith(0x25, 0x50, 0x44, 0x46, 0x2d) /* %PDF- */) return undefined;
  try {
    return decode('utf-8', startsWith(0xef, 0xbb, 0xbf));
  } catch {
    const decoded = decode('windows-1252', false);
    const text = decoded.text.replace(/[\u0080-\u009f]/g, (c) =>
      windowsPunctuation.charAt(c.charCodeAt(0) - 0x80),
    );
    return { ...decoded, text };
  }
}
