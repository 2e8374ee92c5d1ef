// Takes games home as files.

import * as api from './api.js';
import { ask, html, toast, write } from './dom.js';

/**
 * Fetches a file before it is saved, so that a refusal is shown, and a warning of names that the format spells otherwise.
 * @type {(route: string, parameters: api.Parameters) => Promise<void>}
 */
export const download = (route, parameters) => api.request(route, parameters, { seconds: 60 }, async (response) => {
  const [, name = ''] = /filename\*?=(?:utf-8'')?"?([^"]+)/.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
  const link = html('a', { href: URL.createObjectURL(await response.blob()), download: decodeURIComponent(name) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  toast(decodeURIComponent(response.headers.get('Crescent-Warning') ?? ''));
});

/** @type {Record<string, api.Parameters | undefined>} By the values of the dialog's buttons. */
const forms = { pgn: { format: 'pgn' }, gbk: { format: 'pgn', encoding: 'gbk' }, xqf: { format: 'xqf' }, png: { format: 'png' } };

/** @type {(subject: string, games: {id: string} | {search: string}) => Promise<unknown>} Asks for a format. */
export function offerDownload(subject, games) {
  write({ 'download-game': subject });
  return ask('download-dialog', (form) => download('archive/download', { ...games, ...forms[form] }));
}
