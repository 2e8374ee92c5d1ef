// Starts the page, and connects it to the server.

import { drawAnalysis } from './analysis.js';
import * as api from './api.js';
import { app, onDraw, redraw } from './app.js';
import { drawArchive } from './archive.js';
import { drawBoards } from './boards.js';
import { onClick, show, sleep, write } from './dom.js';
import { drawGame } from './game.js';
import { drawPosition } from './position.js';
import { choose, settings, text, translateDocument } from './settings.js';
import { drawShare } from './share.js';
import { resumeCamera } from './source_camera.js';
import { announce } from './speech.js';
import { reconnect, watch, withNews } from './stream.js';

/** @import { News } from './types.js' */

/** @param {string} message what must not be missed, or "" */
function alarm(message) {
  write({ alarm: message });
  show({ alarm: message });
}

/** @param {News} news */
function receive(news) {
  app.tiles = withNews(app.tiles, news);
  if (news.archive !== undefined) app.archiveVersion++;
  if (news.view) {
    announce(app.view, news.view);
    app.view = news.view;
    document.body.classList.remove('loading');
  }
  alarm(app.view.unsaved && app.session.organiser ? text().unsaved(app.view.unsaved) : '');
  show({ 'nav-boards': app.session.organiser || app.tiles.length > 1 });
  redraw();
}

async function join() {
  for (;; await sleep(1500)) {
    try {
      return await api.session();
    } catch (error) {
      alarm(error instanceof Error ? error.message : text().offline);
    }
  }
}

translateDocument();
onClick({
  language() {
    choose({ language: settings.language === 'zh' ? 'en' : 'zh' });
    translateDocument();
    reconnect();
    redraw();
  },
});
onDraw('game', drawGame);
onDraw('analysis', drawAnalysis);
onDraw('position', drawPosition);
onDraw('games', drawArchive);
onDraw('boards', drawBoards);
onDraw('share', drawShare);
addEventListener('hashchange', () => {
  redraw();
  scrollTo({ top: 0 });
});

void join().then((session) => {
  app.session = session;
  document.body.classList.toggle('spectator', !app.session.organiser);
  if (app.session.organiser) {
    const url = new URL(location.href);
    url.searchParams.delete('token'); // a cookie has it now
    history.replaceState(null, '', url);
    resumeCamera();
  }
  const wanted = () => (!document.hidden || settings.speak ? { board: app.board } : undefined);
  return watch(wanted, receive, (refusal) => alarm(refusal?.message ?? text().offline));
});
