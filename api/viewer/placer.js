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

export class Placer {
  constructor(svg, grid, actions, move) {
    const target = svg.querySelector("[data-shape]");
    const [x, y, side] = ["x", "y", "width"].map((name) => Number(target.getAttribute(name)));
    const rows = target.dataset.shape.split(" ");
    const area = grid.rows * grid.cols;
    this.move = move;
    this.color = target.dataset.color;
    this.box = ([r, c]) => ({ x: x + c * side, y: y + r * side, width: side, height: side });
    this.spots = actions.map((action) => {
      const at = action - grid.first;
      const [o, top, left] = [Math.floor(at / area), Math.floor((at % area) / grid.cols), at % grid.cols];
      return { action, o, cells: orient(rows, o).map(([r, c]) => [top + r, left + c]) };
    });
    this.poses = [...new Set(this.spots.map((spot) => spot.o))];
    $("#poses").replaceChildren(...this.poses.map((o) => this.poseButton(orient(rows, o), o)));

    this.preview = svg.appendChild(shape("g", {}));
    for (let i = 0; i < area; i++) {
      const cell = [Math.floor(i / grid.cols), i % grid.cols];
      const square = svg.appendChild(shape("rect", { ...this.box(cell), class: "square" }));
      // A mouse previews by hovering, and a finger by its first tap.
      square.onpointermove = (event) => event.pointerType === "mouse" && this.choose(this.covering(cell));
      square.onclick = () => (this.covering(cell) === this.spot ? this.place() : this.choose(this.covering(cell)));
    }
    this.choose(this.spots[0]);
  }

  poseButton(cells, o) {
    const size = Math.max(...cells.flat()) + 1;
    const squares = cells.map(([y, x]) => shape("rect", { x, y, width: 0.92, height: 0.92, rx: 0.12, fill: this.color }));
    const ariaLabel = `${o < 4 ? "As drawn" : "Mirrored"}, turned ${o % 4} quarters`;
    const onclick = () => this.choose(this.spots.find((spot) => spot.o === o));
    return element("button", { ariaLabel, title: ariaLabel, onclick }, shape("svg", { width: 44, height: 44, viewBox: `0 0 ${size} ${size}` }, ...squares));
  }

  /** Returns the spot, in the present pose, that lies most squarely on a square. */
  covering([row, col]) {
    const distance = ({ cells }) => cells.reduce((sum, [r, c]) => sum + (r - row) ** 2 + (c - col) ** 2, 0);
    const covers = ({ o, cells }) => o === this.spot.o && cells.some(([r, c]) => r === row && c === col);
    return this.spots.filter(covers).sort((a, b) => distance(a) - distance(b))[0];
  }

  choose(spot) {
    if (!spot) return;
    this.spot = spot;
    this.preview.replaceChildren(...spot.cells.map((cell) => shape("rect", { ...this.box(cell), rx: 4, fill: this.color, class: "preview" })));
    this.poses.forEach((o, i) => ($("#poses").children[i].ariaPressed = o === spot.o));
  }

  select(action) {
    this.choose(this.spots.find((spot) => spot.action === action));
  }

  turn() {
    const o = this.poses[(this.poses.indexOf(this.spot.o) + 1) % this.poses.length];
    this.choose(this.spots.find((spot) => spot.o === o));
  }

  slide(by) {
    const spots = this.spots.filter((spot) => spot.o === this.spot.o);
    this.choose(spots.at((spots.indexOf(this.spot) + by) % spots.length));
  }

  place() {
    this.move(this.spot.action);
  }
}
