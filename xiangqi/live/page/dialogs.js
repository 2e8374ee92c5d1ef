// The questions that the page asks before it gives a command. Each names its game.

import * as api from './api.js';
import { app } from './app.js';
import { ask, element, input, show, write } from './dom.js';
import { choose, gameTitle, text } from './settings.js';

/** @import { Summary } from './types.js' */

/** @type {(dialog: string, name: string) => RadioNodeList} */
const radios = (dialog, name) => /** @type {RadioNodeList} */ (element(dialog).querySelector('form')?.elements.namedItem(name));

/**
 * Asks before an action, and reports whether it was done.
 * @type {(verb: string, subject: string, hint: string, action: () => Promise<unknown>) => Promise<boolean>}
 */
export async function askFirst(verb, subject, hint, action) {
  write({ 'question-title': verb, 'question-yes': verb, 'question-game': subject, 'question-hint': hint });
  return await ask('question-dialog', action) === 'yes';
}

/** @typedef {{Red: string, Black: string, Event: string, result: string}} Details */
const tagFields = /** @type {const} */ ([['Red', 'red-input'], ['Black', 'black-input'], ['Event', 'event-input']]);

/** @type {Map<string, Partial<Details>>} What was typed for a game and not saved, should its dialog be closed by a slip. */
const typed = new Map();

/** @type {(game: Summary) => Details} */
const detailsOf = ({ red, black, event, result }) => ({ Red: red, Black: black, Event: event, result });

/**
 * Asks for a game's names and result. Once the pieces are set up again, the game that was just played is on offer too.
 * @type {(shown: Summary, previous?: Summary) => Promise<void>}
 */
export async function editDetails(shown, previous) {
  const result = radios('details-dialog', 'result'), which = radios('details-dialog', 'which'), { board } = app;
  const other = shown.length ? undefined : previous;
  let game = other?.result === '*' ? other : shown;
  const key = (of = game) => of.id || `${board} ${of.number}`;
  const fill = () => {
    const details = { ...detailsOf(game), ...typed.get(key()) };
    for (const [tag, id] of tagFields) input(id).value = details[tag];
    result.value = details.result;
    write({ 'details-game': gameTitle(game) });
    show({ 'details-result': game.length });
  };
  const note = () => {
    const was = detailsOf(game), now = { ...was, result: result.value };
    for (const [tag, id] of tagFields) now[tag] = input(id).value;
    typed.set(key(), Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== was[/** @type {keyof Details} */ (name)])));
  };
  element('details-dialog').oninput = ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.name === 'which')) return note();
    game = which.value === 'previous' && other ? other : shown;
    return fill();
  };
  which.value = game === shown ? 'shown' : 'previous';
  show({ 'details-which': other });
  fill();

  await ask('details-dialog', async (answer) => {
    for (const each of other ? [other, shown] : [shown]) {
      const { result: outcome, ...tags } = (answer === 'save' && typed.get(key(each))) || {};
      for (const [name, value] of Object.entries(tags)) await api.command(board, { command: 'tag', name, value: value.trim() || '?' }, each);
      if (outcome) await api.command(board, { command: 'result', result: outcome }, each);
      typed.delete(key(each));
    }
  });
}

export async function playComputer() {
  const { engine, level, game, source } = app.view, { board } = app, t = text();
  const side = radios('computer-dialog', 'engine'), slider = input('level');
  const showLevel = () => write({ 'level-text': t.level(slider.valueAsNumber) });
  side.value = engine ?? 'black';
  slider.valueAsNumber = level ?? 1;
  slider.oninput = showLevel;
  showLevel();
  write({ 'computer-game': gameTitle(game), 'computer-hint': source.state === 'running' ? t.playComputerHint : t.playOnScreenHint });
  show({ 'level-field': level, 'stop-computer': engine });

  await ask('computer-dialog', async (answer) => {
    if (answer === 'off') return api.command(board, { command: 'engine', side: 'off' });
    choose({ flipped: side.value === 'red' });
    return api.command(board, { command: 'engine', side: side.value, level: level && slider.valueAsNumber });
  });
}
