// The one stream of news that serves a page, however many boards it shows.

import { Refusal, requestLines } from './api.js';
import { sleep } from './dom.js';

/** @import { Parameters } from './api.js' */
/** @import { News, Tile } from './types.js' */

/** The server speaks every ten seconds, so a longer silence means a dead connection, as after a phone's sleep. */
const silentSeconds = 25;
const retryMilliseconds = 1000;
let connection = new AbortController();

/** Makes {@link watch} connect again, as it must for another language or board. */
export const reconnect = () => connection.abort();
addEventListener('online', reconnect);
addEventListener('offline', reconnect); // which fails at once, and so says what is wrong

/**
 * Follows the server for ever. A connection begins with all there is, so nothing is lost with one.
 * @param {() => Parameters | undefined} wanted A browser has six connections to a server, so a page that nobody follows gives its up.
 * @param {(news: News) => void} onNews
 * @param {(refusal?: Refusal) => void} onLost
 */
export async function watch(wanted, onNews, onLost) {
  document.addEventListener('visibilitychange', () => wanted() || reconnect());
  for (;;) {
    let parameters;
    while (!(parameters = wanted())) await sleep(250);
    const { signal } = connection = new AbortController();
    const refusal = await requestLines('view', parameters, { signal, seconds: silentSeconds }, (line) => {
      // As a task of its own, so that a fault in showing it is not taken for a lost connection.
      if (line.startsWith('data: ')) queueMicrotask(() => onNews(JSON.parse(line.slice('data: '.length))));
    }).catch((error) => (error instanceof Refusal ? error : undefined));
    if (!signal.aborted) {
      onLost(refusal || undefined);
      await sleep(retryMilliseconds);
    }
  }
}

/**
 * Returns the tiles with their news, in the order of the boards.
 * @type {(tiles: Tile[], news: News) => Tile[]}
 */
export function withNews(tiles, { whole, tiles: changed = [] }) {
  const same = whole ? [] : tiles.filter(({ board }) => !changed.some((tile) => tile.board === board));
  return [...same, ...changed].sort((a, b) => a.board - b.board);
}

/**
 * Follows all the boards for ever. The pages of one browser that do so share one connection, whose
 * holder tells the others, since a streaming program may show more overlays than it has connections.
 * @param {(tiles: Tile[], connected: boolean) => void} onTiles
 */
export async function watchTiles(onTiles) {
  const name = `crescent.tiles ${new URL('.', location.href).pathname}`, others = new BroadcastChannel(name);
  /** @type {{tiles: Tile[], connected: boolean}} */
  let known = { tiles: [], connected: false };
  /** @param {typeof known} state */
  const learn = (state) => onTiles((known = state).tiles, state.connected);
  others.onmessage = ({ data }) => data && learn(data);
  others.postMessage(null); // asks the holder

  const hold = () => {
    /** @param {typeof known} state */
    const tell = (state) => { others.postMessage(state); learn(state); };
    others.onmessage = () => others.postMessage(known);
    return watch(() => ({}), (news) => tell({ tiles: withNews(known.tiles, news), connected: true }), () => tell({ ...known, connected: false }));
  };
  await (navigator.locks ? navigator.locks.request(name, hold) : hold()); // plain HTTP from another computer has no locks
}
