// What a person has chosen on this device, and the words and the notation that follow from it.

import { Stored } from './store.js';
import { english } from './text_en.js';
import { chinese } from './text_zh.js';

/** @import { Ply, Result, Summary } from './types.js' */
/** @typedef {{language: 'en' | 'zh', wxf?: boolean, speak: boolean, flipped: boolean}} Settings */

/** @type {Stored<Partial<Settings>>} */
const chosen = new Stored('settings.1');

/** @type {Settings} */
export const settings = {
  language: navigator.language.startsWith('zh') ? 'zh' : 'en', speak: false, flipped: false, ...chosen.value,
};

// A screen in a hall has no switch, so its address may give the language.
const asked = new URLSearchParams(location.search).get('lang');
if (asked === 'zh' || asked === 'en') settings.language = asked;

/** @param {Partial<Settings>} change */
export function choose(change) {
  Object.assign(settings, change);
  chosen.value = { ...chosen.value, ...change };
}

/** Returns the words of the chosen language. */
export const text = () => (settings.language === 'zh' ? chinese : english);

/** Unless the person has chosen, the notation goes with the language. */
export const usesWXF = () => settings.wxf ?? settings.language === 'en';

/** @param {Ply} ply */
export function written(ply) {
  if (!ply.move) return text().newPosition;
  if (ply.wxf === ply.move) return text().illegalMove; // no notation has words for it
  return usesWXF() ? ply.wxf : ply.chinese;
}

/** @param {Ply} ply */
export const numbered = (ply) => (ply.move ? `${ply.number}${ply.side === 'red' ? '.' : '…'} ${written(ply)}` : written(ply));

/** @param {Ply} ply an illegal move */
export const fault = (ply) => text().fault(written(ply), ply.illegal ?? '');

/** @type {Record<Result, string>} */
export const scores = { '*': '–', '1-0': '1 – 0', '0-1': '0 – 1', '1/2-1/2': '½ – ½' };

/** @param {Summary} game */
export const gameLabel = (game) => [game.board && text().boardNumber(game.board), game.number && text().gameNumber(game.number)].filter(Boolean).join(' · ');

/** @param {Summary} game Names it so that it cannot be taken for another. */
export function gameTitle(game) {
  const t = text(), players = (game.red || game.black) && `${game.red || t.red} – ${game.black || t.black}`;
  return [gameLabel(game), players, game.length && t.moveCount(Math.ceil(game.length / 2))].filter(Boolean).join(' · ');
}

/** Puts the document's fixed words into the chosen language. */
export function translateDocument() {
  const words = new Map(Object.entries(text()));
  document.documentElement.lang = text().tag;
  for (const node of document.querySelectorAll('[data-text]')) {
    node.textContent = String(words.get(node.getAttribute('data-text') ?? ''));
  }
  for (const node of document.querySelectorAll('[data-label]')) {
    const label = String(words.get(node.getAttribute('data-label') ?? ''));
    node.setAttribute('aria-label', label);
    if (node instanceof HTMLInputElement) node.placeholder = label;
  }
}
