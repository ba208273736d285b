// A person against bots. The game lives on the server, under the id in the address.
import { narrow } from "./board.js";
import { forgetHint, hint, offerAdvisers } from "./hint.js";
import { $, addressed, element, guarded, isShortcut, report, sleep } from "./page.js";
import { Placer } from "./placer.js";
import { showScene, verdict } from "./scene.js";
import { PATIENCE, Unreachable, call } from "./server.js";
import { nameOf, openSetup } from "./setup.js";

let session = null;
let scene = null;
let placer = null;

const path = () => `envs/${session.id}`;

/** Runs one thing at a time. */
const exclusive = (work) => guarded(async (...args) => {
  if ($("#play").ariaBusy === "true") return;
  $("#play").ariaBusy = true;
  try {
    await work(...args);
  } finally {
    $("#play").ariaBusy = false;
  }
});

/** Sends a request that is safe to repeat until it is answered, and meanwhile says truly what it waits for. */
async function persist(waiting, method, route, body) {
  const usual = $("#status").textContent;
  let done = false;
  (async () => {
    for (await sleep(250); !done; await sleep(1000)) {
      $("#status").textContent = waiting;
      const trouble = await call("GET", "healthz", undefined, PATIENCE).then(() => null, (error) => error);
      if (!done) report(trouble && { message: `${trouble.message} The page keeps trying.` });
    }
  })();
  try {
    for (;;) {
      try {
        return await call(method, route, body);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        await sleep(500);
      }
    }
  } finally {
    done = true;
    $("#status").textContent = usual;
    report(null);
  }
}

async function open(next) {
  session = next;
  sessionStorage.setItem("game", session.id);
  history.replaceState(null, "", `#play/${session.id}`);
  $("#options").open = false;
  offerAdvisers(await call("GET", `viewer/${path()}/bots`));
  await refresh();
}

/** Takes up the game that the address names, or else this tab's last. */
export const resume = exclusive(async () => {
  const id = addressed("#play") ?? sessionStorage.getItem("game");
  if (!id) return;
  try {
    await open(await call("GET", `v1/envs/${id}`).then(playable));
  } catch (error) {
    if (!error.gone) throw error;
    sessionStorage.removeItem("game");
    history.replaceState(null, "", "#play");
    throw new Error("That game is no longer on the server. Start a new one.");
  }
});

function playable(found) {
  if (found.name !== NAME) throw new Error("That session is not a game from this page. It can be seen under Watch.");
  return found;
}

const NAME = "a game in the browser";

function givenUp() {
  $("#confirm").returnValue = "";
  $("#confirm").showModal();
  return new Promise((answer) => ($("#confirm").onclose = () => answer($("#confirm").returnValue)));
}

/** The seed is text, since a number here would lose some of its digits. */
const start = exclusive(async (recipe, seed) => {
  if (scene?.earlier && !scene.ending && !(await givenUp())) return;
  const body = JSON.stringify({ ...recipe, name: NAME, autoreset: "disabled", record: 1, extras: ["events"] });
  const next = await call("POST", "v1/envs", seed ? `{"seed":${BigInt(seed)},${body.slice(1)}` : body);
  if (session) await call("DELETE", `v1/${path()}`).catch(() => {}); // if not, it expires
  await open(next);
  scrollTo(0, 0);
});

export const openPlay = (games) => openSetup(games, start, () => offerAdvisers());

async function change(waiting, route, body) {
  try {
    await persist(waiting, "POST", route, body);
  } catch (error) {
    if (error.gone) throw new Error("This game is no longer on the server. Start a new one.");
    await refresh();
    throw error.code === "seq_conflict" ? new Error("The game had moved on elsewhere, and is now shown as it stands.") : error;
  }
  await refresh();
}

const step = exclusive((action) =>
  change(session.players > 1 ? "The others are thinking…" : "Making your move…", `v1/${path()}/step`, { actions: [action], seq: scene.seq }));

// The second click of a double click lands on whatever has taken the first one's place.
const DOUBLE_CLICK_MS = 350;
let click = null;
let lastMove = null;

function move(action) {
  lastMove = click;
  return step(action);
}

$("#play").addEventListener("click", (event) => {
  const near = lastMove && Math.hypot(event.clientX - lastMove.clientX, event.clientY - lastMove.clientY) < 10;
  if (event.detail && near && event.timeStamp - lastMove.timeStamp < DOUBLE_CLICK_MS) event.stopPropagation();
  else [click, lastMove] = [event.detail ? event : null, null];
}, true);

async function refresh() {
  scene = await persist("Fetching the board…", "GET", `viewer/${path()}/scene?player=${session.seat}`);
  const { actions } = session.spec;
  const others = session.opponents.map(nameOf);
  const names = Array.from({ length: session.players }, (_, seat) => (seat ? (others[seat - 1] ?? others[0]) : "you"));
  const places = scene.legal.filter((action) => actions[action].startsWith("place "));
  $("#moves").replaceChildren(...scene.legal.filter((action) => !actions[action].startsWith("place ")).map((action) =>
    element("button", { value: action, onclick: () => move(action) }, actions[action])));
  $("#status").textContent = scene.ending ? verdict(scene.ending, names) : scene.prompt.replace(/^Seat \d to /, "Your move: ");
  $("#placer").hidden = !places.length;
  $("#hint").hidden = $("#adviser").hidden = Boolean(scene.ending);
  $("#save").hidden = !scene.ending;
  $("#undo").disabled = !scene.earlier;
  $("#turn").hidden = false;
  forgetHint();
  showScene("#play", scene, names, () => makeClickable(places));
  $("#turn").focus({ preventScroll: true });
  if (narrow.matches) $(scene.ending ? "#play .ending" : "#play .grid, #play .legal")?.scrollIntoView({ block: "nearest" });
}

function makeClickable(places) {
  for (const area of document.querySelectorAll("#play [data-actions]")) {
    const action = area.dataset.actions.split(" ").map(Number).find((one) => scene.legal.includes(one));
    if (action === undefined) continue;
    area.classList.add("legal");
    area.onclick = () => move(action);
  }
  placer = places.length ? new Placer($("#play [data-shape]"), session.spec.grid, places, move) : null;
}

const advise = exclusive(() => hint(session, placer, (route) => persist("Thinking of a hint…", "GET", `v1/${path()}/${route}`)));
const undo = exclusive(() => change("Taking your move back…", `viewer/${path()}/undo?seq=${scene.seq}`));

$("#hint").onclick = advise;
$("#undo").onclick = undo;
$("#place").onclick = () => placer.place();
for (const button of document.querySelectorAll("[data-slide]")) button.onclick = () => placer.slide(...button.dataset.slide.split(",").map(Number));
$("#save").onclick = guarded(async () => {
  const href = URL.createObjectURL(new Blob([await call("GET", `v1/${path()}/transcripts`)]));
  element("a", { href, download: `${session.game}.jsonl` }).click();
});

addEventListener("keydown", (event) => {
  if ($("#play").hidden || !scene || !isShortcut(event)) return;
  const placing = placer && {
    r: () => placer.turn(),
    arrowright: () => placer.slide(0, 1),
    arrowleft: () => placer.slide(0, -1),
    arrowup: () => placer.slide(-1, 0),
    arrowdown: () => placer.slide(1, 0),
    enter: !event.target.matches("button, a, summary, input") && (() => placer.place()),
  };
  const act = { h: !scene.ending && advise, u: scene.earlier && undo, ...placing }[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  $("#turn").focus({ preventScroll: true });
  act();
});
