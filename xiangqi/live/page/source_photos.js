// Photos as a source: one game, with a photo after each move.

import { transcode } from './capture.js';
import { send } from './source.js';

/**
 * Returns a key that sorts names as the command does: without case or extension, and digits by their value.
 * @param {File} file
 */
const sortKey = ({ name }) => name.replace(/\.[^.]*$/, '').toLowerCase().replace(/\d+/g, (digits) => digits.padStart(255, '0'));

/** @param {File[]} files */
export const sendPhotos = (files) => send({
  kind: 'photos',
  async* frames() {
    const inOrder = [...files].sort((a, b) => Number(sortKey(a) > sortKey(b)) - Number(sortKey(a) < sortKey(b)));
    for (const [i, file] of inOrder.entries()) {
      // The server reads some formats that a browser does not.
      yield { picture: await transcode(file) ?? file, parameters: { time: i, still: 1, progress: i / files.length } };
    }
  },
});
