// The screen of all the games, to look at again or take home.

import * as api from './api.js';
import { app } from './app.js';
import { editDetails } from './dialogs.js';
import { attempt, element, html, rebuild, show, write } from './dom.js';
import { openGame } from './game.js';
import { settings, text } from './settings.js';

/** @import { Summary } from './types.js' */

/**
 * Fetches a file before it is saved, so that a refusal is shown, such as of a name that GBK cannot hold.
 * @type {(route: string, parameters: api.Parameters) => Promise<void>}
 */
async function download(route, parameters) {
  const response = await api.request(route, parameters);
  const [, name = ''] = /filename\*?=(?:utf-8'')?"?([^"]+)/.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
  const link = html('a', { href: URL.createObjectURL(await response.blob()), download: decodeURIComponent(name) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @type {(label: string, action: () => unknown, value: string, className?: string) => HTMLButtonElement} */
const actionButton = (label, action, value, className = '') => html('button', { value, className, onclick: () => attempt(action) }, label);

/** @param {number} [number] of one game; without it, all */
function downloadButtons(number) {
  const pgn = number ? `games/${number}.pgn` : 'games.pgn';
  /** @param {string} format one that holds a single game, so that all come as an archive */
  const single = (format) => (number ? download(`games/${number}.${format}`, {}) : download('games.zip', { format }));
  return [
    actionButton('PGN', () => download(pgn, {}), 'pgn', 'download'),
    actionButton(text().gbk, () => download(pgn, { encoding: 'gbk' }), 'gbk', 'download'),
    actionButton('XQF', () => single('xqf'), 'xqf', 'download'),
    actionButton(text().picture, () => single('png'), 'png', 'download'),
  ];
}

/** @param {Summary} game */
function card(game) {
  const t = text();
  const facts = [t.gameNumber(game.number), game.event, t.moveCount(Math.ceil(game.length / 2)), t.results[game.result]];
  return html('article', { className: 'card' },
    html('h2', {}, html('span', {}, html('span', { className: 'red' }, game.red || t.red), ' – ', game.black || t.black)),
    html('p', {}, facts.filter(Boolean).join(' · ')),
    html('div', { className: 'row' },
      actionButton(t.open, () => openGame(game.number), 'open', 'primary'),
      actionButton(t.details, () => editDetails(game), 'details', 'organiser')),
    html('div', { className: 'downloads' }, ...downloadButtons(game.number)));
}

export function drawGames() {
  const { games, output } = app.view, t = text();
  const where = output && app.session.organiser ? t.savedIn(output) : t.gameCount(games.length);
  write({ 'saved-in': games.length ? where : t.noGames });
  show({ 'all-downloads': games.length > 0 });
  rebuild(element('all-downloads'), [settings.language], downloadButtons);
  rebuild(element('game-list'), [games, settings.language], () => games.map(card).reverse());
}
