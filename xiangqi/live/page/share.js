// The screen of the addresses by which others see the boards.

import * as api from './api.js';
import { app, redraw } from './app.js';
import { attempt, element, find, html, input, rebuild, show, write } from './dom.js';
import { settings, text } from './settings.js';

/**
 * Returns the address of a page that only watches.
 * @type {(base: string, page: string, board?: number) => string}
 */
function watchingURL(base, page, board) {
  const url = new URL(page, base), { watchToken } = app.session;
  if (board) url.searchParams.set('board', String(board));
  if (watchToken) url.searchParams.set('token', watchToken);
  return url.href;
}

/** @param {string} url */
const link = (url) => html('a', { className: 'address', href: url, target: '_blank', rel: 'noreferrer' }, url);

/** @type {(id: string, ...urls: string[]) => void} */
const showLinks = (id, ...urls) => rebuild(element(id), urls, () => urls.map(link));

for (const all of [false, true]) {
  input(all ? 'share-all' : 'share-today').onchange = () => attempt(() => api.shareAll(all).then(() => { app.session.shareAll = all; }).finally(redraw));
}
// A restart goes back to today's games, so what is shown must be asked for anew.
addEventListener('hashchange', () => location.hash === '#share' && attempt(async () => { app.session = await api.session(); redraw(); }));

export function drawShare() {
  const { publicURL, localURL = location.href, shareAll } = app.session, t = text(), boards = app.tiles.map((tile) => tile.board);
  // A streaming program cannot dismiss the warning of a home-made certificate, so its addresses are this computer's.
  rebuild(element('overlay-links'), [boards, localURL, settings.language], () => boards.map((board) =>
    html('div', { className: 'field' }, html('span', {}, t.boardNumber(board)), link(watchingURL(localURL, 'overlay', board)))));
  showLinks('room-link', ...[localURL, ...publicURL ? [publicURL] : []].map((base) => watchingURL(base, `room?lang=${settings.language}`)));
  show({ spectators: publicURL, phone: publicURL, 'no-lan': !publicURL });
  if (!publicURL) return;

  showLinks('spectator-link', watchingURL(publicURL, ''));
  input(shareAll ? 'share-all' : 'share-today').checked = true;
  write({ audience: shareAll ? t.spectatorsSeeAll : t.spectatorsSeeToday });
  find('spectator-qr', HTMLImageElement).src ||= api.address('qr.png');
  rebuild(element('phone-codes'), [boards, settings.language], () => boards.map((board) => html('figure', {},
    html('img', { className: 'qr', alt: t.phone, src: api.address('qr.png', { organiser: 1, board }) }), html('figcaption', {}, t.boardNumber(board)))));
}
