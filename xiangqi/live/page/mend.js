// Mends a game by moves that are played on the screen, with a preview of what would change.

import * as api from './api.js';
import { redraw } from './app.js';
import { actionButton, element, html, mark, onClick, rebuild, show, write } from './dom.js';
import { edit } from './edits.js';
import { numbered, settings, text, usesWXF } from './settings.js';
import { treeOf } from './tree.js';

/** @import { Step } from './tree.js' */
/** @import { Game, Ply, Proposal } from './types.js' */

/**
 * @typedef {object} Draft
 * @property {Game} game
 * @property {Step} from where the moves begin
 * @property {Ply[]} played
 * @property {Proposal[]} proposals the likeliest first
 * @property {Proposal} chosen
 */

/** @type {Draft | undefined} */
let draft;

/**
 * Returns the draft that belongs to a game, unless the moves up to it have changed.
 * @param {Game} game
 */
export function draftOf(game) {
  if (draft && (draft.game.id !== game.id || !treeOf(game).byKey.has(draft.from.key))) draft = undefined;
  return draft;
}

export function discard() {
  draft = undefined;
  redraw();
}

/**
 * Shows how moves that follow a step could go into the game. With none, the next move is to be removed.
 * @type {(game: Game, from: Step, played: Ply[]) => Promise<Proposal | undefined>}
 */
export async function propose(game, from, played) {
  const at = from.ply ? from.line.indexOf(from.ply) + 1 : 0;
  const proposals = await api.proposals(game.id, at, from.fen, played.flatMap((ply) => ply.move ?? []));
  const [chosen] = proposals;
  draft = chosen && { game, from, played, proposals, chosen };
  redraw();
  return chosen;
}

/** Makes the change. If the game has gone on so that the preview no longer tells all of it, that is shown anew. */
export async function apply() {
  if (!draft) return;
  const { game, from, played, chosen } = draft;
  try {
    await edit(game, () => api.mend(game.id, from.fen, chosen), from.count + played.length);
    discard();
  } catch (error) {
    if (api.isRefusal(error, 'changed')) await propose(game, from, played);
    throw error;
  }
}

onClick({
  'apply-mend': apply,
  'cancel-mend': discard,
  'shorten-mend': () => (draft && draft.played.length > 1 ? propose(draft.game, draft.from, draft.played.slice(0, -1)) : discard()),
});

/** @type {(tag: 'del' | 'ins', plies: Ply[]) => HTMLElement[]} */
const changed = (tag, plies) => (plies.length ? [html(tag, {}, ...plies.map((ply) => html('span', {}, numbered(ply))))] : []);

/** @param {Draft} shown */
export function drawMend(shown) {
  const { proposals, chosen, played } = shown, t = text();
  rebuild(element('mend-ways'), [proposals, proposals.indexOf(chosen), settings.language], () => proposals.map((proposal) => {
    const choice = actionButton({ value: proposal.kind }, () => { shown.chosen = proposal; redraw(); }, t.ways[proposal.kind](proposal.count));
    choice.setAttribute('aria-pressed', String(proposal === chosen));
    return choice;
  }));
  rebuild(element('mend-change'), [chosen.removed, chosen.added, usesWXF()], () => [...changed('del', chosen.removed), ...changed('ins', chosen.added)]);
  write({ 'mend-effect': chosen.lost ? t.movesSetAside(chosen.lost) : chosen.kept ? t.movesStay(chosen.kept) : '' });
  element('mend-effect').dataset.tone = chosen.lost ? 'warning' : 'good';
  show({ 'mend-ways': proposals.length > 1 });
  mark('disabled', { 'shorten-mend': !played.length });
}
