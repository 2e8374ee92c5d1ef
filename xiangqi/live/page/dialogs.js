// The questions that the page asks before it gives a command.

import * as api from './api.js';
import { app } from './app.js';
import { ask, element, input, show, write } from './dom.js';
import { choose, text } from './settings.js';

/** @import { Summary } from './types.js' */

/** @type {(dialog: string, name: string) => RadioNodeList} */
const radios = (dialog, name) => /** @type {RadioNodeList} */ (element(dialog).querySelector('form')?.elements.namedItem(name));

/**
 * Asks for a game's names and result.
 * @param {Summary} game
 */
export async function editDetails(game) {
  const tags = [
    { name: 'Red', field: input('red-input'), was: game.red },
    { name: 'Black', field: input('black-input'), was: game.black },
    { name: 'Event', field: input('event-input'), was: game.event },
  ];
  const result = radios('details-dialog', 'result');
  for (const { field, was } of tags) field.value = was;
  result.value = game.result;
  if (await ask('details-dialog') !== 'save') return;

  for (const { name, field, was } of tags) {
    if (field.value !== was) await api.command({ command: 'tag', game: game.number, name, value: field.value.trim() || '?' });
  }
  if (result.value !== game.result) await api.command({ command: 'result', game: game.number, result: result.value });
}

export async function playComputer() {
  const { engine, level } = app.view;
  const side = radios('computer-dialog', 'engine'), slider = input('level');
  const showLevel = () => write({ 'level-text': text().level(slider.valueAsNumber) });
  side.value = engine ?? 'black';
  slider.valueAsNumber = level ?? 1;
  slider.oninput = showLevel;
  showLevel();
  show({ 'level-field': Boolean(level), 'stop-computer': Boolean(engine) });

  const answer = await ask('computer-dialog');
  if (answer === 'off') await api.command({ command: 'engine', side: 'off' });
  if (answer !== 'play') return;
  if (level) await api.setLevel(slider.valueAsNumber);
  choose({ flipped: side.value === 'red' });
  await api.command({ command: 'engine', side: side.value });
}

export async function startNewGame() {
  if (await ask('new-dialog') === 'new') await api.command({ command: 'new' });
}
