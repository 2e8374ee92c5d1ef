// Lets a piece be dragged over a board, by mouse or by finger.

/** @import { Move, Square } from './types.js' */

/** In hundredths of a cell: a finger that moves less is tapping. */
const leastDrag = 30;

/** @param {Element | EventTarget | null} target */
const squareOf = (target) => (target instanceof SVGElement ? target.dataset.square : undefined);

/**
 * @param {SVGSVGElement} root
 * @param {(square: Square) => Element | null | false} pieceOn the piece, if it may be dragged
 * @param {(move: Move) => void} onDrop
 */
export function onDrag(root, pieceOn, onDrop) {
  /** @type {{from: Square, start: DOMPoint, lifted?: Element} | undefined} */
  let held;
  /** @param {PointerEvent} event */
  const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM()?.inverse());
  const release = () => {
    held?.lifted?.removeAttribute('transform');
    held = undefined;
  };

  root.addEventListener('pointerdown', (event) => {
    const from = squareOf(event.target);
    if (from && event.isPrimary && event.button === 0 && pieceOn(from)) held = { from, start: at(event) };
  });
  root.addEventListener('pointermove', (event) => {
    const piece = held && pieceOn(held.from);
    if (!held || !piece) return;
    const dx = at(event).x - held.start.x, dy = at(event).y - held.start.y;
    if (!held.lifted && Math.hypot(dx, dy) < leastDrag) return;
    if (held.lifted !== piece) piece.parentElement?.parentElement?.append(piece.parentElement); // above the others
    (held.lifted = piece).setAttribute('transform', `translate(${dx} ${dy}) scale(1.15)`);
  });
  root.addEventListener('pointerup', (event) => {
    const from = held?.lifted && held.from, to = squareOf(document.elementFromPoint(event.clientX, event.clientY));
    release();
    if (from && to && to !== from) onDrop(from + to);
  });
  root.addEventListener('pointercancel', release);
  root.addEventListener('pointerleave', release);
  root.addEventListener('touchmove', (event) => held && event.preventDefault(), { passive: false }); // or the page scrolls
}
