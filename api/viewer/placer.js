// Turns, previews and places a piece. It offers only what the mask allows.
import { $, element, shape } from "./page.js";

/** Returns the squares of a shape, as [row, col], mirrored for o from 4 up and turned o quarters clockwise. */
function orient(rows, o) {
  let cells = rows.flatMap((row, r) => [...row].flatMap((square, c) => (square === "#" ? [[r, o < 4 ? c : row.length - 1 - c]] : [])));
  for (let turn = 0; turn < o % 4; turn++) {
    const bottom = Math.max(...cells.map(([r]) => r));
    cells = cells.map(([r, c]) => [c, bottom - r]);
  }
  return cells;
}

const mean = (numbers) => numbers.reduce((sum, n) => sum + n) / numbers.length;
const distance = ([row, col], [r, c]) => Math.hypot(r - row, c - col);
const nearest = (spots, to) => spots.reduce((best, spot) => (best && distance(best.middle, to) <= distance(spot.middle, to) ? best : spot), null);

export class Placer {
  /** The target is the grid's first square, in the picture. */
  constructor(target, grid, actions, move) {
    const [x, y, side] = ["x", "y", "width"].map((name) => Number(target.getAttribute(name)));
    const rows = target.dataset.shape.split(" ");
    const shapes = Array.from({ length: grid.orientations }, (_, o) => orient(rows, o));
    const area = grid.rows * grid.cols;
    this.move = move;
    this.hinted = []; // the spot of a hint, which the pointer finds again on any of its squares
    this.color = target.dataset.color;
    this.box = ([r, c]) => ({ x: x + c * side, y: y + r * side, width: side, height: side });
    this.spots = actions.map((action) => {
      const at = action - grid.first;
      const [o, top, left] = [Math.floor(at / area), Math.floor((at % area) / grid.cols), at % grid.cols];
      const cells = shapes[o].map(([r, c]) => [top + r, left + c]);
      return { action, o, cells, middle: [0, 1].map((axis) => mean(cells.map((cell) => cell[axis]))) };
    });
    this.poses = [...new Set(this.spots.map((spot) => spot.o))];
    $("#poses").replaceChildren(...this.poses.map((o) => this.poseButton(shapes[o], o)));

    this.preview = target.parentNode.appendChild(shape("g", {}));
    const surface = target.parentNode.appendChild(shape("rect", { x, y, width: grid.cols * side, height: grid.rows * side, class: "grid" }));
    const under = ({ clientX, clientY }) => {
      const point = new DOMPoint(clientX, clientY).matrixTransform(surface.getScreenCTM().inverse());
      return [Math.floor((point.y - y) / side), Math.floor((point.x - x) / side)];
    };
    // A mouse previews by hovering, and a finger by its first tap. A click on what is shown places it.
    surface.onpointermove = (event) => {
      const cell = under(event);
      if (event.pointerType === "mouse") this.choose(this.covering(cell, this.hinted) ?? this.covering(cell, this.alike()));
    };
    surface.onclick = (event) => {
      const cell = under(event);
      if (this.aimed && this.covering(cell, [this.spot])) this.place();
      else this.choose(this.covering(cell, this.alike()) ?? this.covering(cell, this.spots));
    };
    this.choose(this.spots[0]);
    this.aimed = false; // nobody has chosen that one
  }

  poseButton(cells, o) {
    const size = Math.max(...cells.flat()) + 1;
    const squares = cells.map(([y, x]) => shape("rect", { x, y, width: 0.92, height: 0.92, rx: 0.12, fill: this.color }));
    const ariaLabel = `${o < 4 ? "As drawn" : "Mirrored"}, turned ${o % 4} quarters`;
    const onclick = () => this.turnTo(o);
    return element("button", { ariaLabel, title: ariaLabel, onclick }, shape("svg", { width: 32, height: 32, viewBox: `0 0 ${size} ${size}` }, ...squares));
  }

  /** Returns the spots of one pose. */
  alike(o = this.spot.o) {
    return this.spots.filter((spot) => spot.o === o);
  }

  /** Returns the one of those spots that lies most squarely on a square. */
  covering([row, col], spots) {
    return nearest(spots.filter(({ cells }) => cells.some(([r, c]) => r === row && c === col)), [row, col]);
  }

  /** Shows a spot. Turns keep to the place that was last chosen, so that the piece does not drift. */
  choose(spot, pivot = spot?.middle) {
    if (!spot) return;
    Object.assign(this, { spot, pivot, aimed: true });
    this.preview.replaceChildren(...spot.cells.map((cell) => shape("rect", { ...this.box(cell), rx: 3, fill: this.color, class: "preview" })));
    this.poses.forEach((o, i) => ($("#poses").children[i].ariaPressed = o === spot.o));
  }

  select(action) {
    this.hinted = this.spots.filter((spot) => spot.action === action);
    this.choose(this.hinted[0]);
  }

  turnTo(o) {
    this.hinted = [];
    this.choose(nearest(this.alike(o), this.pivot), this.pivot);
  }

  turn() {
    this.turnTo(this.poses[(this.poses.indexOf(this.spot.o) + 1) % this.poses.length]);
  }

  /** Goes to the nearest spot that lies that way, and straight on if it can. */
  slide(down, right) {
    const [row, col] = this.spot.middle;
    const ahead = this.alike().filter(({ middle: [r, c] }) => (r - row) * down + (c - col) * right > 0.5);
    const straight = ahead.filter(({ middle: [r, c] }) => Math.abs(down ? c - col : r - row) < 0.5);
    this.choose(nearest(straight.length ? straight : ahead, this.spot.middle));
  }

  place() {
    this.move(this.spot.action);
  }
}
