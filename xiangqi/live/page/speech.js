// Speaks the moves with the device's own voices.

import { choose, settings, text } from './settings.js';

/** @import { View } from './types.js' */

/** @param {string} words */
function say(words) {
  const utterance = new SpeechSynthesisUtterance(words);
  utterance.lang = text().tag;
  // A voice on the device, where there is one, needs no network.
  const local = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith(settings.language));
  utterance.voice = local.find((voice) => voice.lang.replace('_', '-') === utterance.lang) ?? local[0] ?? null;
  speechSynthesis.speak(utterance);
}

/** Phones allow speech only once some has followed a tap, so turning it on says so aloud. */
export function toggleSpeech() {
  choose({ speak: !settings.speak });
  speechSynthesis.cancel();
  if (settings.speak) say(text().speaking);
}

/** @param {View} view */
const committed = ({ game }) => game.plies.filter((ply) => ply.move && !ply.pending);

/**
 * Speaks what is new in a view.
 * @type {(before: View, after: View) => void}
 */
export function announce(before, after) {
  if (!settings.speak || before.board !== after.board) return;
  const t = text(), known = before.game.number === after.game.number ? committed(before) : [];
  const fresh = committed(after).filter((ply, i) => ply.fen !== known[i]?.fen && ply.fen !== before.reply?.fen);
  // A video comes faster than speech, and after a phone's sleep only the latest moves matter.
  if (fresh.length && speechSynthesis.pending) speechSynthesis.cancel();
  for (const ply of fresh.slice(-2)) say(t.spoken(ply));
  if (after.reply && after.reply.fen !== before.reply?.fen) say(t.reply(t.spoken(after.reply)));
  if (after.game.result !== '*' && after.game.result !== before.game.result) say(t.results[after.game.result]);
}
