// The form for a new game, made from what /v1/games says of each.
import { $, element, guarded, onFile, report } from "./page.js";
import { call } from "./server.js";

const form = $("#setup");
let game = null;
let chosen = null; // a file, its bytes when it was read, and what it sets beyond the form's fields

/** Lists the networks that were sent from this tab, as their names on the server and their files'. */
export const ownNetworks = () => Object.entries(JSON.parse(sessionStorage.getItem("networks") ?? "{}"));
export const withFileNames = (text) => ownNetworks().reduce((spelled, [name, file]) => spelled.replaceAll(name, () => file), text);

function field(key, schema, value) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  const input = choices
    ? element("select", {}, ...choices.map((choice) => new Option(choice)))
    : element("input", schema.type ? { type: "number", min: schema.minimum, max: schema.maximum, step: schema.type === "number" ? "any" : 1, required: true } : {});
  Object.assign(input, { name: key, value });
  return element("label", { title: schema.description }, key[0].toUpperCase() + key.slice(1).replaceAll("_", " "), input);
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
    const select = element("select", {}, ...game.bots.map((bot) => new Option(bot)), ...ownNetworks().map(([name, file]) => new Option(file, name)));
    select.value = before[i] ?? before[0];
    select.value ||= game.bots[0];
    return element("label", {}, `Seat ${i + 1}`, select);
  }));
}

function offerSettings() {
  const simple = Object.entries(game.config).filter(([key, value]) => typeof value !== "object" && key !== "reward");
  $("#summary").textContent = game.summary;
  $("#settings").replaceChildren(...simple.map(([key, value]) => field(key, game.config_schema.properties[key], value)));
  offerOpponents([]);
  keep(null);
}

function keep(file) {
  chosen = file;
  $("#chosen").hidden = !file;
  $("#chosen span").textContent = file && `Using ${file.file.name}.`;
}

/** Fills in the form from a file, so that it shows what will be played. */
async function readConfig(file) {
  keep(null);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { config, warnings } = await call("POST", `viewer/config?game=${game.name}`, new Blob([bytes]));
  for (const input of fields()) {
    if (input.name in config) input.value = config[input.name];
    delete config[input.name];
  }
  offerOpponents();
  keep({ file, bytes, config });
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
  form.game.value = session.game;
  form.game.onchange();
  for (const input of fields()) input.value = session.spec.config[input.name];
  offerOpponents(session.opponents);
}

export function openSetup(games, start, onNetwork) {
  form.game.replaceChildren(...games.map(({ name }) => new Option(name)));
  form.game.onchange = () => {
    game = games[form.game.selectedIndex];
    offerSettings();
  };
  $("#settings").oninput = (event) => event.target.name === "players" && offerOpponents();
  $("#chosen button").onclick = () => keep(null);
  onFile(form.file, readConfig);
  onFile(form.network, async (file) => {
    const { name } = await call("POST", "v1/networks", file);
    sessionStorage.setItem("networks", JSON.stringify({ ...Object.fromEntries(ownNetworks()), [name]: file.name }));
    offerOpponents([name]);
    onNetwork();
  });
  form.onsubmit = guarded(async (event) => {
    event.preventDefault();
    if (BigInt(form.seed.value) >= 2n ** 64n) throw new Error(`The seed may be at most ${2n ** 64n - 1n}.`);
    if (chosen) await catchUp();
    const config = { ...chosen?.config, ...Object.fromEntries(fields().map((input) => [input.name, valueOf(input)])) };
    await start({ game: game.name, config, opponents: opponents().map((select) => select.value) }, form.seed.value.trim());
  });
  form.game.onchange();
}
