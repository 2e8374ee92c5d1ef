// The calls to the server. None waits for ever.

import { settings, text } from './settings.js';

/** @import { Command, Corners, Evaluation, FEN, Game, Listing, Move, Place, Ply, Position, Proposal, Reading, Review, Session, Summary } from './types.js' */
/** @typedef {Record<string, string | number>} Parameters */
/** @typedef {RequestInit & {seconds?: number}} Init seconds is the longest wait for the answer, or for each line of one */

const token = new URLSearchParams(location.search).get('token');

/** A little over the server's limit on a frame's upload. */
const usualSeconds = 12;
/** Over the server's limits on a photo's upload and on a search. */
const longSeconds = 70;

/** A request that failed, with the server's code for the cause, or "offline". */
export class Refusal extends Error {
  /** @param {{code: string, reason: string}} answer */
  constructor({ code, reason }) {
    super(code === 'bad_picture' ? text().badPhoto : reason); // the server's advice is for a command line
    this.code = code;
  }
}

/** @type {(error: unknown, ...codes: string[]) => boolean} */
export const isRefusal = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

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
 * Makes a request and reads its answer, which may put off the timeout by calling alive.
 * @template T
 * @param {string} route
 * @param {Parameters} parameters
 * @param {Init} init
 * @param {(response: Response, alive: () => void) => Promise<T>} consume
 */
export async function request(route, parameters, { seconds = usualSeconds, signal, ...init }, consume) {
  const stop = new AbortController(), abort = () => stop.abort();
  let timer = 0;
  const alive = () => {
    clearTimeout(timer);
    timer = setTimeout(abort, 1000 * seconds);
  };
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);
  alive();
  try {
    const response = await fetch(address(route, parameters), { ...init, signal: stop.signal });
    if (!response.ok) throw new Refusal(await response.json());
    return await consume(response, alive);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Refusal ? error : new Refusal({ code: 'offline', reason: text().offline });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/**
 * Gives onLine each line of an answer as it arrives.
 * @type {(route: string, parameters: Parameters, init: Init, onLine: (line: string) => void) => Promise<void>}
 */
export const requestLines = (route, parameters, init, onLine) => request(route, parameters, init, async ({ body }, alive) => {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk; (chunk = await reader?.read())?.value;) {
    alive();
    const lines = (rest + chunk?.value).split('\n');
    rest = lines.pop() ?? '';
    lines.forEach((line) => onLine(line));
  }
});

/** @param {Response} response */
const json = async (response) => (response.status === 204 ? undefined : response.json());
/** @param {Response} response */
const blob = (response) => response.blob();

/** @param {string} route */
const get = (route, /** @type {Parameters} */ parameters = {}) => request(route, parameters, {}, json);
/** @param {string} route */
const post = (route, /** @type {Parameters} */ parameters, /** @type {object} */ body, /** @type {Init} */ init = {}) =>
  request(route, parameters, { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body), ...init }, json);

/** @type {() => Promise<Session>} */
export const session = () => get('session');
/** @type {(all: boolean) => Promise<void>} */
export const shareAll = (all) => post('audience', {}, { all });
/** @type {(board: number) => Promise<void>} */
export const openBoard = (board) => post('boards', { board }, {});

/** @type {(search: string, limit: number) => Promise<Listing>} */
export const listing = (search, limit) => get('archive', { search, limit });
/** @type {(id: string) => Promise<Game>} */
export const game = (id) => get('archive/game', { id });
/** @type {(file: File) => Promise<Listing & {skipped?: string}>} */
export const openFile = (file) => post('archive/open', { name: file.name }, file, { seconds: longSeconds });
/** @type {(id: string) => Promise<Game>} */
export const keep = (id) => post('archive/game', { id }, {});
/** @type {(id: string, at: number, fen: FEN, moves: Move[]) => Promise<Proposal[]>} The position is the one after so many steps. */
export const proposals = (id, at, fen, moves) => post('archive/proposals', { id }, { at, fen, moves });
/** @type {(id: string, fen: FEN, proposal: Proposal) => Promise<void>} */
export const mend = (id, fen, { at, count, moves, lost }) => post('archive/mend', { id }, { fen, at, count, moves, lost });
/** @type {(id: string) => Promise<void>} To the game before it. */
export const join = (id) => post('archive/join', { id }, {});
/** @type {(id: string, ply: number, when: 'before' | 'after') => Promise<Blob>} */
export const evidence = (id, ply, when) => request('archive/picture', { id, ply, when }, {}, blob);

/** @type {(board: number, c: Command, of?: Summary) => Promise<void>} Without a game, the one in progress is meant. */
export const command = (board, c, of) => post('commands', { board }, { ...c, ...(of?.id ? { game_id: of.id } : { game: of?.number }) }, { seconds: longSeconds });

/** @type {(fen: FEN) => Promise<Position>} */
export const position = (fen) => get('position', { fen });
/** @type {(fen: FEN, move: Move) => Promise<Ply>} */
export const tryMove = (fen, move) => get('move', { fen, move });

/** @type {(board: number, picture: Blob, parameters: Parameters, signal: AbortSignal) => Promise<{boards?: number}>} */
export const sendFrame = (board, picture, parameters, signal) => post('frames', { board, ...parameters }, picture, { signal });
/** @type {(board: number, sender: string) => Promise<void>} */
export const endFrames = (board, sender) => request('frames', { board, sender }, { method: 'DELETE' }, json);
/** @type {(board: number, how: {corners?: Corners, casual?: boolean, all?: boolean}) => Promise<void>} */
export const aim = (board, how) => post('aim', { board }, how);
/** @type {(board: number) => Promise<Place>} */
export const place = (board) => get('preview', { board });
/** @type {(board: number) => Promise<Blob>} */
export const latestFrame = (board) => request('preview.jpg', { board }, {}, blob);

/** @type {(photo: Blob, corners: Corners | undefined, signal: AbortSignal) => Promise<Reading[]>} One for each board. */
export const readPhoto = (photo, corners, signal) => post('read', corners ? { corners: corners.join() } : {}, photo, { signal, seconds: longSeconds });
/** @type {(board: number, signal: AbortSignal) => Promise<Reading[]>} */
export const readCamera = (board, signal) => post('read', { board, camera: 1 }, {}, { signal, seconds: longSeconds });
/** @type {(fen: FEN, signal: AbortSignal) => Promise<Evaluation>} */
export const evaluate = (fen, signal) => post('analysis', {}, { fen }, { signal, seconds: longSeconds });

/** @type {(id: string, onProgress: (share: number) => void, signal: AbortSignal) => Promise<Review>} */
export async function review(id, onProgress, signal) {
  /** @type {Review | undefined} */
  let result;
  await requestLines('review', { id }, { method: 'POST', signal, seconds: longSeconds }, (line) => {
    const news = JSON.parse(line);
    if (news.reason) throw new Refusal(news);
    result = news.review;
    onProgress(news.progress);
  });
  if (!result) throw new Error(text().offline);
  return result;
}
