// Previews and places an item in a game without a grid, where the server draws each way that it can lie.
import { $, element, shape } from "./page.js";

const mean = (numbers) => numbers.reduce((sum, n) => sum + n) / numbers.length;
const middleOf = (faces) => [0, 1].map((axis) => mean(faces.flat().filter((_, i) => i % 2 === axis)));

/** Reports whether a point lies on the same side of all a face's edges. The face is a list of x and y by turns. */
function holds(face, x, y) {
  const sides = [];
  for (let i = 0; i < face.length; i += 2) {
    const [x0, y0, x1, y1] = [0, 1, 2, 3].map((k) => face[(i + k) % face.length]);
    sides.push((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
  }
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

/** It has the methods of a Placer. */
export class Chooser {
  /** The target is the area of the spots, in the picture. */
  constructor(target, spots, move) {
    this.move = move;
    this.color = target.dataset.color;
    this.spots = spots.map((spot) => ({ ...spot, middle: middleOf(spot.faces) }));
    $("#poses").replaceChildren(element("button", { onclick: () => this.turn() }, "Turn"));

    this.preview = target.parentNode.appendChild(shape("g", {}));
    const area = Object.fromEntries(["x", "y", "width", "height"].map((name) => [name, target.getAttribute(name)]));
    const surface = target.parentNode.appendChild(shape("rect", { ...area, class: "grid" }));
    const nearest = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(surface.getScreenCTM().inverse());
      if (this.hinted?.faces.some((face) => holds(face, x, y))) return this.hinted;
      const distance = ({ middle }) => Math.hypot(middle[0] - x, middle[1] - y);
      return this.spots.reduce((best, spot) => (distance(spot) < distance(best) ? spot : best));
    };
    // A mouse previews by hovering, and a finger by its first tap. A click on what is shown places it.
    surface.onpointermove = (event) => event.pointerType === "mouse" && this.choose(nearest(event));
    surface.onclick = (event) => (this.aimed && (event.pointerType === "mouse" || nearest(event) === this.spot) ? this.place() : this.choose(nearest(event)));
    this.choose(this.spots[0]);
    this.aimed = false; // nobody has chosen that one
  }

  choose(spot) {
    Object.assign(this, { spot, aimed: true });
    this.preview.replaceChildren(...spot.faces.map((face) => shape("polygon", { points: face.join(" "), fill: this.color, class: "preview" })));
  }

  select(action) {
    this.hinted = this.spots.find((spot) => spot.action === action);
    this.choose(this.hinted);
  }

  /** Shows the next way to lie in the same place. */
  turn() {
    this.hinted = null;
    const alike = this.spots.filter((spot) => spot.place === this.spot.place);
    this.choose(alike[(alike.indexOf(this.spot) + 1) % alike.length]);
  }

  /** Goes to the next place, or for up and left to the one before. */
  slide(down, right) {
    const places = [...new Set(this.spots.map((spot) => spot.place))];
    const next = places.at((places.indexOf(this.spot.place) + down + right) % places.length);
    this.choose(this.spots.find((spot) => spot.place === next));
  }

  place() {
    this.move(this.spot.action);
  }
}
