// The screen of all the boards, from which one is chosen.

import * as api from './api.js';
import { app, goToBoard } from './app.js';
import { element, onClick } from './dom.js';
import { discard } from './mend.js';
import { text } from './settings.js';
import { follow } from './shown.js';
import { drawTiles } from './tile.js';

/** @param {number} board */
function choose(board) {
  discard();
  follow();
  goToBoard(board);
}

onClick({
  async 'add-board'() {
    let board = 1;
    while (app.tiles.some((tile) => tile.board === board)) board++;
    await api.openBoard(board);
    choose(board);
  },
});

export function drawBoards() {
  const t = text();
  drawTiles(element('tiles'), app.tiles).forEach((root, i) => {
    const { board = 1, doubts, source } = app.tiles[i] ?? {};
    const warning = source === 'stalled' ? t.noPictures : doubts ? t.toCheck(doubts) : '';
    Object.assign(root, { tabIndex: 0, onclick: () => choose(board) });
    root.onkeydown = ({ key }) => { if (key === 'Enter') choose(board); };
    root.setAttribute('role', 'link');
    root.setAttribute('aria-current', String(board === app.board));
    root.dataset.warning = app.session.organiser ? warning : '';
  });
}
