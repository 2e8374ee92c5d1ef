// What the browser keeps for the page. Where it keeps nothing, a value lasts until the page is closed.

/** @template T */
export class Stored {
  #key;
  #storage;
  /** @type {T | undefined} */
  #value;

  /**
   * @param {string} name with the version of its format
   * @param {'localStorage' | 'sessionStorage'} storage the second is for this tab alone
   */
  constructor(name, storage = 'localStorage') {
    this.#key = `crescent.${name}`;
    this.#storage = storage;
    try {
      this.#value = JSON.parse(window[storage].getItem(this.#key) ?? 'null') ?? undefined;
    } catch {
      // Storage is forbidden.
    }
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    try {
      window[this.#storage].removeItem(this.#key); // so that a value too large leaves no stale one
      if (value !== undefined) window[this.#storage].setItem(this.#key, JSON.stringify(value));
    } catch {
      // Storage is forbidden or full.
    }
  }
}
