// "How to play": the game's own rules, for the game on the page or the one in the form.
import { $, element } from "./page.js";

const HOW_TO_MOVE = "The words in quotes are the moves' names. On this page you need not type them, since each move has a button or a place on the board.";

/** Lines that start with a dash are a list. */
export const paragraphs = (rules) => rules.trim().split("\n\n").flatMap((block) => {
  const [text, ...items] = block.split("\n- ");
  return [element("p", {}, text), ...(items.length ? [element("ul", {}, ...items.map((item) => element("li", {}, item)))] : [])];
});

export function showRules(rules) {
  $("#rules div").replaceChildren(...paragraphs(rules), element("p", { className: "note" }, HOW_TO_MOVE));
  $("#rules").showModal();
  $("#rules div").scrollTop = 0;
}
