// Asks a player what it would do, and a network or a search also how it rates the best few moves.
import { networkOptions } from "./networks.js";
import { $, element, say } from "./page.js";

let bots = [];
let picked = false;
$("#adviser").onchange = () => (picked = true);

/** Takes the bots that fit the game, if that has changed. */
export function offerAdvisers(fitting = bots) {
  const [select, chosen] = [$("#adviser"), $("#adviser").value];
  bots = fitting.filter((name) => name !== "random");
  const names = [...bots.filter((name) => name === "expert"), ...bots.filter((name) => name !== "expert")];
  select.replaceChildren(...names.map((name) => new Option(`from ${name}`, name)), ...networkOptions("from "));
  if (picked && [...select.options].some((option) => option.value === chosen)) select.value = chosen;
}

export function forgetHint() {
  $("#advice").hidden = true;
  unmark();
}

function unmark() {
  for (const area of document.querySelectorAll(".hinted")) area.classList.remove("hinted");
  for (const button of $("#moves").children) button.ariaPressed = null;
}

/** Shows the server's hint for the scene. A click on one of its moves points that out, and does not make it. */
export function showHint({ moves, outlook }, scene, currentPlacer) {
  const rated = moves.filter(({ rating }) => rating).map(({ action, rating }) =>
    element("button", { onclick: () => pointOut(action, currentPlacer()) }, scene.labels[scene.legal.indexOf(action)], element("small", {}, ` ${rating}`)));
  $("#likeliest").replaceChildren(...rated);
  say("#outlook", outlook);
  $("#advice").hidden = !rated.length && !outlook;
  pointOut(moves[0].action, currentPlacer());
}

function pointOut(action, placer) {
  unmark();
  const button = $(`#moves [value="${action}"]`);
  if (!button) {
    placer.select(action);
    return $("#place").focus({ preventScroll: true });
  }
  button.ariaPressed = true;
  $(`#play .legal[data-actions~="${action}"]`)?.classList.add("hinted");
  button.scrollIntoView({ block: "nearest" });
  if (!placer) button.focus({ preventScroll: true }); // while a piece is shown, Enter places it
}
