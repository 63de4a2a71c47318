/** The share of two JPEGs, given in base64, in which they plainly differ. */
export async function difference(pair: readonly string[]): Promise<number> {
  const [width, height] = [320, 200];
  const [one = [], other = []] = await Promise.all(
    pair.map(async (base64) => {
      const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${base64}` });
      await image.decode();
      const context = new OffscreenCanvas(width, height).getContext('2d');
      context?.drawImage(image, 0, 0, width, height);
      return [...(context?.getImageData(0, 0, width, height).data ?? [])];
    }),
  );
  return (
    one.filter((value, index) => Math.abs(value - (other[index] ?? 0)) > 24).length / (3 * width * height)
  );
}

/** Shows the frame of a video or an animated image at this time. A clip that is shorter starts again. */
export async function showFrame(address: string, milliseconds: number): Promise<void> {
  const file = await (await fetch(address)).blob();
  const frame = file.type.startsWith('image/')
    ? await imageFrame(file, milliseconds)
    : await videoFrame(file, milliseconds);
  const canvas = Object.assign(document.createElement('canvas'), {
    width: frame.width,
    height: frame.height,
  });
  canvas.getContext('2d')?.drawImage(frame, 0, 0);
  canvas.style.cssText = 'display: block; width: 100%; height: 100vh; object-fit: contain';
  document.body.replaceChildren(canvas);
}

async function imageFrame(file: Blob, milliseconds: number): Promise<ImageBitmap> {
  const decoder = new ImageDecoder({ data: await file.arrayBuffer(), type: file.type });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const count = decoder.tracks.selectedTrack?.frameCount ?? 1;
  for (let index = 0, end = 0; ; index++) {
    const { image } = await decoder.decode({ frameIndex: index % count });
    end += (image.duration || 100_000) / 1000;
    const bitmap = end > milliseconds || count === 1 ? await createImageBitmap(image) : undefined;
    image.close();
    if (bitmap) return bitmap;
  }
}

async function videoFrame(file: Blob, milliseconds: number): Promise<ImageBitmap> {
  const video = Object.assign(document.createElement('video'), {
    muted: true,
    src: URL.createObjectURL(file),
  });
  const next = (event: string) =>
    new Promise((resolve, reject) => {
      video.addEventListener(event, resolve, { once: true });
      video.addEventListener('error', () =>
        reject(new Error('This browser cannot play it. Save it as WebM or as a GIF.')),
      );
    });
  await next('loadeddata');
  const seconds = milliseconds / 1000;
  video.currentTime = seconds <= video.duration ? seconds : seconds % video.duration;
  await next('seeked');
  return createImageBitmap(video);
}
