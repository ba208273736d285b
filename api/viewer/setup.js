// The form for a new game, made from what /v1/games says of each.
import { $, element, guarded, readText } from "./page.js";

const form = $("#setup");

function field(key, schema, value) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  const input = choices
    ? element("select", {}, ...choices.map((choice) => new Option(choice)))
    : element("input", schema.type ? { type: "number", min: schema.minimum, max: schema.maximum, required: true } : {});
  Object.assign(input, { name: key, value });
  return element("label", { title: schema.description }, key[0].toUpperCase() + key.slice(1).replaceAll("_", " "), input);
}

function offerOpponents(game) {
  const others = Math.min((form.players?.valueAsNumber || 1) - 1, 3);
  $("#opponents").replaceChildren(...Array.from({ length: Math.max(others, 0) }, (_, i) =>
    element("label", {}, `Seat ${i + 1}`, element("select", {}, ...game.bots.map((bot) => new Option(bot))))));
}

function offerSettings(game) {
  const simple = Object.entries(game.config).filter(([key, value]) => typeof value !== "object" && key !== "reward");
  $("#summary").textContent = game.summary;
  $("#settings").replaceChildren(...simple.map(([key, value]) => field(key, game.config_schema.properties[key], value)));
  offerOpponents(game);
}

/** Returns the config that a file stands for: a config itself, or the content or instances of one. */
async function readConfig(file, game) {
  let data;
  try {
    data = JSON.parse(await readText(file));
  } catch (error) {
    const advice = "The page reads JSON; for YAML, save what `longline games GAME --config FILE --json` prints.";
    throw new Error(`${file.name}: ${error.message}. ${advice}`);
  }
  data = data?.config ?? data;
  const keys = Object.keys(data ?? {}).map((key) => key.toLowerCase());
  if (keys.some((key) => key in game.config)) return Object.fromEntries(keys.map((key, i) => [key, Object.values(data)[i]]));
  return { ["content" in game.config ? "content" : "instances"]: data };
}

export function openSetup(games, start) {
  const chosen = () => games[form.game.selectedIndex];
  form.game.replaceChildren(...games.map((game) => new Option(game.name)));
  form.game.onchange = () => offerSettings(chosen());
  $("#settings").oninput = (event) => event.target.name === "players" && offerOpponents(chosen());
  form.onsubmit = guarded(async (event) => {
    event.preventDefault();
    const config = {};
    for (const { name, value } of $("#settings").querySelectorAll("[name]")) {
      config[name] = /^(\d+|true|false)$/.test(value) ? JSON.parse(value) : value;
    }
    if (form.file.files.length) Object.assign(config, await readConfig(form.file.files[0], chosen()));
    const bots = [...$("#opponents").querySelectorAll("select")].map((select) => select.value);
    const opponents = bots.length && bots.length === config.players - 1 ? bots : bots[0] ?? chosen().bots[0];
    await start({ game: chosen().name, config, opponents, seed: form.seed.value ? Number(form.seed.value) : null });
  });
  offerSettings(chosen());
}
