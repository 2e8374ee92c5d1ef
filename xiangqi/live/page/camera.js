// The choice of a source, and the preview with the board that was found in it.

import * as api from './api.js';
import { app, currentScreen, go } from './app.js';
import { openFile } from './archive.js';
import { askCorners } from './corners.js';
import { display, element, find, input, onClick, onFiles, show, sleep, write } from './dom.js';
import { drawLattice } from './lattice.js';
import { editPosition, readCamera, readPhoto } from './position.js';
import { text } from './settings.js';
import { sending, sendingFailure, stopSending } from './source.js';
import { sendCamera, sendNextCamera } from './source_camera.js';
import { sendPhotos } from './source_photos.js';
import { replayVideo, sendVideo } from './source_video.js';
import { troubleText } from './status.js';

/** @import { View } from './types.js' */

async function markCorners() {
  const { board, view } = app, fromVideo = sending() !== 'camera' && !view.source.own;
  const marked = await askCorners(await api.latestFrame(board), view.casual ?? false, (corners, casual) => api.aim(board, { corners, casual }));
  if (marked && fromVideo && !view.game.length && !view.game.previous) replayVideo();
}

onClick({
  'use-camera': () => sendCamera(app.board),
  'take-over': () => sendCamera(app.board),
  'use-video': () => input('video-file').click(),
  'use-photo': () => input('photo-files').click(),
  'other-camera': () => sendNextCamera(app.board),
  'stop-source': stopSending,
  'mark-corners': markCorners,
  'follow-all': () => api.aim(app.board, { all: true }).then(() => go('boards')),
  'set-start': () => { editPosition(app.view.game.start); return readCamera(); },
});

/** @param {File} file A game's record opens wherever it was picked. */
const isRecord = ({ name }) => /\.(pgn|xqf|wxf|txt|json)$/i.test(name);
onFiles('video-file', ([file]) => (isRecord(file) ? openFile(file) : sendVideo(file)));
onFiles('photo-files', (files) => (isRecord(files[0]) ? openFile(files[0]) : files.length > 1 ? sendPhotos(files) : readPhoto(files[0])));

/** @type {(view: View) => {message: string, tone: 'good' | 'warning' | ''}} */
function advice(view) {
  const t = text(), { source, started } = view, failure = (source.state !== 'running' && sendingFailure()) || source.error;
  if (failure) return { message: failure, tone: 'warning' };
  if (source.state === 'none') return { message: sending() ? t.starting : t.noSource, tone: '' };
  if (source.state === 'stalled') return { message: t.stalled, tone: 'warning' };
  if (source.state === 'ended' && started) return { message: t.ended, tone: '' };
  if (source.state === 'ended') return { message: source.advice === 'no_board' ? t.endedWithoutBoard : t.endedEmpty, tone: 'warning' };
  if (source.boards) return { message: t.boardsInView(source.boards), tone: 'warning' };
  if (source.advice) return { message: t.advice[source.advice], tone: 'warning' };
  if (!started) return { message: troubleText(view) || t.lookingForStart, tone: 'warning' };
  return { message: t.boardInView, tone: 'good' };
}

export function drawCamera() {
  const { source, started, game } = app.view, { message, tone } = advice(app.view), local = Boolean(sending());
  const running = source.state === 'running', taken = Boolean(source.own || source.shared) && source.state !== 'ended';
  const pictured = running || source.state === 'stalled' || (source.state === 'ended' && !game.length && !started);
  write({ advice: message });
  element('advice').dataset.tone = tone;
  // Before the first move, a phone shows the picture first for as long as it is badly aimed.
  element('camera').classList.toggle('unaimed', running && tone === 'warning' && source.advice !== 'covered' && !game.plies.length);
  element('mark-corners').classList.toggle('primary', source.advice === 'no_board' && !started);
  find('source-progress', HTMLProgressElement).value = source.percent ?? 0;
  show({
    preview: pictured || local, captured: local, frame: !local, // what this device sends is shown as it is
    'source-progress': running && source.percent, sources: !local && !taken && !running,
    'other-camera': sending() === 'camera', 'stop-source': local, 'take-over': running && !local && !taken,
    'set-start': running && !started && source.advice !== 'no_board',
    'mark-corners': pictured && !source.shared, 'follow-all': running && source.boards,
  });
}

async function refreshPreview() {
  const [place, frame] = await Promise.all([api.place(app.board), sending() ? undefined : api.latestFrame(app.board)]);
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
