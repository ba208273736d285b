// Small helpers for the page. Text goes in as text, never as markup.

export const $ = (selector) => document.querySelector(selector);
export const whole = (n) => Math.round(n).toLocaleString("en");
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Shows the text in an element, or hides the element if there is none. */
export function say(selector, text) {
  Object.assign($(selector), { hidden: !text, textContent: text || "" });
}

export const report = (error) => say("#error", error?.message);

/** Wraps a handler so that its failure is shown in words. */
export const guarded = (handler) => async (...args) => {
  report(null);
  try {
    await handler(...args);
  } catch (error) {
    report(error);
  }
};

/** Hands on each file that is chosen, even the same one again. */
export function onFile(input, handler) {
  input.onchange = guarded(async () => {
    const [file] = input.files;
    input.value = "";
    try {
      if (file) await handler(file);
    } catch (error) {
      throw new Error(`${file.name}: ${error.reason ?? error.message}`);
    }
  });
}

export function offerSeats(select, names) {
  select.replaceChildren(...names.map((name, seat) => new Option(`seat ${seat}${name ? `: ${name}` : ""}`, seat)), new Option("who is to play", ""));
}

/** Reports whether a key press is the page's to handle, and not a field's or the browser's. */
export const isShortcut = (event) =>
  !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches("input:not([type=file]), select, dialog *");

/** The session that the address names after a view, as in #play/ID. */
export const addressed = (view) => location.hash.match(new RegExp(`^${view}/([\\w-]+)`))?.[1];
