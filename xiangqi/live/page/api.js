// The calls to the server.

import { sleep } from './dom.js';
import { settings, text } from './settings.js';

/** @import { Command, Evaluation, FEN, Game, Place, Position, Reading, Review, Session, View } from './types.js' */
/** @typedef {Record<string, string | number>} Parameters */

const token = new URLSearchParams(location.search).get('token');

/** A request that failed, with the server's code for the cause, or "offline". */
export class Refusal extends Error {
  /** @param {{code: string, reason: string}} answer */
  constructor({ code, reason }) {
    super(reason);
    this.code = code;
  }
}

/**
 * Returns the address of a route.
 * @param {string} route
 * @param {Parameters} parameters
 */
export function address(route, parameters = {}) {
  const all = Object.entries({ ...parameters, lang: settings.language, ...(token && { token }) });
  return `api/${route}?${new URLSearchParams(all.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * @param {string} route
 * @param {Parameters} [parameters]
 * @param {RequestInit} [init]
 */
export async function request(route, parameters, init) {
  const offline = { code: 'offline', reason: text().offline };
  const response = await fetch(address(route, parameters), init).catch((error) => {
    throw init?.signal?.aborted ? error : new Refusal(offline);
  });
  if (!response.ok) throw new Refusal(await response.json().catch(() => offline));
  return response;
}

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
const post = (route, body, signal) => request(route, {}, {
  method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body), signal,
});

/** @param {Response} response */
const json = (response) => response.json();

/** @type {() => Promise<Session>} */
export const session = () => request('session').then(json);
/** @type {(number: number) => Promise<Game>} */
export const game = (number) => request(`games/${number}`).then(json);
/** @type {(fen: FEN) => Promise<Position>} */
export const position = (fen) => request('position', { fen }).then(json);
/** @type {() => Promise<Place>} */
export const place = () => request('preview').then(json);
/** @type {() => Promise<Blob>} */
export const latestFrame = () => request('preview.jpg').then((response) => response.blob());
/** @type {(photo?: Blob) => Promise<Reading>} Without a photo it reads the latest frame. */
export const read = (photo) => request('read', photo ? {} : { camera: 1 }, { method: 'POST', body: photo }).then(json);
/** @type {(fen: FEN, signal: AbortSignal) => Promise<Evaluation>} */
export const evaluate = (fen, signal) => post('analysis', { fen }, signal).then(json);
/** @param {Command} c */
export const command = (c) => post('commands', c).then(json);
/** @param {number} level */
export const setLevel = (level) => post('level', { level });

/**
 * Yields the lines of an answer as they arrive.
 * @param {Response} response
 */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk; (chunk = await reader?.read())?.value;) {
    const parts = (rest + chunk?.value).split('\n');
    rest = parts.pop() ?? '';
    yield* parts;
  }
}

/**
 * @param {number} number the game's
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Review>}
 */
export async function review(number, onProgress, signal) {
  for await (const line of lines(await post('review', { game: number }, signal))) {
    const news = JSON.parse(line);
    if (news.reason) throw new Refusal(news);
    if (news.review) return news.review;
    onProgress(news.progress);
  }
  throw new Error(text().offline);
}

/** The server speaks every ten seconds, so a longer silence means a dead connection, as after a phone's sleep. */
const longestSilence = 25000;
let connection = new AbortController();

/** Makes {@link watch} connect again, as it must for another language. */
export const reconnect = () => connection.abort();

/**
 * Follows the table for ever. Each view is whole, so nothing is lost with a connection.
 * @param {(view: View) => void} onView
 * @param {(reason: string) => void} onLost
 * @param {() => boolean} wanted A browser has six connections to a server, so a page that nobody follows gives its up.
 */
export async function watch(onView, onLost, wanted) {
  document.addEventListener('visibilitychange', () => wanted() || reconnect());
  for (;;) {
    while (!wanted()) await sleep(250);
    const { signal } = connection = new AbortController();
    let watchdog = setTimeout(reconnect, longestSilence);
    let reason = text().offline;
    try {
      for await (const line of lines(await request('view', {}, { signal }))) {
        clearTimeout(watchdog);
        watchdog = setTimeout(reconnect, longestSilence);
        // As a task of its own, so that a fault in showing it is not taken for a lost connection.
        if (line.startsWith('data: ')) queueMicrotask(() => onView(JSON.parse(line.slice('data: '.length))));
      }
    } catch (error) {
      if (error instanceof Refusal) reason = error.message;
    }
    clearTimeout(watchdog);
    if (!signal.aborted) {
      onLost(reason);
      await sleep(1500);
    }
  }
}
