// Sends the table frames from this device: its camera, a video file or photos.

import * as api from './api.js';
import { redraw } from './app.js';
import { display, find, sleep } from './dom.js';
import { text } from './settings.js';

/** @typedef {{picture: Blob, parameters?: api.Parameters}} Frame */
/** @typedef {'camera' | 'video' | 'photos'} Kind */

/** Five frames a second are what the tracker is tuned for. */
const frameSeconds = 0.2;
/** The longest wait for a file's picture: many refreshes of a screen, and short enough for a browser that does not present a frame twice. */
const presentationMilliseconds = 1000;
const longestSide = 1920;
const cameraKey = 'crescent.camera';

const video = find('video', HTMLVideoElement);
const canvas = find('captured', HTMLCanvasElement);

/** @type {{kind: Kind, stop: AbortController, done: Promise<void>} | undefined} */
let running;

/** Returns what this device is sending, if anything. */
export const sending = () => running?.kind;

export async function stopSending() {
  running?.stop.abort();
  await running?.done.catch(() => {}); // whoever started it tells of a failure
}

/**
 * Posts one frame. It waits for a server that is busy or restarting, so that no frame of a file is lost.
 * @type {(frame: Frame, parameters: api.Parameters, signal: AbortSignal) => Promise<void>}
 */
async function post(frame, parameters, signal) {
  while (!signal.aborted) {
    try {
      await api.request('frames', { ...parameters, ...frame.parameters }, { method: 'POST', body: frame.picture });
      return;
    } catch (error) {
      if (!(error instanceof api.Refusal && ['offline', 'busy', 'closed', 'incomplete'].includes(error.code))) throw error;
      await sleep(1000);
    }
  }
}

/**
 * Sends frames until they end, the person stops them, or another device takes over.
 * @type {(kind: Kind, frames: AsyncIterable<Frame>) => Promise<void>}
 */
async function send(kind, frames) {
  await stopSending();
  const stop = new AbortController(), sender = Math.random().toString(36).slice(2);
  const run = async () => {
    /** @type {api.Parameters} */
    let parameters = { sender, first: 1 };
    try {
      for await (const frame of frames) {
        await post(frame, parameters, stop.signal);
        if (stop.signal.aborted) break;
        parameters = { sender };
      }
    } finally {
      running = undefined;
      redraw();
      await api.request('frames', { sender }, { method: 'DELETE' });
    }
  };
  running = { kind, stop, done: run() };
  redraw();
  await running.done;
}

/**
 * Draws a picture into the preview, and returns it as a JPEG of a moderate size.
 * @type {(picture: CanvasImageSource, width: number, height: number) => Promise<Blob>}
 */
function encode(picture, width, height) {
  const scale = Math.min(1, longestSide / Math.max(width, height));
  canvas.width = Math.round(scale * width);
  canvas.height = Math.round(scale * height);
  // Kept in main memory, since every picture is read back.
  canvas.getContext('2d', { willReadFrequently: true })?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error(text().cameraFailed))), 'image/jpeg', 0.85);
  });
}

const capture = () => encode(video, video.videoWidth, video.videoHeight);

/** @param {string} deviceId or "" for the camera on the back */
async function openCamera(deviceId) {
  if (!navigator.mediaDevices) throw new Error(text().cameraNeedsHTTPS);
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: 'environment' };
  try {
    return video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 1280, height: 720 } });
  } catch (error) {
    throw new Error((error instanceof Error && text().cameraErrors[error.name]) || text().cameraFailed, { cause: error });
  }
}

/**
 * A phone that sleeps pauses its camera or ends it, so both are started again once the page is in view.
 * @type {(deviceId: string) => AsyncGenerator<Frame>}
 */
async function* cameraFrames(deviceId) {
  /** @type {MediaStreamTrack | undefined} */
  let track;
  /** @type {WakeLockSentinel | undefined} */
  let awake;
  try {
    for (let next; ; await next) {
      next = sleep(1000 * frameSeconds);
      if (!document.hidden) {
        if (track?.readyState !== 'live') [track] = (await openCamera(deviceId)).getVideoTracks();
        if (video.paused) await video.play();
        if (!awake || awake.released) awake = await navigator.wakeLock?.request('screen').catch(() => undefined);
        sessionStorage.setItem(cameraKey, track?.getSettings().deviceId ?? '');
      }
      // The last picture of a stopped camera must not pass for a board at rest.
      if (track?.readyState === 'live' && !track.muted && !video.paused && video.videoWidth) yield { picture: await capture() };
      else if (running?.stop.signal.aborted) return;
    }
  } finally {
    track?.stop();
    video.srcObject = null;
    sessionStorage.removeItem(cameraKey);
    await awake?.release();
  }
}

/**
 * Starts a load or a seek, and waits until its picture can be drawn. The event alone may come
 * too early: the canvas would get the previous picture, or black.
 * @type {(event: 'loadeddata' | 'seeked', start: () => void) => Promise<void>}
 */
async function videoDoes(event, start) {
  let request = 0; // made before the start, or a quick picture is missed
  const presented = new Promise((resolve) => { request = video.requestVideoFrameCallback?.(resolve); });
  await new Promise((resolve, reject) => {
    video[`on${event}`] = resolve;
    video.onerror = () => reject(new Error(text().badVideo));
    start();
  });
  if (!request) return; // an older browser
  if (!document.hidden) await Promise.race([presented, sleep(presentationMilliseconds)]); // a hidden page presents nothing
  video.cancelVideoFrameCallback(request);
}

/**
 * The browser decodes the file, so it is not uploaded and the server needs no ffmpeg.
 * @type {(file: File) => AsyncGenerator<Frame>}
 */
async function* videoFrames(file) {
  await videoDoes('loadeddata', () => display(video, file));
  if (!video.videoWidth) throw new Error(text().badVideo);
  // A file that does not state its length has an infinite duration until its end is reached.
  for (let i = 0; i * frameSeconds < video.duration; i++) {
    const time = i * frameSeconds;
    await videoDoes('seeked', () => { video.currentTime = time + 0.001; }); // past any rounding of the frame's start
    yield { picture: await capture(), parameters: { time: time.toFixed(1), progress: Math.min(1, time / video.duration) } };
  }
}

/** @type {(files: File[]) => AsyncGenerator<Frame>} */
async function* photoFrames(files) {
  const inOrder = [...files].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  for (const [i, file] of inOrder.entries()) {
    const photo = await createImageBitmap(file).catch((cause) => { throw new Error(text().badPhoto(file.name), { cause }); });
    const picture = await encode(photo, photo.width, photo.height);
    photo.close();
    yield { picture, parameters: { time: i, still: 1, progress: i / files.length } };
  }
}

export const sendCamera = (deviceId = '') => send('camera', cameraFrames(deviceId));
/** @param {File} file */
export const sendVideo = (file) => send('video', videoFrames(file));
/** @param {File[]} files one after each move */
export const sendPhotos = (files) => send('photos', photoFrames(files));

/** Starts the camera again after a reload. */
export async function resumeCamera() {
  if (sessionStorage.getItem(cameraKey) !== null) await sendCamera(sessionStorage.getItem(cameraKey) ?? '');
}

export async function sendNextCamera() {
  const ids = (await navigator.mediaDevices.enumerateDevices()).filter((d) => d.kind === 'videoinput').map((d) => d.deviceId);
  if (ids.length < 2) throw new Error(text().oneCamera);
  await sendCamera(ids[(ids.indexOf(sessionStorage.getItem(cameraKey) ?? '') + 1) % ids.length]);
}

// A file cannot be taken up again after a reload.
addEventListener('beforeunload', (event) => running && running.kind !== 'camera' && event.preventDefault());
