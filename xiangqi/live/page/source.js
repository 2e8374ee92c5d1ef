// Sends a board the frames of this device, one source at a time.

import * as api from './api.js';
import { app, redraw } from './app.js';
import { askFirst } from './dialogs.js';
import { sleep, unlessAborted } from './dom.js';
import { text } from './settings.js';

/** @typedef {{picture: Blob, parameters?: api.Parameters}} Frame */

/**
 * @typedef {object} Source
 * @property {'camera' | 'video' | 'photos'} kind
 * @property {string} [sender] its name to the server, by which a source that was broken off goes on
 * @property {(signal: AbortSignal) => AsyncIterable<Frame>} frames The next is asked for once the server has seen the last.
 */

const retryMilliseconds = 1000;

/** @type {{source: Source, board: number, stop: AbortController, done: Promise<void>} | undefined} */
let running;
/** @type {{board: number, message: string} | undefined} Why this device's last source ended early. */
let failure;

/** Returns what this device is sending to the page's board, if anything. */
export const sending = () => (running?.board === app.board ? running.source.kind : undefined);
export const sendingFailure = () => (failure?.board === app.board ? failure.message : '');

export async function stopSending() {
  running?.stop.abort();
  await running?.done;
}

/**
 * Posts one frame. It waits for a server that is busy or away, so that no frame of a file is
 * lost. A camera's frame is soon out of date, so that one is given up, and there is no answer.
 * @type {(board: number, source: Source, frame: Frame, parameters: api.Parameters, signal: AbortSignal) => Promise<{boards?: number} | undefined>}
 */
async function post(board, source, frame, parameters, signal) {
  for (;;) {
    try {
      return await api.sendFrame(board, frame.picture, { ...parameters, ...frame.parameters }, signal);
    } catch (error) {
      if (!api.isRefusal(error, 'offline', 'busy', 'closed', 'incomplete')) throw error;
      await unlessAborted(sleep(retryMilliseconds), signal);
      if (source.kind === 'camera') return undefined;
    }
  }
}

/** @type {(board: number, source: Source, sender: string, signal: AbortSignal) => Promise<void>} */
async function relay(board, source, sender, signal) {
  let first = true, offered = source.kind === 'camera';
  for await (const frame of source.frames(signal)) {
    const answer = await post(board, source, frame, first ? { sender, first: 1 } : { sender }, signal);
    first &&= !answer;
    if (answer?.boards && !offered) { // a file waits for the choice, or the other boards' first moves would be gone
      const t = text();
      offered = true;
      await askFirst(t.followAll, t.boardsInView(answer.boards), t.followAllHint, () => api.aim(board, { all: true }));
    }
  }
}

/**
 * Sends frames until they end, the person stops them, or another device takes over.
 * @type {(source: Source, board?: number) => Promise<void>}
 */
export async function send(source, board = app.board) {
  while (running) await stopSending();
  const stop = new AbortController(), { sender = Math.random().toString(36).slice(2) } = source;
  const done = relay(board, source, sender, stop.signal).catch((error) => {
    if (!stop.signal.aborted) failure = { board, message: error.message };
  }).then(() => {
    running = undefined;
    redraw();
    api.endFrames(board, sender).catch(() => {}); // a server that is away has ended the source itself
  });
  running = { source, board, stop, done };
  failure = undefined;
  redraw();
  await done;
}
