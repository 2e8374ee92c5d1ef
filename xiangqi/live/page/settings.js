// What a person has chosen on this device, and the words and the notation that follow from it.

import { english } from './text_en.js';
import { chinese } from './text_zh.js';

/** @import { Ply } from './types.js' */
/** @typedef {{language: 'en' | 'zh', wxf?: boolean, speak: boolean, flipped: boolean}} Settings */

const key = 'crescent.settings.1';

/** @returns {Partial<Settings>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(key) ?? '{}');
  } catch {
    return {}; // the browser keeps nothing for this site
  }
}

/** @type {Settings} */
export const settings = {
  language: navigator.language.startsWith('zh') ? 'zh' : 'en', speak: false, flipped: false, ...stored(),
};

/** @param {Partial<Settings>} change */
export function choose(change) {
  Object.assign(settings, change);
  try {
    localStorage.setItem(key, JSON.stringify({ ...stored(), ...change }));
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** Returns the words of the chosen language. */
export const text = () => (settings.language === 'zh' ? chinese : english);

/** Unless the person has chosen, the notation goes with the language. */
export const usesWXF = () => settings.wxf ?? settings.language === 'en';

/** @param {Ply} ply */
export function written(ply) {
  if (!ply.move) return text().newPosition;
  return usesWXF() ? ply.wxf : ply.chinese;
}

/** @param {Ply} ply */
export const numbered = (ply) => (ply.move ? `${ply.number}${ply.side === 'red' ? '.' : '…'} ${written(ply)}` : written(ply));

/** Puts the document's fixed words into the chosen language. */
export function translateDocument() {
  const words = new Map(Object.entries(text()));
  document.documentElement.lang = text().tag;
  for (const node of document.querySelectorAll('[data-text]')) {
    node.textContent = String(words.get(node.getAttribute('data-text') ?? ''));
  }
  for (const node of document.querySelectorAll('[data-label]')) {
    node.ariaLabel = String(words.get(node.getAttribute('data-label') ?? ''));
  }
}
