// Shows a scene in a view: its board, its log and any ending.
import { drawBoard, narrow } from "./board.js";
import { $, element } from "./page.js";
import { showRules } from "./rules.js";

const SINCE = { "#play": "your last move", "#watch": "that seat's last move", "#replay": "the move before" };
const redraws = new Map(); // by view
narrow.onchange = () => redraws.forEach((redraw, view) => $(view).hidden || redraw());
addEventListener("hashchange", () => requestAnimationFrame(narrow.onchange)); // a hidden board cannot be measured

const rules = new Map(); // by view
const shownRules = () => rules.get(`#${$("main:not([hidden])")?.id}`);
export const offerRules = () => ($("#how").hidden = !shownRules());
$("#how").onclick = () => showRules(shownRules());

/** `names` has each seat's player. `decorate` is called whenever the board has been drawn. */
export function showScene(view, scene, names, decorate = () => {}) {
  redraws.set(view, () => {
    drawBoard($(`${view} .board`), scene);
    decorate();
  });
  showLog(view, scene);
  showEnding($(`${view} .ending`), scene.ending, names);
  redraws.get(view)(); // last, since `decorate` may measure the rest
  rules.set(view, scene.rules);
  offerRules();
}

/** Takes away what a view shows. */
export function clearScene(view) {
  redraws.delete(view);
  rules.delete(view);
  $(`${view} .board`).replaceChildren();
  $(`${view} .log`).hidden = $(`${view} .ending`).hidden = true;
  offerRules();
}

function showLog(view, { events, before, fresh, earlier }) {
  const item = (text, className = "") => element("li", { className }, text);
  const first = events.length - (earlier ? fresh : 0);
  const lines = events.map((text, i) => item(text, i >= first ? "fresh" : ""));
  if (before?.length) lines.unshift(...before.map((text) => item(text, "old")), item("A new game begins.", "break"));
  const list = $(`${view} .log ol`); // which stays, and so keeps the keyboard's focus
  const reading = view === "#watch" && list.scrollTop + list.clientHeight < list.scrollHeight - 4 ? list.scrollTop : null;
  list.replaceChildren(...lines);
  $(`${view} .log .note`).hidden = !earlier;
  $(`${view} .log .note span`).textContent = SINCE[view];
  $(`${view} .log`).hidden = false;
  list.scrollTop = reading ?? list.scrollHeight;
  const latest = $(`${view} .latest`); // on a phone, beside the buttons
  latest?.replaceChildren(...events.slice(earlier ? first : 0).map((text) => item(text)));
  latest?.scrollTo(0, latest.scrollHeight);
}

export function verdict({ winners, scores }, names) {
  const who = winners.map((seat) => `seat ${seat}${names[seat] ? ` (${names[seat]})` : ""}`).join(" and ");
  if (!winners.length) return "Nobody wins.";
  if (scores.length === 1) return `Finished, with a score of ${scores[0]}.`;
  return `S${who.slice(1)} ${winners.length > 1 ? "share the win" : "wins"}.`;
}

function showEnding(card, ending, names) {
  card.hidden = !ending;
  if (!ending) return card.replaceChildren();
  const row = (name, cells, tag = "td") => element("tr", {}, element("th", {}, name), ...ending.scores.map((_, seat) => element(tag, {}, cells[seat])));
  const seats = ending.scores.map((_, seat) => (names[seat] === "you" ? "you" : `seat ${seat}`));
  card.replaceChildren(
    element("h2", {}, verdict(ending, names)),
    element("p", {}, ending.reason),
    element("table", {}, row("", seats, "th"), ...ending.parts.map((part) => row(part.name, part.points)), row("score", ending.scores, "th")),
    ...(ending.tie_break ? [element("p", {}, ending.tie_break)] : []),
  );
}
