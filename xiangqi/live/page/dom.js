// Small helpers for the document. Strings only ever become text, never markup.

/**
 * Returns the element of that id, which must be of the given class.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`#${id} is no ${type.name}`);
  return element;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 */
export function html(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return /** @type {HTMLElementTagNameMap[K]} */ (node);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Returns the names whose value is true, as a class attribute.
 * @param {Record<string, boolean | undefined>} flags
 */
export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(' ');

/**
 * Shows or hides elements by their ids.
 * @param {Record<string, unknown>} visible
 */
export function show(visible) {
  for (const [id, on] of Object.entries(visible)) find(id, Element).toggleAttribute('hidden', !on);
}

/**
 * Sets the text of elements by their ids. Text that is the same stays, so that a screen reader does not repeat it.
 * @param {Record<string, string>} texts
 */
export function write(texts) {
  for (const [id, text] of Object.entries(texts)) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Replaces an element's children, unless they were built from the same data: a tap on one would be lost.
 * @param {Element} parent
 * @param {readonly unknown[]} data
 * @param {() => (Node | string)[]} build
 */
export function rebuild(parent, data, build) {
  const key = JSON.stringify(data);
  if (builtFrom.get(parent) === key) return;
  builtFrom.set(parent, key);
  parent.replaceChildren(...build());
}

/**
 * Shows a dialog, and returns the value of the button that closed it, or "". If the
 * action on that value fails, the dialog says why and stays open, with all that was typed.
 * @param {string} id
 * @param {(value: string) => Promise<unknown>} [action]
 * @returns {Promise<string>}
 */
export function ask(id, action) {
  const dialog = find(id, HTMLDialogElement), problem = html('p', { className: 'problem', role: 'alert' });
  let pressedBeside = false, busy = false; // a selection of text may end beside the dialog too
  dialog.returnValue = '';
  dialog.onpointerdown = ({ target }) => { pressedBeside = target === dialog; };
  dialog.onclick = ({ target }) => { if (pressedBeside && target === dialog) dialog.close(); };
  dialog.onsubmit = async (event) => {
    const value = event.submitter?.getAttribute('value');
    if (!action || !value) return;
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await action(value);
      dialog.close(value);
    } catch (error) {
      problem.textContent = error instanceof Error ? error.message : '';
      dialog.querySelector('form > :last-child')?.before(problem);
    }
    busy = false;
  };
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => { problem.remove(); resolve(dialog.returnValue); }, { once: true });
  });
}

let toastTimer = 0;

/** @param {string} message or "" to take the last one away */
export function toast(message) {
  write({ toast: message });
  show({ toast: message });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show({ toast: false }), 7000);
}

/**
 * Runs an action, and tells the person if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof Error && error.name !== 'AbortError') toast(error.message);
  }
}

/**
 * Sets a property of buttons by their ids.
 * @type {(attribute: 'disabled' | 'aria-pressed', states: Record<string, unknown>) => void}
 */
export function mark(attribute, states) {
  for (const [id, on] of Object.entries(states)) {
    if (attribute === 'disabled') button(id).disabled = Boolean(on);
    else button(id).setAttribute(attribute, String(Boolean(on)));
  }
}

/**
 * Returns a button that tells the person if its action fails.
 * @type {(properties: Partial<HTMLButtonElement>, action: () => unknown, ...children: (Node | string)[]) => HTMLButtonElement}
 */
export const actionButton = (properties, action, ...children) => html('button', { ...properties, onclick: () => attempt(action) }, ...children);

/**
 * Gives buttons their actions by their ids.
 * @param {Record<string, () => unknown>} actions
 */
export function onClick(actions) {
  for (const [id, action] of Object.entries(actions)) button(id).onclick = () => attempt(action);
}

/**
 * Calls an action with the files that are picked in an input, even if they are the same again.
 * @param {string} id
 * @param {(files: [File, ...File[]]) => unknown} action
 */
export function onFiles(id, action) {
  input(id).onchange = () => {
    const [first, ...rest] = input(id).files ?? [];
    input(id).value = '';
    if (first) void attempt(() => action([first, ...rest]));
  };
}

/**
 * Shows a blob in an image or a video, and frees the one before.
 * @param {HTMLImageElement | HTMLVideoElement} media
 * @param {Blob} blob
 */
export function display(media, blob) {
  URL.revokeObjectURL(media.src);
  media.src = URL.createObjectURL(blob);
}

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => { setTimeout(resolve, milliseconds); });

/**
 * Waits for a promise, unless the signal comes first.
 * @type {<T>(promise: Promise<T>, signal: AbortSignal) => Promise<T>}
 */
export const unlessAborted = (promise, signal) => new Promise((resolve, reject) => {
  const abort = () => reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
});
