import { constants, crc32, deflateRawSync, deflateSync } from 'node:zlib';

/** Small files that unpack to much, or claim to. */

/** Megabytes of spaces, deflated. A flushed block can be repeated, so none of them is ever in memory. */
export function deflatedSpaces(megabytes) {
  const block = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([...Array(megabytes).fill(block), deflateRawSync('')]);
}

function numbers(write, size, ...values) {
  const bytes = Buffer.alloc(values.length * size);
  values.forEach((value, index) => bytes[write](value, index * size));
  return bytes;
}
const shorts = (...values) => numbers('writeUInt16LE', 2, ...values);
const longs = (...values) => numbers('writeUInt32LE', 4, ...values);
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** A zip archive of entries that are deflated already, each of which declares this size. */
export function zipOf(entries, declaredSize) {
  let [body, directory] = [joined(), joined()];
  for (const [name, data] of Object.entries(entries)) {
    const header = joined(
      shorts(20, 0, 8, 0, 33),
      longs(0, data.length, declaredSize),
      shorts(name.length, 0),
    );
    directory = joined(
      directory,
      'PK\x01\x02',
      shorts(20),
      header,
      shorts(0, 0, 0),
      longs(0, body.length),
      name,
    );
    body = joined(body, 'PK\x03\x04', header, name, data);
  }
  const { length } = Object.keys(entries);
  return joined(
    body,
    directory,
    'PK\x05\x06',
    shorts(0, 0, length, length),
    longs(directory.length, body.length),
    shorts(0),
  );
}

/** Deflated data with zlib's header. */
export const zlibOf = (deflated) => joined([0x78, 0x9c], deflated);

/** A PDF of one page, whose content is this stream. */
export function pdfWith(stream, keys = '/Filter/FlateDecode') {
  return joined(
    '%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n',
    '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n',
    `4 0 obj<<${keys}/Length ${stream.length}>>stream\n`,
    stream,
    '\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF',
  );
}

/** A black square, at one bit for each pixel. */
export function pngOf(side) {
  const big = (...values) => numbers('writeUInt32BE', 4, ...values);
  const chunk = (type, data) => joined(big(data.length), type, data, big(crc32(joined(type, data))));
  return joined(
    [0x89],
    'PNG\r\n\x1a\n',
    chunk('IHDR', joined(big(side, side), [1, 0, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.alloc((Math.ceil(side / 8) + 1) * side))),
    chunk('IEND', joined()),
  );
}

/** Two frames of one pixel, on a square canvas. */
export function gifOf(side) {
  const frame = joined([0x21, 0xf9, 4, 0, 9, 0, 0, 0], ',', shorts(0, 0, 1, 1), [0, 2, 2, 0x44, 1, 0]);
  return joined('GIF89a', shorts(side, side), [0x80, 0, 0, 0, 0, 0, 255, 255, 255], frame, frame, ';');
}
