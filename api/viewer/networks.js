// The networks that were sent from this tab. The server knows each by a hash, and people know it by its file's name.
import { $, element, onFile } from "./page.js";
import { call } from "./server.js";

const stored = () => JSON.parse(sessionStorage.getItem("networks") ?? "{}");
let onChange = null;

export const networkOptions = (prefix = "") => Object.entries(stored()).map(([name, label]) => new Option(prefix + label, name));
export const withFileNames = (text) => Object.entries(stored()).reduce((spelled, [name, label]) => spelled.replaceAll(name, () => label), text);

/** Returns an error's message, in the page's own words if a network has caused it. */
export function inPlainWords({ code, reason, message }) {
  const [, name] = reason?.match(/network "([^"]+)"/) ?? [];
  if (!name) return withFileNames(message);
  const label = stored()[name] ?? name;
  if (code === "unknown_bot") return `The server no longer has ${label}. Choose its file again.`;
  const [cause] = reason.replace(/.*?does not fit: /, "").split(";");
  return `${label} cannot play this game, since ${/inputs|outputs/.test(cause) ? "it was trained for another number of players, or other settings" : cause}.`;
}

function save(networks, added) {
  sessionStorage.setItem("networks", JSON.stringify(networks));
  list();
  onChange(added);
}

function remove(name) {
  const networks = stored();
  delete networks[name];
  save(networks);
}

function list() {
  $("#networks").replaceChildren(...Object.entries(stored()).map(([name, label]) =>
    element("p", { className: "note" }, `${label} `, element("button", { type: "button", ariaLabel: `Remove ${label}`, onclick: () => remove(name) }, "Remove"))));
}

async function add(file) {
  const { name } = await call("POST", "v1/networks", file);
  const networks = stored();
  for (let copy = 1; !networks[name]; copy++) {
    const label = copy > 1 ? `${file.name} (${copy})` : file.name;
    if (!Object.values(networks).includes(label)) networks[name] = label;
  }
  save(networks, name);
}

/** `changed` is called when the list has changed, with the name of any network that is new. */
export function openNetworks(changed) {
  onChange = changed;
  onFile($("#setup").network, add);
  list();
}
