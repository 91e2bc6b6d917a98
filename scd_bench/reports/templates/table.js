function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const first = isText ? "ascending" : "descending";
  const second = isText ? "descending" : "ascending";
  const order = heading.getAttribute("aria-sort") === first ? second : first;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const sign = order === "ascending" ? 1 : -1;
  const key = (row) => row.cells[heading.cellIndex].dataset.sort;
  const compare = (a, b) => {
    if (isText) return sign * key(a).localeCompare(key(b));
    const [x, y] = [parseFloat(key(a)), parseFloat(key(b))];
    return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : sign * (x - y); // blanks stay last
  };
  for (const body of heading.closest("table").tBodies) body.append(...[...body.rows].sort(compare));
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

document.getElementById("filter").addEventListener("input", (event) => {
  const terms = event.target.value.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll("tbody tr")) {
    const name = row.cells[0].dataset.sort.toLowerCase();
    row.hidden = !terms.every((term) => name.includes(term));
  }
});
