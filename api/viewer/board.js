// Draws a scene's picture: whole on a wide page, and pane by pane on a narrow one.
import { element, shape } from "./page.js";

export const narrow = matchMedia("(max-width: 760px), (max-height: 500px)");

const area = ({ X, Y, W, H }, grow = 0) => ({ x: X - grow, y: Y - grow, width: W + 2 * grow, height: H + 2 * grow });

export function drawBoard(board, scene) {
  const svg = new DOMParser().parseFromString(scene.svg, "image/svg+xml").documentElement;
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", [...svg.querySelectorAll("text")].map((t) => t.textContent).join(". "));
  svg.append(...scene.changed.map((rect) => shape("rect", { ...area(rect, 3), rx: 7, class: "changed" })));
  const height = board.offsetHeight;
  board.style.minHeight = `${height}px`; // so that the page stays where it is scrolled to
  board.replaceChildren(svg);
  if (narrow.matches) board.replaceChildren(...inPanes(svg, scene));
  board.style.minHeight = "";
}

/** The picture must be on the page, where its figures can be measured. */
function inPanes(svg, scene) {
  const figures = [...svg.children].map((node) => ({ node, box: node.getBBox() }));
  const blocks = [element("div", { className: "top" }, element("b", {}, scene.headline), ` ${scene.piles}`, element("p", {}, scene.prompt))];
  if (scene.panes[0].W) blocks.push(element("section"));
  for (const pane of scene.panes) {
    if (!pane.W) {
      blocks.push(element("section", {}, ...(pane.Heading ? [element("h3", {}, pane.Heading)] : [])));
      continue;
    }
    const inside = figures.filter((figure) => figure.node.parentNode === svg && holds(pane, figure));
    if (inside.length) blocks.at(-1).append(cropped(inside, svg.getAttribute("font-family")));
  }
  return blocks;
}

/** A font may be wider than the server guessed, so a text belongs where it is anchored. */
function holds(pane, { node, box }) {
  if (node.tagName === "text") box = { x: Number(node.getAttribute("x")), y: Number(node.getAttribute("y")), width: 0, height: 0 };
  const { x, y, width, height } = area(pane, node.tagName === "text" ? 0.5 : 6);
  return box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height;
}

function cropped(figures, font) {
  const ends = (start, size) => [Math.min(...figures.map(({ box }) => box[start])) - 2, Math.max(...figures.map(({ box }) => box[start] + box[size])) + 2];
  const [[left, right], [top, bottom]] = [ends("x", "width"), ends("y", "height")];
  const attributes = { viewBox: `${left} ${top} ${right - left} ${bottom - top}`, width: right - left, "font-family": font };
  return shape("svg", attributes, ...figures.map(({ node }) => node));
}
