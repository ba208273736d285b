// Asks a bot what it would do, and a network also how likely it finds each move.
import { $, element } from "./page.js";
import { ownNetworks } from "./setup.js";

const MOST_SPOTS = 4;
let bots = [];
let picked = false;
$("#adviser").onchange = () => (picked = true);

/** Takes the bots that fit the game, if that has changed. */
export function offerAdvisers(fitting = bots) {
  const [select, chosen] = [$("#adviser"), $("#adviser").value];
  bots = fitting.filter((name) => name !== "random");
  const names = [...bots.filter((name) => name === "expert"), ...bots.filter((name) => name !== "expert")];
  select.replaceChildren(...names.map((name) => new Option(`from ${name}`, name)), ...ownNetworks().map(([name, file]) => new Option(`from ${file}`, name)));
  if (picked && [...select.options].some((option) => option.value === chosen)) select.value = chosen;
}

export function forgetHint() {
  $("#likeliest").replaceChildren();
  for (const area of document.querySelectorAll(".hinted")) area.classList.remove("hinted");
  for (const button of $("#moves").children) {
    button.ariaPressed = null;
    button.querySelector("small")?.remove();
  }
}

const percent = (chance) => element("small", {}, ` ${chance > 0 && chance < 0.005 ? "<1" : Math.round(100 * chance)}%`);

export async function hint(session, placer, ask) {
  const bot = $("#adviser").value;
  const reply = await ask(`suggest?bot=${bot}&probabilities=${/^(expert|net-)/.test(bot)}`);
  const [[action], chances] = [reply.actions, reply.probabilities?.[0]];
  forgetHint();
  if (chances) {
    for (const button of $("#moves").children) button.append(percent(chances[button.value]));
    const spots = (placer?.spots ?? []).filter((spot) => chances[spot.action] > 0).sort((a, b) => chances[b.action] - chances[a.action]);
    $("#likeliest").append(...spots.slice(0, MOST_SPOTS).map((spot) =>
      element("button", { onclick: () => show(placer, spot.action) }, session.spec.actions[spot.action], percent(chances[spot.action]))));
  }
  const button = $(`#moves [value="${action}"]`);
  if (!button) return show(placer, action);
  button.ariaPressed = true;
  $(`#play .legal[data-actions~="${action}"]`)?.classList.add("hinted");
  button.scrollIntoView({ block: "nearest" });
  if (!placer) button.focus({ preventScroll: true }); // while a piece is shown, Enter places it
}

function show(placer, action) {
  placer.select(action);
  $("#place").focus({ preventScroll: true });
}
