// A person against bots.
import { $, element, guarded, isShortcut, show } from "./page.js";
import { Placer } from "./placer.js";
import { call, create, picture } from "./server.js";

let session = null;
let frame = null;
let placer = null;

const legalActions = () => frame.mask[0].flatMap((legal, action) => (legal ? [action] : []));

/** Runs one request at a time, so that a double click is one move. */
const exclusive = (work) => guarded(async (...args) => {
  if ($("#play").ariaBusy === "true") return;
  $("#play").ariaBusy = true;
  try {
    await work(...args);
  } finally {
    $("#play").ariaBusy = false;
  }
});

function leave() {
  if (session) call("DELETE", session.path).catch(() => {}); // if not, it expires
  session = null;
}

export const start = exclusive(async (recipe) => {
  const next = await create({ ...recipe, autoreset: "disabled", record: 1, extras: ["winners"] });
  leave();
  session = next;
  $("#options").open = false;
  await display(await call("GET", `${session.path}/observe`));
});

const move = exclusive(async (action) => {
  try {
    await display(await call("POST", `${session.path}/step`, { actions: [action], seq: frame.seq }));
  } catch (error) {
    await display(await call("GET", `${session.path}/observe`)); // the move may have been made all the same
    throw error;
  }
});

function verdict() {
  const [[mine, ...others], [winners]] = [frame.score[0], frame.extras.winners];
  if (frame.truncated[0]) return "Time ran out: nobody wins.";
  if (!others.length) return `Finished, with a score of ${mine}.`;
  const result = winners === 1 ? "You won!" : winners & 1 ? "You share the win." : "You lost.";
  return `${result} You scored ${mine}, against ${others.join(", ")}.`;
}

async function display(next) {
  const svg = show("#play", await picture(session.path));
  frame = next;
  const { actions, grid } = session.spec;
  const over = frame.terminated[0] || frame.truncated[0];
  const legal = over ? [] : legalActions();
  const places = legal.filter((action) => action >= grid?.first);

  for (const area of svg.querySelectorAll("[data-actions]")) {
    const action = area.dataset.actions.split(" ").map(Number).find((one) => legal.includes(one));
    if (action === undefined) continue;
    area.classList.add("legal");
    area.onclick = () => move(action);
  }
  placer = places.length ? new Placer(svg, grid, places, move) : null;
  $("#moves").replaceChildren(...legal.filter((action) => !places.includes(action)).map((action) =>
    element("button", { value: action, onclick: () => move(action) }, actions[action])));
  $("#status").textContent = over ? verdict() : "Your move";
  $("#placer").hidden = !placer;
  $("#hint").hidden = over;
  $("#save").hidden = !over;
  $("#follow").hidden = true;
  $("#turn").hidden = false;
  $("#turn").focus({ preventScroll: true });
}

const hint = exclusive(async () => {
  const [action] = (await call("GET", `${session.path}/suggest`)).actions;
  const button = $(`#moves [value="${action}"]`);
  if (button) button.ariaPressed = true;
  else placer.select(action);
  Object.assign($("#follow"), { hidden: false, onclick: () => move(action) });
  $("#follow").textContent = button ? `Play “${button.textContent}”` : "Place as hinted";
  $("#follow").focus({ preventScroll: true });
});

$("#hint").onclick = hint;
$("#rotate").onclick = () => placer.turn();
$("#place").onclick = () => placer.place();
$("#save").onclick = guarded(async () => {
  const href = URL.createObjectURL(new Blob([await call("GET", `${session.path}/transcripts`)]));
  element("a", { href, download: `${session.game}.jsonl` }).click();
  URL.revokeObjectURL(href);
});

addEventListener("keydown", (event) => {
  if ($("#play").hidden || !session || !isShortcut(event)) return;
  const keys = {
    h: !$("#hint").hidden && hint,
    r: placer && (() => placer.turn()),
    arrowright: placer && (() => placer.slide(1)),
    arrowleft: placer && (() => placer.slide(-1)),
    enter: placer && !event.target.matches("button, a, summary, input") && (() => placer.place()),
  };
  const act = keys[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  $("#turn").focus({ preventScroll: true });
  act();
});
addEventListener("pagehide", (event) => event.persisted || leave());
