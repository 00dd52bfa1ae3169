// The graph of who is ahead, with its title and key. It has a bar for the start and each move.

const DOT_REACH_PIXELS = 9;
const MAX_LETTERS = 25;
// A worse mistake has a larger dot, and a good move a hollow one, so they differ without colour.
// The small dots come last, where no large one can hide them.
const DOT_RADII = { "??": 6.5, "?": 5, "!!": 5, "!": 4, "?!": 3.5, "!?": 3 };

const graphX = (game, number) => `${(100 * (number + 0.5)) / game.graph.values.length}%`;
const graphY = (value) => `${50 - 0.4 * value}%`;

function drawGraph(game) {
  const [svg, key] = [emptied("graph"), emptied("graph-key")];
  const { title, values, leaders } = game.graph;
  const addKey = (sign, text) => {
    const entry = add(key, "span");
    const swatch = add(entry, "span", {}, sign);
    entry.append(text);
    return swatch;
  };
  svg.ariaLabel = add(key, "b", {}, title).textContent;
  game.seats.forEach(({ colour, fill }, place) => (addKey(place ? "▼" : "▲", colour).style.color = fill));
  // Moves that were not reviewed are covered, or they would look dead even.
  if (values.includes(null)) addKey("■", "not reviewed").className = "unknown";
  add(svg, "line", { y1: "50%", y2: "50%", x2: "100%" });
  let lettered = { number: -Infinity };
  values.forEach((value, number) => {
    const { fill, colour } = game.seats[leaders[number]];
    const known = { fill, y: graphY(Math.max(value, 0)), height: `${0.4 * Math.abs(value)}%` };
    const bar = value === null ? { class: "unknown", height: "100%" } : known;
    add(svg, "rect", { x: graphX(game, number - 0.5), width: graphX(game, 0.5), ...bar });
    // Several seats share the lower half, so a letter across the axis says who takes the lead.
    const hasRoom = number - lettered.number >= values.length / MAX_LETTERS;
    if (game.seats.length < 3 || !value || colour === lettered.colour || !hasRoom) return;
    add(svg, "text", { x: graphX(game, number - 0.5), y: "50%", dy: value > 0 ? 12 : -4 }, colour[0]);
    lettered = { colour, number };
  });
  add(svg, "line", { id: "here", y2: "100%" });
  for (const [mark, r] of Object.entries(DOT_RADII)) {
    const marked = game.moves.filter((move) => move.mark === mark);
    const dot = { class: "dot", "data-mark": mark, r };
    if (marked.length) add(add(addKey("", mark), "svg", { viewBox: "-7 -7 14 14" }), "circle", dot);
    for (const { number } of marked) add(svg, "circle", { ...dot, cx: graphX(game, number), cy: graphY(values[number]), "data-number": number });
  }
}

function markOnGraph(game, number) {
  for (const end of ["x1", "x2"]) byId("here").setAttribute(end, graphX(game, number));
}

// A dot is wider than a move, so a click on or near one goes to its move.
function moveOnGraph(game, { target, clientX, clientY }) {
  const isNear = (dot) => {
    const { x, y, width } = dot.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY) <= DOT_REACH_PIXELS;
  };
  const dot = target.closest(".dot") ?? [...byId("graph").querySelectorAll(".dot")].find(isNear);
  const { x, width } = byId("graph").getBoundingClientRect();
  const number = dot?.dataset.number ?? Math.floor(((clientX - x) / width) * game.graph.values.length);
  return [game.start, ...game.moves][number];
}
