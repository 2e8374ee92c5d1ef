// Turns what the browser can decode into the JPEG that the server takes.

import { find } from './dom.js';
import { text } from './settings.js';

/** Five frames a second are what the tracker is tuned for. */
export const frameSeconds = 0.2;
const longestFrameSide = 1920;

export const video = find('video', HTMLVideoElement);
const preview = find('captured', HTMLCanvasElement);

/**
 * Draws a picture into a canvas, no larger than a side allows, and returns it as a JPEG.
 * @type {(picture: HTMLVideoElement | ImageBitmap, canvas?: HTMLCanvasElement, longestSide?: number) => Promise<Blob>}
 */
export function encode(picture, canvas = preview, longestSide = longestFrameSide) {
  const [width, height] = picture instanceof HTMLVideoElement ? [picture.videoWidth, picture.videoHeight] : [picture.width, picture.height];
  const scale = Math.min(1, longestSide / Math.max(width, height));
  canvas.width = Math.round(scale * width);
  canvas.height = Math.round(scale * height);
  // Kept in main memory, since every picture is read back.
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (context) context.imageSmoothingQuality = 'medium'; // or the lines of a large photo break up
  context?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error(text().cameraFailed))), 'image/jpeg', 0.85);
  });
}

/**
 * Returns a photo as a JPEG, or undefined if the browser cannot decode it.
 * @type {(file: Blob, canvas?: HTMLCanvasElement, longestSide?: number) => Promise<Blob | undefined>}
 */
export async function transcode(file, canvas, longestSide) {
  const photo = await createImageBitmap(file).catch(() => undefined);
  return photo && encode(photo, canvas, longestSide).finally(() => photo.close());
}
