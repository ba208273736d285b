// A person against bots. The game lives on the server, under the id in the address.
import { narrow } from "./board.js";
import { Chooser } from "./chooser.js";
import { forgetHint, offerAdvisers, showHint } from "./hint.js";
import { inPlainWords, withFileNames } from "./networks.js";
import { $, addressed, element, guarded, isShortcut, report, sleep } from "./page.js";
import { Placer } from "./placer.js";
import { showScene, verdict } from "./scene.js";
import { PATIENCE, call } from "./server.js";
import { openSetup, showSettings } from "./setup.js";
import { persist } from "./waiting.js";

let session = null;
let scene = null;
let placer = null;

const NAME = "a game in the browser";
const PYTHONS_NAME = "a game from Python";
const FETCHING = "Fetching the board…";
const THINKING = "The others are thinking…";
const path = () => `envs/${session.id}`;
/** Python has chosen such a game's config and opponents, and knows only this session. */
const hosted = () => session?.name === PYTHONS_NAME;
/** A Python function may have a memory, from which no move can be taken back. */
const canUndo = () => !session.opponents.includes("guest");

/** Runs one thing at a time. */
const exclusive = (work) => guarded(async (...args) => {
  if ($("#play").ariaBusy === "true") return;
  $("#play").ariaBusy = true;
  try {
    await work(...args);
  } catch (error) {
    throw new Error(inPlainWords(error));
  } finally {
    if (session && !$("#play").hidden) history.replaceState(null, "", `#play/${session.id}`);
    $("#play").ariaBusy = false;
  }
});

async function open(next) {
  session = next;
  sessionStorage.setItem("game", session.id);
  $("#options").open = false;
  for (const part of document.querySelectorAll("#setup .choice")) part.hidden = hosted();
  offerAdvisers(await persist(FETCHING, "GET", `viewer/${path()}/bots`));
  await refresh();
}

/** Takes up the game that the address names, or else this tab's last. */
export const resume = exclusive(async () => {
  const id = addressed("#play") ?? sessionStorage.getItem("game");
  if (!id) return;
  const found = await persist(FETCHING, "GET", `v1/envs/${id}`).catch((error) => {
    if (!error.gone) throw error;
    if (id === sessionStorage.getItem("game")) sessionStorage.removeItem("game");
    history.replaceState(null, "", "#play");
    throw new Error("The game of that address is no longer on the server.");
  });
  if (![NAME, PYTHONS_NAME].includes(found.name)) throw new Error("That session is not a game from this page. It can be seen under Watch.");
  if (found.id !== session?.id) showSettings(found);
  await open(found);
});

function givenUp() {
  $("#confirm").returnValue = "";
  $("#confirm").showModal();
  return new Promise((answer) => ($("#confirm").onclose = () => answer($("#confirm").returnValue)));
}

/** The seed is text, since a number here would lose some of its digits. */
const start = exclusive(async (recipe, seed) => {
  if (scene?.earlier && !scene.ending && !(await givenUp())) return;
  if (hosted()) return dealAgain(seed);
  const body = JSON.stringify({ ...recipe, name: NAME, autoreset: "disabled", record: 1, extras: ["events"] });
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const next = await persist("Dealing…", "POST", "v1/envs", seed ? `{"seed":${BigInt(seed)},${body.slice(1)}` : body, { key });
  if (session) await call("DELETE", `v1/${path()}`, undefined, { patience: PATIENCE }).catch(() => {}); // if not, it expires
  await open(next);
  if (next.warnings) report({ message: next.warnings.join(" ") });
  scrollTo(0, 0);
});

async function dealAgain(seed) {
  await change("Dealing…", `v1/${path()}/reset`, `{"seed":${seed ? BigInt(seed) : null},"seq":${scene.seq}}`);
  $("#options").open = false;
  scrollTo(0, 0);
}

export const openPlay = (games) => openSetup(games, start, () => offerAdvisers());

/** Does something to the game as it is shown. If that fails, it shows the game as it is. */
async function onShown(work) {
  try {
    await work();
  } catch (error) {
    if (error.gone) throw new Error("This game is no longer on the server. Start a new one.");
    await refresh();
    throw error.code === "seq_conflict" ? new Error("The game had moved on elsewhere, and is now shown as it stands.") : error;
  }
}

const change = (waiting, route, body) => onShown(() => persist(waiting, "POST", route, body).then(refresh));

const step = exclusive((action) =>
  change(session.players > 1 ? THINKING : "Making your move…", `v1/${path()}/step`, { actions: [action], seq: scene.seq }));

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

/** Returns the scene once it is the person's turn, or the game is over. */
async function nextScene() {
  for (let polls = 0; ; polls++) {
    const next = await persist(FETCHING, "GET", `viewer/${path()}/scene?player=${session.seat}`);
    if (next.ending || next.legal.length) return next;
    if (polls === 5) [$("#status").textContent, $("#turn").hidden] = [THINKING, false];
    await sleep(Math.min(10 * polls, 250));
  }
}

async function refresh() {
  scene = await nextScene();
  const { actions } = session.spec;
  const others = session.opponents.map((name) => (name === "guest" ? "a Python function" : withFileNames(name)));
  const names = Array.from({ length: session.players }, (_, seat) => (seat ? (others[seat - 1] ?? others[0]) : "you"));
  const places = scene.legal.filter((action) => actions[action].startsWith("place "));
  const buttons = scene.legal.map((action, i) => element("button", { value: action, onclick: () => move(action) }, scene.labels[i]));
  const scoring = (button) => actions[button.value].startsWith("quest "); // these come first, where a phone shows them
  buttons.sort((a, b) => scoring(b) - scoring(a));
  $("#moves").replaceChildren(...buttons.filter((button) => !places.includes(Number(button.value))));
  $(".choices").scrollTop = 0;
  $("#status").textContent = scene.ending ? verdict(scene.ending, names) : scene.prompt.replace(/^Seat \d to /, "Your move: ");
  $("#rivals").textContent = names.slice(1).map((name, i) => `Seat ${i + 1} is ${name}.`).join(" ");
  $("#scores").textContent = scene.scores.map((score, seat) => `${seat ? `Seat\u00a0${seat}` : "Your score"}:\u00a0${score}`).join(" · ");
  $("#placer").hidden = !places.length;
  $("#hint").hidden = $("#adviser").hidden = Boolean(scene.ending);
  $("#save").hidden = $("#again").hidden = !scene.ending;
  Object.assign($("#undo"), { disabled: !scene.earlier, hidden: !canUndo() });
  $("#turn").hidden = false;
  forgetHint();
  showScene("#play", scene, names, () => {
    makeClickable(places);
    reveal();
  });
  if (!document.activeElement.matches(".log ol")) $("#turn").focus({ preventScroll: true });
}

/** On a phone, scrolls what the decision is about into the part of the screen that the buttons leave free. */
function reveal() {
  if (!narrow.matches) return;
  const covered = getComputedStyle($("#turn")).position === "sticky" ? $("#turn").offsetHeight : 0;
  document.documentElement.style.scrollPaddingBottom = `${covered + 8}px`;
  const target = scene.ending ? $("#play .ending") : ($("#play .grid") ?? $("#play .hinted") ?? $("#play .legal"));
  target?.scrollIntoView({ block: "nearest" });
}

function makeClickable(places) {
  for (const area of document.querySelectorAll("#play [data-actions]")) {
    const action = area.dataset.actions.split(" ").map(Number).find((one) => scene.legal.includes(one));
    if (action === undefined) continue;
    area.classList.add("legal");
    area.onclick = () => move(action);
  }
  const [target, { grid }] = [$("#play [data-shape]"), session.spec];
  if (!places.length) placer = null;
  else placer = grid ? new Placer(target, grid, places, move) : new Chooser(target, scene.spots, move);
}

const askForHint = () => persist("Thinking of a hint…", "GET", `viewer/${path()}/hint?bot=${$("#adviser").value}&seq=${scene.seq}`);
const advise = exclusive(() => onShown(async () => {
  showHint(await askForHint(), scene, () => placer); // a redraw makes a new placer
  reveal();
}));

let undos = 0; // that are asked for, and not yet done
const undoAll = exclusive(async () => {
  try {
    for (; undos > 0 && scene.earlier; undos--) await change("Taking your move back…", `viewer/${path()}/undo?seq=${scene.seq}`);
  } finally {
    undos = 0;
  }
});

/** A press during an undo is one more. */
function undo() {
  if (undos || $("#play").ariaBusy !== "true") undos++;
  return undoAll();
}

$("#again").onclick = () => $("#setup").requestSubmit();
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
  if (event.repeat && ["enter", " ", "u", "h"].includes(event.key.toLowerCase())) return event.preventDefault(); // a held key acts once
  const placing = placer && {
    r: () => placer.turn(),
    arrowright: () => placer.slide(0, 1),
    arrowleft: () => placer.slide(0, -1),
    arrowup: () => placer.slide(-1, 0),
    arrowdown: () => placer.slide(1, 0),
    enter: !event.target.matches("button, a, summary, input") && (() => placer.place()),
  };
  const act = { h: !scene.ending && advise, u: scene.earlier && canUndo() && undo, ...placing }[event.key.toLowerCase()];
  if (!act || (event.key.startsWith("Arrow") && event.target.matches(".log ol"))) return; // there, the arrows scroll
  event.preventDefault();
  if (!event.target.matches(".log ol")) $("#turn").focus({ preventScroll: true });
  act();
});
