// An answer of the server that a screen needs for drawing.

import { redraw } from './app.js';
import { sleep } from './dom.js';
import { settings } from './settings.js';

/** A busy room changes the archive several times a second, and a list need not follow so closely. */
const restMilliseconds = 1000;

/** @template T */
export class Fetched {
  #key = '';
  #version = -1;
  /** @type {T | undefined} */
  #value;
  /** @type {AbortController | undefined} */
  #pending;
  /** @type {Error | undefined} Why there is no answer to the latest question. */
  error;

  /**
   * Returns the answer to a question, once it has come, and redraws then. When only the version
   * changes it asks again, and returns the old answer meanwhile. A failure to connect is tried again.
   * @type {(question: unknown[], version: number, fetch: (signal: AbortSignal) => Promise<T>) => T | undefined}
   */
  get(question, version, fetch) {
    if (this.#key !== JSON.stringify([question, settings.language])) this.set(question, undefined);
    if (!this.#pending && version !== this.#version) void this.#ask(version, fetch);
    return this.#value;
  }

  /** @type {(question: unknown[], value: T | undefined) => void} */
  set(question, value) {
    this.#pending?.abort();
    this.#key = JSON.stringify([question, settings.language]);
    this.#value = value;
    this.#version = -1;
    this.#pending = this.error = undefined;
  }

  /** @type {(version: number, fetch: (signal: AbortSignal) => Promise<T>) => Promise<void>} */
  async #ask(version, fetch) {
    const { signal } = this.#pending = new AbortController();
    try {
      const value = await fetch(signal);
      if (signal.aborted) return;
      [this.#value, this.#version, this.error] = [value, version, undefined];
    } catch (error) {
      if (signal.aborted || !(error instanceof Error)) return;
      this.error = error;
      if (!('code' in error && (error.code === 'offline' || error.code === 'busy'))) this.#version = version;
    }
    redraw();
    await sleep(restMilliseconds);
    if (signal.aborted) return;
    this.#pending = undefined;
    redraw();
  }
}
