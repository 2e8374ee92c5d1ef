// The photo that a position was read from. A small copy outlasts a reload.

import { transcode } from './capture.js';
import { display, find, html } from './dom.js';
import { Stored } from './store.js';

/** In pixels: more than a reading needs, and within what a phone's canvas holds. */
const readingSide = 4000;
/** In pixels: enough for the screen, and far within what a browser stores. */
const keptSide = 1200;

const image = find('photo-image', HTMLImageElement);
/** @type {Stored<string>} As Base64. */
const kept = new Stored('photo.1');
/** @type {Blob | undefined} */
let current = kept.value ? new Blob([Uint8Array.from(atob(kept.value), (c) => c.charCodeAt(0))], { type: 'image/jpeg' }) : undefined;
if (current) display(image, current);

export const currentPhoto = () => current;

/** @param {Blob} photo Returns it in a format that the server reads, if the browser can. */
export const readable = async (photo) => (['image/jpeg', 'image/png'].includes(photo.type) ? photo : await transcode(photo, html('canvas', {}), readingSide) ?? photo);

/** @param {Blob} photo */
export async function showPhoto(photo) {
  display(image, current = photo);
  const small = await transcode(photo, html('canvas', {}), keptSide);
  kept.value = small && btoa(Array.from(new Uint8Array(await small.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''));
}
