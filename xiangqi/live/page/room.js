// Every board at once, for a screen in the hall.

import { element, show, write } from './dom.js';
import { text, translateDocument } from './settings.js';
import { watchTiles } from './stream.js';
import { drawTiles } from './tile.js';

const room = element('tiles');

/** Chooses the columns, and the place of the names, that give the largest boards. The sizes are those of tile.css, in boards' widths. */
function arrange() {
  const count = room.children.length, shapes = [{ name: 'stacked', width: 1.24, height: 1.62 }, { name: 'beside', width: 1.87, height: 1.25 }];
  const layouts = shapes.flatMap((shape) => Array.from({ length: count }, (_, i) => {
    const columns = i + 1, rows = Math.ceil(count / columns);
    return { shape, columns, size: Math.min(innerWidth / columns / shape.width, innerHeight / rows / shape.height) };
  }));
  const [best] = layouts.sort((a, b) => b.size - a.size);
  if (!best) return;
  room.dataset.shape = best.shape.name;
  room.style.setProperty('--columns', String(best.columns));
  room.style.setProperty('--size', `${Math.floor(0.98 * best.size)}px`);
  room.querySelectorAll('p').forEach((line) => line.matches('.player') && fit(line));
}

/** @param {HTMLElement} player Its name is made smaller until it fits whole, so that every board keeps its place. */
function fit(player) {
  const name = player.firstElementChild, key = `${name?.textContent} ${room.style.cssText}`, smallest = 0.3;
  if (!name || player.dataset.fitted === key) return;
  player.dataset.fitted = key;
  for (let scale = 1; scale > smallest; scale *= 0.92) {
    player.style.setProperty('--fit', String(scale));
    if (name.scrollWidth <= name.clientWidth && name.clientHeight <= player.clientHeight) return;
  }
}

translateDocument();
addEventListener('resize', arrange);
room.ondblclick = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
void watchTiles((tiles, connected) => {
  const inUse = tiles.filter(({ source, last, red, black }) => source !== 'none' || last || red || black);
  drawTiles(room, inUse.length ? inUse : tiles);
  arrange();
  write({ lost: text().offline });
  show({ lost: !connected });
});
