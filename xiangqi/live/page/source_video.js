// A video file as a source. The browser decodes it, so it is not uploaded and the server needs no ffmpeg.

import { app } from './app.js';
import { encode, frameSeconds, video } from './capture.js';
import { askFirst } from './dialogs.js';
import { display, sleep, toast, unlessAborted } from './dom.js';
import { text } from './settings.js';
import { send } from './source.js';
import { Stored } from './store.js';

/** @import { Frame } from './source.js' */

/** The longest wait for a file's picture: many refreshes of a screen, and short enough for a browser that does not present a frame twice. */
const presentationMilliseconds = 1000;
/** The longest wait for a load or a seek, which may have to fetch the file from a cloud. */
const loadMilliseconds = 60000;

/**
 * How far each board's latest video has got: the frames sent, and the game that they led to.
 * @type {Stored<Record<number, {file: string, frames: number, whole: boolean, game: string} | undefined>>}
 */
const progress = new Stored('video.1');

/** @type {{file: File, board: number} | undefined} */
let latest;

/**
 * Starts a load or a seek, and waits until its picture can be drawn. The event alone may come
 * too early: the canvas would get the previous picture, or black.
 * @type {(event: 'loadeddata' | 'seeked', start: () => void, signal: AbortSignal) => Promise<void>}
 */
async function videoDoes(event, start, signal) {
  let request = 0, timer = 0; // the request is made before the start, or a quick picture is missed
  const presented = new Promise((resolve) => { request = video.requestVideoFrameCallback?.(resolve); });
  try {
    await unlessAborted(new Promise((resolve, reject) => {
      const fail = video.onerror = () => reject(new Error(text().badVideo));
      video[`on${event}`] = resolve;
      timer = setTimeout(() => (document.hidden ? resolve(undefined) : fail()), loadMilliseconds);
      start();
    }), signal);
    if (request) await Promise.race([presented, sleep(presentationMilliseconds)]); // an older browser makes none
  } finally {
    clearTimeout(timer);
    if (request) video.cancelVideoFrameCallback(request);
  }
}

/**
 * Runs work while the page is in view, and again if it was hidden meanwhile: a hidden page presents no pictures.
 * @type {<T>(work: () => Promise<T>, signal: AbortSignal) => Promise<T>}
 */
async function inView(work, signal) {
  let hidden;
  const note = () => { hidden = true; };
  document.addEventListener('visibilitychange', note);
  try {
    for (;;) {
      while (document.hidden) await unlessAborted(sleep(250), signal);
      hidden = false;
      const result = await work();
      if (!hidden) return result;
    }
  } finally {
    document.removeEventListener('visibilitychange', note);
  }
}

/** @param {File} file Tells one file from another. A phone's picker may give a file a new date each time. */
const identity = (file) => `${file.size} ${file.name}`;

/** @type {(file: File, board: number, first: number, signal: AbortSignal) => AsyncGenerator<Frame>} */
async function* frames(file, board, first, signal) {
  /** @type {(sent: number, whole: boolean) => void} */
  const note = (sent, whole) => {
    const game = app.view.board === board ? app.view.game.id || (app.view.game.previous?.id ?? '') : progress.value?.[board]?.game ?? '';
    progress.value = { ...progress.value, [board]: { file: identity(file), frames: sent, whole, game } };
  };
  await inView(() => videoDoes('loadeddata', () => {
    display(video, file);
    video.play().catch(() => {}); // iOS loads nothing until then; a bad file gives its error event
  }, signal).finally(() => video.pause()), signal);
  if (!video.videoWidth) throw new Error(text().badVideo);
  // A file that does not state its length has an infinite duration until its end is reached.
  for (let i = first; i * frameSeconds < video.duration; i++) {
    const time = i * frameSeconds, seek = () => { video.currentTime = time + 0.001; }; // past any rounding of the frame's start
    const picture = await inView(() => videoDoes('seeked', seek, signal).then(() => encode(video)), signal);
    yield { picture, parameters: { time: time.toFixed(1), progress: Math.min(1, time / video.duration), name: file.name } };
    note(i + 1, false);
  }
  note(0, true);
}

/** @type {(file: File, board: number, first: number) => Promise<void>} */
function sendFrom(file, board, first) {
  latest = { file, board };
  return send({ kind: 'video', sender: identity(file), frames: (signal) => frames(file, board, first, signal) }, board);
}

/** @param {File} file One that was broken off goes on where it was, if the board still has its game. */
export async function sendVideo(file) {
  const { board, view: { game } } = app, t = text(), known = progress.value?.[board];
  const same = known?.file === identity(file) && known.game !== '' && [game.id, game.previous?.id].includes(known.game);
  if (same && known.whole && !await askFirst(t.recordAgain, file.name, t.recordedAlready, async () => {})) return;
  const first = same ? known.frames : 0;
  if (first) toast(t.videoGoesOn(new Date(1000 * first * frameSeconds).toISOString().slice(11, 19).replace(/^00:/, '')));
  await sendFrom(file, board, first);
}

/** Sends the board's video again from its start, as when its board could not be found before. */
export function replayVideo() {
  if (latest?.board === app.board) void sendFrom(latest.file, latest.board, 0);
}
