// A person's changes to a game, and the way back from them.

import * as api from './api.js';
import { app, go } from './app.js';
import { askFirst } from './dialogs.js';
import { ask, element, mark, onClick, toast, write } from './dom.js';
import { startFEN } from './fen.js';
import { editPosition } from './position.js';
import { gameTitle, numbered, text } from './settings.js';
import { follow, openGame, place } from './shown.js';

/** @import { Command, Summary } from './types.js' */

/**
 * Changes a game, and shows it after so many of its moves, or else at its end.
 * Meanwhile the screen takes no taps, so a double tap is one change.
 * @type {(game: Summary, change: Command | (() => Promise<void>), count?: number) => Promise<void>}
 */
export async function edit(game, change, count) {
  const screen = element('game-screen');
  if (screen.classList.contains('busy')) return;
  screen.classList.add('busy');
  try {
    await (typeof change === 'function' ? change() : api.command(app.board, change, game));
    if (game.id) await openGame(game.id, count);
  } finally {
    screen.classList.remove('busy');
  }
}

/** @param {'revert' | 'redo'} command */
async function travel(command) {
  const { game, step, cursor } = place();
  await edit(game, { command }, cursor && step.count);
  toast(command === 'revert' ? text().undone : text().redone);
}

/** Offers what is done to a game less often. */
async function more() {
  const { game, tree, step, current } = place(), t = text(), title = gameTitle(game);
  const next = tree.main.includes(step) && step.count > 0 && step.next?.ply;
  write({ 'more-game': title, 'split-game': next ? t.splitBefore(numbered(next)) : t.split });
  mark('disabled', {
    'edit-position': !current, 'split-game': !next || !next.ply, 'join-game': !game.previous, 'delete-game': !game.id,
  });
  const choice = await ask('more-dialog');
  if (choice === 'position') editPosition(tree.end.fen);
  if (choice === 'split' && next) {
    await edit(game, { command: 'split', ply: next.ply });
    toast(t.wasSplit);
  }
  const { previous } = game;
  if (choice === 'join' && previous) {
    const joined = await askFirst(t.join, title, t.joinHint(gameTitle(previous)), () => (current ? api.command(app.board, { command: 'join' }, game) : api.join(game.id)));
    if (joined) await openGame(previous.id);
  }
  if (choice === 'delete' && await askFirst(t.delete, title, t.deleteHint, () => api.command(app.board, { command: 'delete' }, game))) {
    follow();
    go('games');
  }
}

onClick({
  undo: () => travel('revert'),
  redo: () => travel('redo'),
  'take-back': () => edit(app.view.game, { command: 'undo' }),
  more,
  keep: async () => openGame((await api.keep(place().game.id)).id),
  async 'new-game'() {
    const t = text(), { board, view: { game, source } } = app, onScreen = source.state === 'none' || source.state === 'ended';
    const begin = async () => {
      await api.command(board, { command: 'new' });
      if (onScreen) await api.command(board, { command: 'position', fen: startFEN });
    };
    if (await askFirst(t.newGame, gameTitle(game), onScreen ? t.newGameOnScreenHint : t.newGameHint, begin)) follow();
  },
});
