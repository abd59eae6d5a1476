const alphabet = new Intl.Collator("en", { numeric: true });
const FEW_COLUMNS = 4;
const phone = matchMedia("screen and (max-width: 560px)");

// Lower case and without accents. A number keeps its decimal point.
const wordsOf = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/\d+(?:[.,]\d+)+|[\p{L}\d]+/gu) ?? [];

// Gives one table its Find box, its sorting and its layout for phones.
function activateTable(box) {
  const body = box.querySelector("tbody");
  const search = box.querySelector("[type=search]");
  const all = box.querySelector(".all-rows");
  const heads = [...box.querySelectorAll("th")];
  const pane = box.querySelector(".scroll");
  let rows = [...body.rows];

  // The rows that have every word sought in a column on view: as whole words if any row does, or else as their starts.
  function matching() {
    const sought = wordsOf(search?.value ?? "");
    if (!sought.length) return rows;
    const everyColumn = box.querySelector(".all-columns")?.checked;
    const onView = heads.filter((head) => everyColumn || !head.classList.contains("more"));
    const words = rows.map((row) => wordsOf(onView.map((head) => row.cells[head.cellIndex].textContent).join(" ")));
    const having = (fits) => rows.filter((_, at) => sought.every((part) => words[at].some((word) => fits(word, part))));
    const whole = having((word, part) => word === part);
    return whole.length ? whole : having((word, part) => word.startsWith(part));
  }

  function reveal() {
    const found = matching();
    const shown = new Set(all?.checked ? found : found.slice(0, Number(box.dataset.rows)));
    for (const row of rows) row.hidden = !shown.has(row);
    const count = found.length ? `Showing ${shown.size} of ${found.length}.` : "Nothing found in the columns on view.";
    box.querySelector(".count").textContent = shown.size < rows.length ? count : "";
    fit();
  }

  // On a phone, wrap the cells of a table that is too wide if it has few columns, or else stack it, with its heading
  // beside each cell. Elsewhere, say that it scrolls.
  function fit() {
    const overflows = () => pane.scrollWidth > pane.clientWidth + 1;
    box.classList.remove("stacked", "wrapped");
    box.classList.toggle("wrapped", phone.matches && overflows() && heads.filter((head) => head.offsetWidth).length <= FEW_COLUMNS);
    box.classList.toggle("stacked", phone.matches && overflows());
    box.classList.toggle("wide", overflows());
    if (!box.classList.contains("stacked")) return;
    for (const cell of body.querySelectorAll("tr:not([hidden]) td:not([data-heading])")) {
      cell.dataset.heading = heads[cell.cellIndex].textContent;
      cell.classList.toggle("blank", !cell.textContent.trim());
    }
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

  for (const head of heads) {
    head.addEventListener("click", () => sort(head, head.cellIndex));
    head.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      head.click();
    });
  }
  box.addEventListener("input", reveal);
  box.closest("details")?.addEventListener("toggle", fit);
  addEventListener("resize", function refit() {
    if (box.isConnected) fit();
    else removeEventListener("resize", refit);
  });
  fit();
}

document.querySelectorAll(".table").forEach(activateTable);
