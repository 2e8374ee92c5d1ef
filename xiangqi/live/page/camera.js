// The choice of a source, and the preview with the board that was found in it.

import * as api from './api.js';
import { app, currentScreen } from './app.js';
import { display, element, find, input, onClick, onFiles, show, sleep, write } from './dom.js';
import { drawLattice } from './lattice.js';
import { editPosition, readCamera, readPhoto } from './position.js';
import { text } from './settings.js';
import { sendCamera, sending, sendNextCamera, sendPhotos, sendVideo, stopSending } from './source.js';

/** @import { View } from './types.js' */

onClick({
  'use-camera': () => sendCamera(),
  'take-over': () => sendCamera(),
  'use-video': () => input('video-file').click(),
  'use-photo': () => input('photo-files').click(),
  'other-camera': sendNextCamera,
  'stop-source': stopSending,
  'set-start': () => { editPosition(app.view.game.start); return readCamera(); },
});
onFiles('video-file', ([file]) => sendVideo(file));
onFiles('photo-files', (files) => (files.length > 1 ? sendPhotos(files) : readPhoto(files[0])));

/** What this device sends is shown as it is, and anything else as the server has it. */
const isLocal = () => sending() !== undefined;

/** @type {(view: View) => {message: string, tone: 'good' | 'warning' | ''}} */
function advice({ source, started, trouble }) {
  const t = text();
  if (source.error) return { message: source.error, tone: 'warning' };
  if (source.state === 'none') return { message: t.noSource, tone: '' };
  if (source.state === 'stalled') return { message: t.stalled, tone: 'warning' };
  if (source.state === 'ended') return started ? { message: t.ended, tone: '' } : { message: t.endedEmpty, tone: 'warning' };
  if (source.advice) return { message: t.advice[source.advice], tone: 'warning' };
  if (!started) return { message: trouble?.reason ?? t.lookingForStart, tone: 'warning' };
  return { message: t.boardInView, tone: 'good' };
}

export function drawCamera() {
  const { source, started } = app.view, { message, tone } = advice(app.view);
  const running = source.state === 'running', taken = Boolean(source.own) && source.state !== 'ended';
  write({ advice: message });
  element('advice').dataset.tone = tone;
  // Before the first move, a phone shows the picture first for as long as it is badly aimed.
  const unaimed = running && tone === 'warning' && source.advice !== 'covered' && !app.view.game.plies.length;
  element('camera').classList.toggle('unaimed', unaimed);
  find('source-progress', HTMLProgressElement).value = source.percent ?? 0;
  show({
    preview: running || source.state === 'stalled' || isLocal() || (source.state === 'ended' && !started),
    captured: isLocal(), frame: !isLocal(),
    'source-progress': running && Boolean(source.percent), sources: !isLocal() && !taken && !running,
    'other-camera': sending() === 'camera', 'stop-source': isLocal(),
    'take-over': running && !isLocal() && !taken,
    'set-start': running && !started && source.advice !== 'no_board',
  });
}

async function refreshPreview() {
  const [place, frame] = await Promise.all([api.place(), isLocal() ? undefined : api.latestFrame()]);
  drawLattice(find('preview-lines', SVGSVGElement), place);
  if (frame?.size) display(find('frame', HTMLImageElement), frame);
}

async function keepPreviewFresh() {
  for (;; await sleep(500)) {
    const inView = !document.hidden && currentScreen() === 'game' && element('preview').offsetParent;
    if (inView && app.session.organiser) await refreshPreview().catch(() => {}); // the alarm tells of a lost server
  }
}

void keepPreviewFresh();
