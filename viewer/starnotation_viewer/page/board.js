// Draws the shapes that web_page.py computed.

const board = JSON.parse(byId("board-data").textContent);
const HOP_MS = 190;
const MAX_TAP_DISTANCE = 30;
const [MIDDLE_X, MIDDLE_Y] = board.centres[60];
const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;

const opposite = (colour) => board.colours.at(board.colours.indexOf(colour) - 3);

function paint(colour) {
  if (!colour) return "none";
  return colour.startsWith("#") ? colour : `var(--${colour})`;
}

function drawShapes(parent, shapes, place = (point) => point) {
  const draw = {
    Disc(centre, r, fill, outline, width) {
      const [cx, cy] = place(centre);
      add(parent, "circle", { cx, cy, r, fill: paint(fill), stroke: paint(outline), "stroke-width": width });
    },
    Label(centre, text, size, colour, isBold) {
      const [x, y] = place(centre);
      add(parent, "text", { x, y, dy: "0.36em", fill: paint(colour), "font-size": size, "font-weight": isBold ? "bold" : "normal" }, text);
    },
    Path(points, colour, width, isFilled) {
      const style = { fill: paint(isFilled && colour), stroke: paint(colour), "stroke-width": width };
      add(parent, isFilled ? "polygon" : "polyline", { points: points.map(place).join(" "), ...style });
    },
  };
  for (const [kind, ...fields] of shapes) draw[kind](...fields);
}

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
    const turn = new DOMMatrix().rotate(-60 * board.colours.indexOf(bottom));
    this.place = ([x, y]) => {
      const turned = turn.transformPoint({ x: x - MIDDLE_X, y: y - MIDDLE_Y });
      return [turned.x + MIDDLE_X, turned.y + MIDDLE_Y];
    };
    this.centres = board.centres.map(this.place);
    svg.replaceChildren();
    svg.setAttribute("viewBox", "5 48 528 594");
    drawShapes(svg, board.backgrounds[bottom]);
    board.names.forEach((_, hole) => this.drawAt(svg, hole, board.targets[seating.targets[hole]] ?? board.hole));
    this.layers = ["under", "pieces", "over"].map((name) => add(svg, "g", { class: name }));
  }

  drawAt(parent, hole, shapes) {
    const group = add(parent, "g", { transform: `translate(${this.centres[hole]})`, "data-hole": board.names[hole] });
    drawShapes(group, shapes);
    add(group, "title", {}, board.names[hole]);
    return group;
  }

  drawRoute(layer, route) {
    const [[kind, , ...style], start, landing, digits, end] = board.route;
    drawShapes(layer, [[kind, route.map((hole) => this.centres[hole]), ...style]]);
    this.drawAt(layer, route[0], [start]);
    route.slice(1, -1).forEach((hole, index) => {
      this.drawAt(layer, hole, [landing, digits]).querySelector("text").textContent = index + 1;
    });
    this.drawAt(layer, route.at(-1), [end]);
  }

  draw({ cells, route = [], under = [], over = [], drawings, selected, destinations = [] }, isAnimated) {
    const [underLayer, pieceLayer, overLayer] = this.layers;
    for (const layer of this.layers) layer.replaceChildren();
    this.svg.setAttribute("aria-label", drawings ? `The board, with ${drawings}` : "The board");
    drawShapes(underLayer, under, this.place);
    drawShapes(overLayer, over, this.place);
    if (route.length) this.drawRoute(underLayer, route);
    if (selected in this.centres) this.drawAt(underLayer, selected, board.selected);
    for (const hole of destinations) this.drawAt(underLayer, hole, board.destination).classList.add("destination");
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
