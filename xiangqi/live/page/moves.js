// The list of a game's moves, with their variations.

import { classes, html, rebuild } from './dom.js';
import { numbered, settings, text, usesWXF, written } from './settings.js';

/** @import { Step, Tree } from './tree.js' */

/** @type {(step: Step, label: string, onChoice: (step: Step) => void) => HTMLButtonElement} */
function moveButton(step, label, onChoice) {
  const { side = 'red', move, doubtful, pending, illegal, comment } = step.ply ?? {};
  const suspect = doubtful || Boolean(illegal);
  return html('button', {
    className: classes({ move: true, [side]: Boolean(move), setup: !move, doubtful: suspect, pending }),
    title: comment ?? '', value: step.key, onclick: () => onChoice(step),
  }, label, ...(suspect ? [html('span', { className: 'badge', ariaLabel: text().doubtful }, '?')] : []));
}

/** @type {(line: Step[], onChoice: (step: Step) => void) => HTMLElement} */
function variation(line, onChoice) {
  return html('div', { className: 'variation' }, ...line.flatMap((step, i) => [
    ...(step.ply ? [moveButton(step, i === 0 || step.ply.side === 'red' ? numbered(step.ply) : written(step.ply), onChoice)] : []),
    ...step.variations.map((inner) => variation(inner, onChoice)),
  ]));
}

/**
 * Returns the cells of a grid with a column each for the number, Red and Black.
 * @type {(tree: Tree, onChoice: (step: Step) => void, empty: string) => HTMLElement[]}
 */
function cells({ main }, onChoice, empty) {
  if (!main.length) return [html('p', { className: 'empty' }, empty)];
  return main.flatMap((step) => {
    const { ply, previous } = step;
    if (!ply) return [];
    const besideRed = ply.side === 'black' && previous?.ply?.move && previous.ply.side === 'red' && !previous.variations.length;
    return [
      ...(ply.move && !besideRed ? [html('span', { className: 'number' }, String(ply.number))] : []),
      moveButton(step, written(ply), onChoice),
      ...step.variations.map((line) => variation(line, onChoice)),
    ];
  });
}

/** @type {(list: HTMLElement, tree: Tree, current: Step, onChoice: (step: Step) => void, empty: string) => void} */
export function drawMoves(list, tree, current, onChoice, empty) {
  const data = [tree.start.fen, tree.main.map((step) => step.ply), usesWXF(), settings.language, empty];
  rebuild(list, data, () => cells(tree, onChoice, empty));
  for (const move of list.querySelectorAll('button')) {
    const isCurrent = move.value === current.key;
    if (isCurrent && move.getAttribute('aria-current') !== 'true') {
      // Not scrollIntoView, which would move the whole page on a phone.
      list.scrollTop = move.offsetTop - (list.clientHeight - move.offsetHeight) / 2;
    }
    move.setAttribute('aria-current', String(isCurrent));
  }
}
