// Requests to the server, and its token.
import { $ } from "./page.js";

// A header carries bytes, so the token is kept as those of its UTF-8.
export const setToken = (token) => sessionStorage.setItem("token", String.fromCharCode(...new TextEncoder().encode(token.trim())));
export const hasToken = () => Boolean(sessionStorage.getItem("token"));

let asking = null;

/** Shows the prompt in place of the views, until a token is given. */
export function askForToken(why) {
  const form = $("#login");
  asking ??= new Promise((given) => {
    form.querySelector("h2").textContent = why;
    form.hidden = false;
    form.token.focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      const [, view, token] = form.token.value.match(/(#[^#]*)\?token=(.*)/) ?? []; // a whole address may be pasted
      setToken(token ?? form.token.value);
      if (view) location.hash = view;
      form.reset();
      form.hidden = true;
      asking = null;
      given();
    };
  });
  return asking;
}

/** The request or its reply was lost, so it is not known whether the server has done anything. */
export class Unreachable extends Error {}

/** Returns the reply's JSON, or else its text. A body that is text or a file goes as it is.
 * `patience` is how long to wait, and a `key` makes a create safe to repeat. */
export async function call(method, path, body, options = {}) {
  const { patience, key } = options;
  const headers = { ...(key && { "Idempotency-Key": key }), ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem("token")}` }) };
  const plain = typeof body === "string" || body instanceof Blob;
  const signal = patience && AbortSignal.timeout(patience);
  let response, text;
  try {
    response = await fetch(path, { method, headers, body: plain ? body : JSON.stringify(body), signal });
    text = await response.text();
  } catch {
    const hung = Boolean(signal?.aborted); // browsers differ in the error that they give for that
    throw Object.assign(new Unreachable(hung ? "The server is not answering." : "The server cannot be reached. Is it still running?"), { hung });
  }
  if (response.status === 401) {
    await askForToken("The server did not accept that token. Enter the one that it was started with.");
    return call(method, path, body, options);
  }
  const isJSON = response.headers.get("Content-Type") === "application/json";
  if (response.ok) return isJSON ? JSON.parse(text) : text;
  if (!isJSON) throw new Unreachable(`The server cannot be reached: a proxy answered ${response.status}.`);
  const { code, message } = JSON.parse(text).error;
  throw Object.assign(new Error(`The server refused: ${message}.`), { code, reason: message, gone: [404, 410].includes(response.status) });
}

/** How long a server that is well takes at most to answer a light request, in ms. */
export const PATIENCE = 3000;
