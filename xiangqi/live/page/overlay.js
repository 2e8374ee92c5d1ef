// One board and its players' names, for a streaming program or a projector. The parameter "board"
// chooses it, "flip" puts Black at the bottom, and "bare" leaves out the names.

import { watchTiles } from './stream.js';
import { TileView } from './tile.js';

const parameters = new URLSearchParams(location.search), board = Number(parameters.get('board')) || 1;
const view = new TileView();
document.body.classList.toggle('bare', parameters.has('bare'));

// While the server is away, an audience is better served by the last position than by a message.
void watchTiles((tiles) => {
  const tile = tiles.find((each) => each.board === board);
  if (!tile) return;
  view.draw(tile, parameters.has('flip'));
  if (!view.root.parentNode) document.body.append(view.root);
});
