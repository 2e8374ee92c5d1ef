// Starts the page, and connects it to the table.

import * as api from './api.js';
import { app, onDraw, redraw } from './app.js';
import { attempt, onClick, show, sleep, write } from './dom.js';
import { drawGame } from './game.js';
import { drawGames } from './games.js';
import { drawPosition } from './position.js';
import { choose, settings, text, translateDocument } from './settings.js';
import { drawShare } from './share.js';
import { resumeCamera } from './source.js';
import { announce } from './speech.js';

/** @import { View } from './types.js' */

/** @param {string} message what must not be missed, or "" */
function alarm(message) {
  write({ alarm: message });
  show({ alarm: message !== '' });
}

/** @param {View} view */
function receive(view) {
  if (!document.body.classList.contains('loading')) announce(app.view, view);
  app.view = view;
  alarm(view.unsaved && app.session.organiser ? text().unsaved(view.unsaved) : '');
  document.body.classList.remove('loading');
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
    api.reconnect();
    redraw();
  },
});
onDraw('game', drawGame);
onDraw('position', drawPosition);
onDraw('games', drawGames);
onDraw('share', drawShare);
addEventListener('hashchange', () => {
  redraw();
  scrollTo({ top: 0 });
});

app.session = await join();
document.body.classList.toggle('spectator', !app.session.organiser);
if (app.session.organiser) {
  history.replaceState(null, '', location.pathname + location.hash); // a cookie has the token now
  void attempt(resumeCamera);
}
await api.watch(receive, alarm, () => !document.hidden || settings.speak);
