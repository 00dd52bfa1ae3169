// Draws the board from the SVG that web_page.py computed, which holds none of a record's text.

const board = JSON.parse(byId("board-data").textContent);
const HOP_MS = 190;
const MAX_TAP_DISTANCE = 30;
const MIDDLE_HOLE = 60;
const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;

const opposite = (colour) => board.colours.at(board.colours.indexOf(colour) - 3);

function cellsAfter(before, route) {
  const cells = [...before];
  const [start, end] = [route[0], route.at(-1)];
  if (route.length) [cells[start], cells[end]] = [cells[end], cells[start]];
  return cells.join("");
}

class Board {
  // The star and its holes are drawn once. Only the layers above them change with each move.
  constructor(svg, seating, bottom = "Blue") {
    Object.assign(this, { svg, seating, bottom });
    svg.setAttribute("viewBox", "5 48 528 594");
    svg.innerHTML = board.backgrounds[bottom];
    this.centres = board.centres[bottom];
    const turn = `rotate(${-60 * board.colours.indexOf(bottom)} ${this.centres[MIDDLE_HOLE]})`;
    board.names.forEach((_, hole) => this.drawAt(svg, hole, board.targets[seating.targets[hole]] ?? board.hole));
    // What is placed at a hole stays upright. Marks that come whole are turned with the board.
    this.layers = [{ class: "under", transform: turn }, {}, { class: "pieces" }, { class: "over", transform: turn }].map((layer) => add(svg, "g", layer));
  }

  drawAt(parent, hole, shapes) {
    const group = add(parent, "g", { transform: `translate(${this.centres[hole]})`, "data-hole": board.names[hole] });
    group.innerHTML = `${shapes}<title>${board.names[hole]}</title>`;
    return group;
  }

  drawRoute(layer, route) {
    const [line, start, landing, digits, end] = board.route;
    layer.innerHTML = line.replace(/points="[^"]*"/, `points="${route.map((hole) => this.centres[hole]).join(" ")}"`);
    this.drawAt(layer, route[0], start);
    route.slice(1, -1).forEach((hole, index) => this.drawAt(layer, hole, landing + digits.replace(">1<", `>${index + 1}<`)));
    this.drawAt(layer, route.at(-1), end);
  }

  draw(view, isAnimated) {
    this.view = view;
    const { cells, route = [], under = "", over = "", drawings, selected, destinations = [] } = view;
    const [underLayer, moveLayer, pieceLayer, overLayer] = this.layers;
    this.svg.ariaLabel = drawings ? `The board, with ${drawings}` : "The board";
    underLayer.innerHTML = under;
    overLayer.innerHTML = over;
    moveLayer.innerHTML = pieceLayer.innerHTML = "";
    if (route.length) this.drawRoute(moveLayer, route);
    if (selected in this.centres) this.drawAt(moveLayer, selected, board.selected);
    for (const hole of destinations) this.drawAt(moveLayer, hole, board.destination).classList.add("destination");
    let moved;
    [...cells].forEach((place, hole) => {
      const seat = this.seating.seats[place];
      if (!seat) return;
      const piece = this.drawAt(pieceLayer, hole, board.pieces[seat.colour]);
      piece.firstChild.classList.add("piece");
      if (hole === route.at(-1)) moved = piece;
    });
    moved?.firstChild.classList.add("moved");
    if (moved && isAnimated && !prefersReducedMotion) {
      const keyframes = route.map((hole) => ({ transform: `translate(${this.centres[hole].join("px, ")}px)`, easing: "ease-in-out" }));
      pieceLayer.appendChild(moved).animate(keyframes, HOP_MS * (route.length - 1));
    }
  }

  // A finger is wider than a hole, so a tap goes to the nearest one.
  holeAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const distances = this.centres.map(([holeX, holeY]) => Math.hypot(holeX - x, holeY - y));
    const nearest = Math.min(...distances);
    return nearest <= MAX_TAP_DISTANCE ? distances.indexOf(nearest) : undefined;
  }
}
