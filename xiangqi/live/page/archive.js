// The screen of all the games in the folder, and of those in a file from elsewhere.

import * as api from './api.js';
import { app, go, redraw } from './app.js';
import { editDetails } from './dialogs.js';
import { actionButton, element, html, input, onClick, onFiles, rebuild, show, toast, write } from './dom.js';
import { offerDownload } from './downloads.js';
import { Fetched } from './fetched.js';
import { gameLabel, gameTitle, scores, settings, text } from './settings.js';
import { openGame } from './shown.js';

/** @import { Listing, Summary } from './types.js' */

const pageSize = 50;
let limit = pageSize;
/** @type {Fetched<Listing>} */
const found = new Fetched();
/** @type {Listing | undefined} The latest, which stays while the next is awaited. */
let listing;
/** @type {{name: string, games: Summary[]} | undefined} */
let opened;

const search = () => `${input('search').value} ${input('search-date').value}`.trim();

/** @param {File} file */
export async function openFile(file) {
  const { games, skipped = '' } = await api.openFile(file), [only, second] = games;
  opened = { name: file.name, games };
  toast(skipped);
  if (only && !second) await openGame(only.id, 0);
  else go('games');
}

input('search').oninput = input('search-date').oninput = () => { limit = pageSize; redraw(); };
onFiles('record-file', ([file]) => openFile(file));
onClick({
  'open-file': () => input('record-file').click(),
  'use-record': () => input('record-file').click(),
  'close-file': () => { opened = undefined; redraw(); },
  'more-games': () => { limit += pageSize; redraw(); },
  'download-all': () => offerDownload(text().gameCount(listing?.total ?? 0), { search: search() }),
});

/** @type {(game: Summary, ...actions: HTMLElement[]) => HTMLElement} */
function row(game, ...actions) {
  const t = text(), facts = [gameLabel(game), game.event, t.moveCount(Math.ceil(game.length / 2))];
  const doubts = game.doubts && app.session.organiser ? [html('span', { className: 'doubts' }, t.toCheck(game.doubts))] : [];
  const summary = [
    html('b', {}, html('span', { className: 'red' }, game.red || t.red), ' – ', game.black || t.black),
    html('span', { className: 'score' }, game.result === '*' ? '' : scores[game.result]),
    html('small', {}, facts.filter(Boolean).join(' · '), ...doubts),
  ];
  const restorable = actions.some((action) => action.matches('[value=restore]'));
  return html('article', {},
    restorable ? html('div', { className: 'summary' }, ...summary) : actionButton({ value: 'open', className: 'summary' }, () => openGame(game.id), ...summary),
    html('div', { className: 'row' }, ...actions));
}

/** @param {Summary} game */
const downloadButton = (game) => actionButton({ value: 'download' }, () => offerDownload(gameTitle(game), { id: game.id }), text().download);

/** @param {string} date */
function dayName(date) {
  const day = new Date(`${date}T12:00`);
  return Number.isNaN(day.getTime()) ? date || text().noDate : day.toLocaleDateString(text().tag, { dateStyle: 'full' });
}

/** @param {Summary[]} games */
const days = (games) => [...new Set(games.map((game) => game.date))].map((date) => html('div', { className: 'card day' },
  html('h2', {}, dayName(date)),
  ...games.filter((game) => game.date === date).map((game) => row(game,
    actionButton({ value: 'details', className: 'organiser' }, () => editDetails(game), text().details), downloadButton(game)))));

/** @param {Summary} game */
const deletedRow = (game) => row(game, actionButton({ value: 'restore' }, () => api.command(app.board, { command: 'revert' }, game), text().restore));

export function drawArchive() {
  listing = found.get([search(), limit], app.archiveVersion, () => api.listing(search(), limit)) ?? listing;
  const { games = [], total = 0, deleted = [], folder } = listing ?? {}, t = text();
  const none = search() ? t.noMatch : t.noGames;
  write({
    'game-count': found.error?.message ?? (total ? t.gameCount(total) : listing ? none : ''),
    'saved-in': folder ? t.savedIn(folder) : '', 'opened-name': opened?.name ?? '',
  });
  show({ 'download-all': total, 'more-games': total > games.length, deleted: deleted.length, opened, 'saved-in': folder });
  rebuild(element('game-list'), [games, settings.language], () => days(games));
  rebuild(element('deleted-list'), [deleted, settings.language], () => deleted.map(deletedRow));
  rebuild(element('opened-list'), [opened, settings.language], () => (opened?.games ?? []).map((game) => row(game, downloadButton(game))));
}
