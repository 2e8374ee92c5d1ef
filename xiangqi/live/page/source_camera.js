// The camera of this device as a source.

import { encode, frameSeconds, video } from './capture.js';
import { sleep, unlessAborted } from './dom.js';
import { text } from './settings.js';
import { send } from './source.js';
import { Stored } from './store.js';

/** @import { Frame } from './source.js' */

/** @type {Stored<{device: string, board: number}>} The camera that is on, so that a reload starts it again. */
const current = new Stored('camera.2', 'sessionStorage');

/** @param {string} deviceId or "" for the camera on the back */
async function open(deviceId) {
  if (!navigator.mediaDevices) throw new Error(text().cameraNeedsHTTPS);
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: 'environment' };
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 1280, height: 720 } });
  } catch (error) {
    throw new Error((error instanceof Error && text().cameraErrors[error.name]) || text().cameraFailed, { cause: error });
  }
}

/**
 * A phone that sleeps pauses its camera or ends it, so both are started again once the page is in view.
 * @type {(device: string, board: number, signal: AbortSignal) => AsyncGenerator<Frame>}
 */
async function* frames(device, board, signal) {
  /** @type {Promise<MediaStream> | undefined} */
  let opening;
  /** @type {MediaStreamTrack | undefined} */
  let track;
  /** @type {WakeLockSentinel | undefined} */
  let awake;
  let lastSize = 0;
  try {
    for (let next; ; await unlessAborted(next, signal)) {
      next = sleep(1000 * frameSeconds);
      if (!document.hidden) {
        if (track?.readyState !== 'live') {
          [track] = (video.srcObject = await unlessAborted(opening = open(device), signal)).getVideoTracks();
          current.value = { device: track?.getSettings().deviceId ?? '', board };
        }
        if (video.paused) await unlessAborted(video.play(), signal);
        if (!awake || awake.released) awake = await navigator.wakeLock?.request('screen').catch(() => undefined);
      }
      // The last picture of a stopped camera must not pass for a board at rest. A hidden
      // page may get that one again and again, whereas a sensor's noise changes every true frame.
      if (track?.readyState !== 'live' || track.muted || video.paused || !video.videoWidth) continue;
      const picture = await encode(video), frozen = document.hidden && picture.size === lastSize;
      lastSize = picture.size;
      if (!frozen) yield { picture };
    }
  } finally {
    opening?.then((stream) => stream.getTracks().forEach((each) => each.stop()), () => {}); // even if permission comes after Stop
    video.srcObject = null;
    current.value = undefined;
    void awake?.release();
  }
}

/** @type {(board: number, device?: string) => Promise<void>} */
export const sendCamera = (board, device = '') => send({ kind: 'camera', frames: (signal) => frames(device, board, signal) }, board);

/** Starts the camera again after a reload. */
export function resumeCamera() {
  if (current.value) void sendCamera(current.value.board, current.value.device);
}

/** @param {number} board */
export async function sendNextCamera(board) {
  const ids = (await navigator.mediaDevices.enumerateDevices()).filter((d) => d.kind === 'videoinput').map((d) => d.deviceId);
  if (ids.length < 2) throw new Error(text().oneCamera);
  await sendCamera(board, ids[(ids.indexOf(current.value?.device ?? '') + 1) % ids.length]);
}
