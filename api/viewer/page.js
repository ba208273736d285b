// Small helpers for the page. Text goes in as text, never as markup.

export const $ = (selector) => document.querySelector(selector);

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

export function report(error) {
  $("#error").hidden = !error;
  $("#error").textContent = error?.message ?? "";
}

/** Wraps a handler so that its failure is shown in words. */
export const guarded = (handler) => async (...args) => {
  report(null);
  try {
    await handler(...args);
  } catch (error) {
    report(error);
  }
};

/** Puts a picture on a view's board, and returns it. */
export function show(view, text) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", [...svg.querySelectorAll("text")].map((t) => t.textContent).join(". "));
  $(`${view} .board`).replaceChildren(svg);
  return svg;
}

export function offerSeats(select, players) {
  const seats = Array.from({ length: players }, (_, seat) => new Option(`seat ${seat}`, seat));
  select.replaceChildren(new Option("who is to play", ""), ...seats);
}

/** Reads a file as it may have been saved: gzipped, with a byte-order mark, as UTF-16 or in Windows' code page. */
export async function readText(file) {
  let bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    const unzipped = new Response(file.stream().pipeThrough(new DecompressionStream("gzip")));
    bytes = new Uint8Array(await unzipped.arrayBuffer().catch(() => {
      throw new Error(`${file.name} is damaged or cut off.`);
    }));
  }
  const encoding = bytes[0] === 0xfe ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Reports whether a key press is the page's to handle, and not a field's or the browser's. */
export const isShortcut = (event) => !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches("input:not([type=file]), select");
