// One env of a running session, and how fast the sessions go.
import { $, addressed, element, offerSeats, report, say, sleep, whole } from "./page.js";
import { clearScene, showScene } from "./scene.js";
import { PATIENCE, call } from "./server.js";

const lens = $("#lens");
const rows = new Map(); // by session id: its button, and its latest counts of steps
let sessions = [];
let watched = null;
let drawn = null; // the id of the session whose picture is shown

const WINDOW = 5; // seconds

/** Goes from one of the session's own steps to another, so that a slow loop is not 0 and double by turns. */
function rate(counts, { steps, idle_seconds }) {
  const now = performance.now() / 1000;
  if (steps < counts.at(-1)?.steps) counts.length = 0;
  if (steps !== counts.at(-1)?.steps) counts.push({ steps, time: now - idle_seconds });
  while (counts.length > 2 && counts[1].time < now - WINDOW) counts.shift();
  const [first, last] = [counts[0], counts.at(-1)];
  const seconds = last.time - first.time;
  const stopped = now - last.time > 1 + (2 * seconds) / (counts.length - 1);
  return seconds > 0 && !stopped ? (last.steps - first.steps) / seconds : 0;
}

const title = (session) => session.name || session.game;

function select(session) {
  watched = session;
  history.replaceState(null, "", `#watch/${session.id}`);
  rows.get(session.id).button.scrollIntoView({ block: "nearest" });
  Object.assign(lens.env, { max: session.num_envs - 1, value: 0 });
  offerSeats(lens.player, names());
  lens.player.value = session.seat;
  lens.paused.checked = false;
}

function names() {
  const { players, opponents, seat } = watched;
  return Array.from({ length: players }, (_, i) => (i === seat ? "" : (opponents[i - (i > seat)] ?? opponents[0] ?? "")));
}

function list() {
  for (const [id, row] of rows) {
    if (sessions.some((session) => session.id === id)) continue;
    row.button.remove();
    rows.delete(id);
  }
  const wanted = addressed("#watch") ?? watched?.id ?? sessions[0]?.id;
  let total = 0;
  for (const session of sessions) {
    if (!rows.has(session.id)) rows.set(session.id, { button: $("#sessions").appendChild(element("button")), counts: [] });
    const { button, counts } = rows.get(session.id);
    const own = rate(counts, session);
    total += own;
    button.onclick = () => (select(session), list());
    button.ariaPressed = session.id === wanted;
    button.textContent = `${title(session)} (${session.id.slice(0, 6)})\n${whole(session.num_envs)} × ${session.game}, ${whole(own)} steps a second`;
  }
  $("#throughput").value = whole(total);
  follow(wanted);
}

/** Shows the session of that id, or says that it has ended. */
function follow(wanted) {
  const found = sessions.find((session) => session.id === wanted);
  if (found && wanted !== watched?.id) select(found);
  if (wanted && !addressed("#watch")) history.replaceState(null, "", `#watch/${wanted}`);
  if (drawn && drawn !== wanted) {
    clearScene("#watch");
    drawn = null;
  }
  const name = wanted === watched?.id ? `The session “${watched && title(watched)}”` : "That session";
  say("#gone", wanted && !found && `${name} has ended.${drawn ? " This is the last picture." : ""}`);
  lens.hidden = !found;
}

async function draw() {
  const valid = lens.env.value !== "" && lens.env.checkValidity();
  say("#range", !valid && `Env must be a whole number from 0 to ${lens.env.max}.`);
  if (lens.hidden || !valid) return;
  const shown = watched;
  const query = new URLSearchParams({ env: lens.env.valueAsNumber, player: lens.player.value, passive: true });
  const scene = await call("GET", `viewer/envs/${shown.id}/scene?${query}`);
  if (shown !== watched || lens.hidden) return;
  showScene("#watch", scene, names());
  drawn = shown.id;
}

/** Does the work twice a second, while the view is open. */
async function poll(work) {
  for (; ; await sleep(500)) if (!$("#watch").hidden && !document.hidden) await work();
}

let failed = false;
let unanswered = 0; // requests in a row

/** A server that a trainer has brought along ends with the run. */
async function refreshList(bundled) {
  try {
    sessions = (await call("GET", "v1/envs", undefined, { patience: PATIENCE })).envs;
    if (failed) report(null);
    [failed, unanswered] = [false, 0];
    if (!$("#watch").hidden) list();
  } catch (error) {
    if (!error.hung && !error.code && ++unanswered < 2) return; // a browser may abort a request by itself
    if (bundled && !error.hung && !error.code) {
      sessions = [];
      return list();
    }
    failed = true;
    $("#throughput").value = "unknown";
    for (const { button } of rows.values()) button.textContent = button.textContent.split("\n")[0];
    report(error);
  }
}

// The list says what is wrong if the session or the server has gone.
const redraw = () => draw().catch((error) => error.code && !error.gone && report(error));

/** A picture waits for a session that is busy, so it is asked for apart from the list. */
export function watch(bundled) {
  poll(() => refreshList(bundled));
  poll(() => lens.paused.checked || redraw());
}

lens.onsubmit = (event) => event.preventDefault();
lens.oninput = (event) => event.target !== lens.paused && redraw();
