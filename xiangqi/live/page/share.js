// The screen of the addresses by which others see the table.

import { address } from './api.js';
import { app } from './app.js';
import { find, show } from './dom.js';

/** @type {(id: string, url: string) => void} */
function link(id, url) {
  Object.assign(find(id, HTMLAnchorElement), { href: url, textContent: url });
}

/** @type {(id: string, src: string) => void} */
function picture(id, src) {
  find(id, HTMLImageElement).src ||= src;
}

export function drawShare() {
  const { watchToken, spectatorURL, organiserURL } = app.session;
  const overlay = new URL('overlay', location.href);
  if (watchToken) overlay.searchParams.set('token', watchToken);
  link('overlay-link', overlay.href);
  show({ spectators: Boolean(spectatorURL), phone: Boolean(organiserURL), 'no-lan': !organiserURL });
  if (spectatorURL) {
    link('spectator-link', spectatorURL);
    picture('spectator-qr', address('qr.png'));
  }
  if (organiserURL) picture('organiser-qr', address('qr.png', { organiser: 1 }));
}
