const alphabet = new Intl.Collator("en", { numeric: true });

for (const box of document.querySelectorAll(".table")) {
  const body = box.querySelector("tbody");
  const search = box.querySelector("[type=search]");
  const all = box.querySelector(".all-rows");
  const heads = [...box.querySelectorAll("th")];
  let rows = [...body.rows];

  function reveal() {
    if (!search) return;
    const sought = search.value.trim().toLowerCase();
    const most = all.checked ? Infinity : Number(box.dataset.rows);
    let found = 0;
    for (const row of rows) {
      const fits = !sought || [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(sought));
      row.hidden = !fits || ++found > most;
    }
    box.querySelector(".count").textContent = `Showing ${Math.min(found, most)} of ${found}.`;
  }

  function sort(head, place) {
    const numeric = head.classList.contains("n");
    const was = head.getAttribute("aria-sort");
    const down = was ? was === "ascending" : numeric;
    for (const other of heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", down ? "descending" : "ascending");
    const key = (cell) => (numeric ? (cell.dataset.v ?? "") : cell.textContent.trim());
    const order = numeric ? (a, b) => a - b : alphabet.compare;
    rows = rows
      .map((row) => [key(row.cells[place]), row])
      // Blanks go last, whichever way the rest run.
      .sort(([a], [b]) => (a === "") - (b === "") || (down ? order(b, a) : order(a, b)))
      .map(([, row]) => row);
    body.replaceChildren();
    for (const row of rows) body.append(row);
    reveal();
  }

  heads.forEach((head, place) => head.addEventListener("click", () => sort(head, place)));
  box.addEventListener("input", reveal);

  // Phones hide their scroll bars, so say when columns lie beyond the edge.
  const pane = box.querySelector(".scroll");
  const watch = new ResizeObserver(() => box.classList.toggle("wide", pane.scrollWidth > pane.clientWidth + 1));
  watch.observe(pane);
  watch.observe(body);
}
