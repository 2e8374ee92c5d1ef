// The board alone, for a streaming program or a projector. The parameter "flip" puts Black at the bottom.

import { watch } from './api.js';
import { Board } from './board.js';
import { find } from './dom.js';
import { liveScene } from './tree.js';

const board = new Board(find('board', SVGSVGElement));
const flipped = new URLSearchParams(location.search).has('flip');

// While the server is away, an audience is better served by the last position than by a message.
await watch((view) => board.draw({ ...liveScene(view), flipped }), () => {}, () => true);
