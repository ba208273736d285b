// The form for a new game, made from what /v1/games says of each.
import { networkOptions, openNetworks } from "./networks.js";
import { $, element, guarded, onFile, report } from "./page.js";
import { paragraphs, showRules } from "./rules.js";
import { call } from "./server.js";

const form = $("#setup");
let games = [];
let game = null;
// A file's name, and what it sets beyond the form's fields. Until a reload, it also has the file and its bytes as they were read.
let chosen = null;

function field(key, schema, value) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  const input = choices
    ? element("select", {}, ...choices.map((choice) => new Option(choice)))
    : element("input", schema.type ? { type: "number", min: schema.minimum, max: schema.maximum, step: schema.type === "number" ? "any" : 1, required: true } : {});
  Object.assign(input, { name: key, value });
  const name = element("span", {}, key[0].toUpperCase() + key.slice(1).replaceAll("_", " "), element("small", {}, schema.description ?? ""));
  return element("label", {}, name, input);
}

function valueOf({ type, value }) {
  if (type === "number" || /^\s*\d+\s*$/.test(value)) return Number(value);
  return { true: true, false: false }[value] ?? value;
}

const fields = () => [...$("#settings").querySelectorAll("[name]")];
const opponents = () => [...$("#opponents").querySelectorAll("select")];

function offerOpponents(before = opponents().map((select) => select.value)) {
  const others = Math.min((form.players?.valueAsNumber || 1) - 1, 3);
  $("#opponents").replaceChildren(...Array.from({ length: Math.max(others, 0) }, (_, i) => {
    const select = element("select", {}, ...game.bots.map((bot) => new Option(bot)), ...networkOptions());
    select.value = before[i] ?? before[0];
    select.value ||= game.bots[0];
    return element("label", {}, `Seat ${i + 1}`, select);
  }));
}

function offerSettings() {
  const simple = Object.entries(game.config).filter(([key, value]) => typeof value !== "object" && key !== "reward");
  $("#summary").textContent = game.summary;
  $("#settings").replaceChildren(...simple.map(([key, value]) => field(key, game.config_schema.properties[key], value)));
  $("#intro")?.replaceChildren(...paragraphs(game.spec.rules).slice(0, 2));
  offerOpponents([]);
}

function keep(file) {
  chosen = file;
  $("#chosen").hidden = !file;
  $("#chosen span").textContent = file && `Using ${file.name}.`;
  sessionStorage.removeItem("file");
  if (!file) return;
  const settings = fields().map(({ name, value }) => [name, value]);
  try {
    sessionStorage.setItem("file", JSON.stringify({ game: game.name, settings, name: file.name, config: file.config }));
  } catch {
    $("#chosen span").append(" It is too large to be kept over a reload.");
  }
}

/** Takes up the file that was chosen before a reload. */
function restoreFile() {
  const saved = JSON.parse(sessionStorage.getItem("file"));
  if (!saved) return;
  choose(saved.game);
  for (const [name, value] of saved.settings) form.elements[name].value = value;
  offerOpponents();
  keep(saved);
}

function choose(name) {
  form.game.value = name;
  game = games[form.game.selectedIndex];
  offerSettings();
}

const config = () => ({ ...chosen?.config, ...Object.fromEntries(fields().map((input) => [input.name, valueOf(input)])) });

/** Fills in the form from a file, so that it shows what will be played. */
async function readConfig(file) {
  keep(null);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { config: keys, warnings } = await call("POST", `viewer/config?game=${game.name}`, new Blob([bytes]));
  for (const input of fields()) {
    if (input.name in keys) input.value = keys[input.name];
    delete keys[input.name];
  }
  offerOpponents();
  keep({ name: file.name, config: keys, file, bytes });
  if (warnings.length) report({ message: `${file.name}: ${warnings.join("; ").replaceAll("-: ", "")}` });
}

/** Reads the chosen file again if it has changed on disk. Some browsers then let only the user open it. */
async function catchUp() {
  const { file, bytes } = chosen;
  const now = await file.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => null);
  if (!now) {
    keep(null);
    throw new Error(`${file.name} has changed since you chose it. Choose it again.`);
  }
  if (now.length !== bytes.length || now.some((byte, i) => byte !== bytes[i])) await readConfig(file);
}

/** Fills in the form from a game that was begun elsewhere, or before a reload. */
export function showSettings(session) {
  if (chosen) return; // the form is that of the file, which is for the next game
  choose(session.game);
  for (const input of fields()) input.value = session.spec.config[input.name];
  offerOpponents(session.opponents);
}

export function openSetup(all, start, onNetworks) {
  games = all;
  form.game.replaceChildren(...games.map(({ name }) => new Option(name)));
  form.game.onchange = () => {
    keep(null);
    choose(form.game.value);
  };
  $("#settings").oninput = (event) => event.target.name === "players" && offerOpponents();
  $("#chosen button").onclick = () => keep(null);
  $("#explain").onclick = guarded(async () => showRules((await call("POST", "viewer/rules", { game: game.name, config: config() })).rules));
  onFile(form.file, readConfig);
  openNetworks((added) => {
    offerOpponents(added && [added]);
    onNetworks();
  });
  form.onsubmit = guarded(async (event) => {
    event.preventDefault();
    if (BigInt(form.seed.value) >= 2n ** 64n) throw new Error(`The seed may be at most ${2n ** 64n - 1n}.`);
    if (chosen?.file) await catchUp();
    await start({ game: game.name, config: config(), opponents: opponents().map((select) => select.value) }, form.seed.value.trim());
  });
  choose(games[0].name);
  restoreFile();
}
