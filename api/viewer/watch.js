// One env of a running session, and how fast the sessions go.
import { $, element, offerSeats, report, show } from "./page.js";
import { call, picture } from "./server.js";

const lens = $("#lens");
const rows = new Map(); // by session id: its button, and its steps when last seen
let watched = null;
let failed = false;

const whole = (n) => Math.round(n).toLocaleString("en");

function select(session) {
  watched = session.id;
  Object.assign(lens.env, { max: session.num_envs - 1, value: 0 });
  offerSeats(lens.player, session.players);
  lens.paused.checked = false;
}

function list(sessions) {
  const now = performance.now();
  let total = 0;
  for (const [id, row] of rows) {
    if (sessions.some((session) => session.id === id)) continue;
    row.button.remove();
    rows.delete(id);
  }
  if (!rows.has(watched)) watched = null;
  for (const session of sessions) {
    const { button, steps, time } = rows.get(session.id) ?? { button: $("#sessions").appendChild(element("button")), steps: session.steps, time: 0 };
    const rate = (1000 * Math.max(session.steps - steps, 0)) / (now - time);
    rows.set(session.id, { button, steps: session.steps, time: now });
    total += rate;
    if (!watched) select(session);
    button.onclick = () => select(session);
    button.ariaPressed = session.id === watched;
    button.textContent = `${session.game} × ${whole(session.num_envs)}  (${session.id.slice(0, 6)})\n${whole(rate)} steps a second`;
  }
  $("#throughput").value = whole(total);
  lens.hidden = !watched;
}

async function draw() {
  if (!watched || !lens.checkValidity()) return;
  show("#watch", await picture(`v1/envs/${watched}`, { env: lens.env.value, player: lens.player.value, passive: true }));
}

/** Polls twice a second, while the view is open. */
export async function watch() {
  try {
    if (!$("#watch").hidden && !document.hidden) {
      list((await call("GET", "v1/envs")).envs);
      if (!lens.paused.checked) await draw();
      if (failed) report(null);
      failed = false;
    }
  } catch (error) {
    failed = true;
    report(error);
  }
  setTimeout(watch, 500);
}

lens.onsubmit = (event) => event.preventDefault();
lens.onchange = (event) => event.target !== lens.paused && draw().catch(report);
