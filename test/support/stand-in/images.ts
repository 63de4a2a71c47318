/** The size of a JPEG, or `undefined` if it is none. Gauntlet sends no other kind of image. */
export function sizeOfJpeg(base64) {
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.length < 4 || bytes.readUInt16BE(0) !== 0xffd8 || bytes.readUInt16BE(bytes.length - 2) !== 0xffd9)
    return undefined;
  for (let at = 2; at + 9 < bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    if ([0xffc0, 0xffc2].includes(bytes.readUInt16BE(at)))
      return { height: bytes.readUInt16BE(at + 5), width: bytes.readUInt16BE(at + 7) };
  }
  return undefined;
}

/** The image blocks among these, and inside their tool results. */
export function imagesIn(blocks) {
  return blocks.flatMap((block) =>
    block.type === 'image' ? [block] : Array.isArray(block.content) ? imagesIn(block.content) : [],
  );
}

export function imageTokens({ source }) {
  const { width, height } = sizeOfJpeg(source.data);
  return Math.ceil(width / 28) * Math.ceil(height / 28);
}

export function imageFault(blocks) {
  const images = imagesIn(blocks);
  if (images.length > 600) return 'at most 600 images';
  const longestSide = images.length > 20 ? 2000 : 8000;
  for (const { source } of images) {
    const size = source.media_type === 'image/jpeg' && sizeOfJpeg(source.data);
    if (!size) return 'an image is corrupt, or not of its media type';
    if (Math.max(size.width, size.height) > longestSide) return `an image is over ${longestSide} px`;
  }
  return undefined;
}
