const cells = JSON.parse(document.getElementById("cells").textContent);
const WIDTH = 560;
const MISSES = 5;

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function emptied(id, height) {
  const element = document.getElementById(id);
  element.replaceChildren();
  if (height) element.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
  return element;
}

// 1 is the most changed; equal values share their mean rank.
function ranks(values) {
  const first = new Map(), last = new Map();
  [...values].sort((a, b) => b - a).forEach((value, at) => {
    if (!first.has(value)) first.set(value, at);
    last.set(value, at);
  });
  return values.map((value) => (first.get(value) + last.get(value)) / 2 + 1);
}

function rankedWords(cell) {
  const words = Object.keys(cell.gold);
  const gold = ranks(words.map((word) => cell.gold[word]));
  const predicted = ranks(words.map((word) => cell.scores[word]));
  const miss = (point) => Math.abs(point.gold - point.predicted);
  return words
    .map((word, at) => ({ word, gold: gold[at], predicted: predicted[at] }))
    .sort((a, b) => miss(b) - miss(a));
}

// Each label takes the first free place around its dot; where none is free it shows on hover.
function label(svg, taken, x, y, word, style) {
  const text = draw(svg, "text", { class: style }, word);
  const width = text.getComputedTextLength();
  const sides = [x + 5, x - 5 - width];
  const places = [4, -5, 13].flatMap((dy) => sides.map((left) => [left, y + dy]));
  const free = places.find(([left, base]) => left > 40 && left + width < WIDTH && !taken.some(
    (box) => left < box.right && left + width > box.left && Math.abs(base - box.base) < 10));
  if (!free) return text.remove();
  text.setAttribute("x", free[0]);
  text.setAttribute("y", free[1]);
  taken.push({ left: free[0], right: free[0] + width, base: free[1] });
}

function showScatter(cell) {
  const list = emptied("misses");
  const svg = emptied("scatter", cell.gold ? 520 : 24);
  if (!cell.gold) return draw(svg, "text", { y: 14 }, "This result was stored without its gold.");
  const points = rankedWords(cell);
  const count = points.length;
  const x = (rank) => 50 + ((count - rank) / (count - 1)) * (WIDTH - 70);
  const y = (rank) => 14 + ((rank - 1) / (count - 1)) * 460;
  draw(svg, "line", { class: "grid", x1: x(count), y1: y(count), x2: x(1), y2: y(1) });
  for (const rank of new Set([1, Math.round(count / 2), count])) {
    draw(svg, "text", { class: "faint", x: x(rank), y: 496, "text-anchor": "middle" }, rank);
    draw(svg, "text", { class: "faint", x: 36, y: y(rank) + 4, "text-anchor": "end" }, rank);
  }
  const middle = { "text-anchor": "middle" };
  draw(svg, "text", { ...middle, x: 295, y: 514 }, "Gold rank (1 changed most)");
  draw(svg, "text", { ...middle, transform: "translate(11 244) rotate(-90)" }, "Predicted rank");
  const taken = points.map((point) => (
    { left: x(point.gold) - 3, right: x(point.gold) + 3, base: y(point.predicted) + 4 }));
  points.forEach((point, at) => {
    const style = at < MISSES && point.gold !== point.predicted ? "miss" : "";
    const said = `${point.word}: rank ${point.predicted} predicted, ${point.gold} in gold`;
    const [cx, cy] = [x(point.gold), y(point.predicted)];
    draw(draw(svg, "circle", { class: style, cx, cy, r: 3 }), "title", {}, said);
    label(svg, taken, cx, cy, point.word, style);
    if (style) draw(list, "li", {}, said);
  });
}

function showIntervals(chosen) {
  const rows = cells.filter((cell) => cell.column === chosen.column);
  rows.sort((a, b) => b.spearman - a.spearman);
  const bottom = rows.length * 30 + 4;
  const svg = emptied("intervals", bottom + 18);
  const ends = rows.flatMap((cell) => [cell.spearman, cell.shuffled_spearman, ...cell.interval ?? []]);
  const low = Math.floor(Math.min(0, ...ends) * 5) / 5;
  const x = (value) => 16 + ((value - low) / (1 - low)) * (WIDTH - 32);
  for (let tick = Math.round(low * 5); tick <= 5; tick++) {
    const at = x(tick / 5);
    draw(svg, "line", { class: "grid", x1: at, x2: at, y1: 0, y2: bottom });
    draw(svg, "text", { class: "faint", x: at, y: bottom + 13, "text-anchor": "middle" }, tick / 5);
  }
  rows.forEach((cell, at) => {
    const y = at * 30 + 22;
    draw(svg, "text", { class: cell === chosen ? "chosen" : "", x: 16, y: y - 9 }, cell.title);
    if (cell.interval) {
      draw(svg, "line", { class: "bar", x1: x(cell.interval[0]), x2: x(cell.interval[1]), y1: y, y2: y });
    }
    draw(svg, "circle", { cx: x(cell.spearman), cy: y, r: 4 });
    if (cell.shuffled_spearman !== null) {
      draw(svg, "text", { class: "miss", x: x(cell.shuffled_spearman), y: y + 4, "text-anchor": "middle" }, "✕");
    }
  });
}

function choose(button) {
  document.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  button.setAttribute("aria-pressed", "true");
  const cell = cells[button.dataset.cell];
  emptied("chosen").textContent = `${cell.title} on ${cell.dataset}: ${cell.spearman.toFixed(3)}`;
  emptied("provenance").textContent = `${cell.signature}\n\n${cell.command}`;
  showScatter(cell);
  showIntervals(cell);
}

const figures = document.querySelectorAll("[data-cell]");
for (const button of figures) button.addEventListener("click", () => choose(button));
if (figures.length) choose(figures[0]);
