// Sorting, going from a score to its details and back, and opening everything for the printer.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function sortBy(heading) {
  const table = heading.closest("table");
  const text = row => row.cells[heading.cellIndex].textContent;
  const number = row => parseFloat(text(row));
  const isWords = heading.cellIndex < Number(table.className.replace("words-", ""));
  const usual = isWords || heading.textContent === "Mean rank" ? "ascending" : "descending";
  const opposite = usual === "ascending" ? "descending" : "ascending";
  const order = heading.ariaSort === usual ? opposite : usual;
  for (const other of heading.parentNode.children) other.ariaSort = other === heading ? order : null;
  const sign = order === "ascending" ? 1 : -1;
  const compare = (a, b) => isWords
    ? sign * text(a).localeCompare(text(b))
    : isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
  for (const body of table.tBodies) {
    const rows = all("tr:not(.title)", body);
    const means = rows.filter(row => row.matches("[data-tags~=mean]"));
    body.append(...rows.filter(row => !means.includes(row)).sort(compare), ...means);
  }
}

for (const heading of all(".sortable .scroll thead th")) {
  const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort" });
  // A link can't stand inside a button.
  if (heading.querySelector("a")) Object.assign(button, { className: "beside", ariaLabel: "Sort" });
  else button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

function reveal(id) {
  const target = document.getElementById(id);
  if (target?.tagName !== "DETAILS") return;
  for (let part = target; part; part = part.parentElement.closest("details")) part.open = true;
  target.querySelector("summary").focus();
  target.scrollIntoView();
}

function goBack(link, event) {
  const own = `a[href="#${link.closest("details").id}"]`;
  const score = all(`.scores ${own}`).find(each => each.offsetParent);
  if (!score) return;
  event.preventDefault();
  score.focus();
  score.scrollIntoView({ block: "center", inline: "center" });
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[href^='#']");
  if (link?.matches(".back[href='#scores']")) goBack(link, event);
  else if (link?.hash === location.hash) reveal(link.hash.slice(1));
});
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
reveal(location.hash.slice(1));

let closed = [];
addEventListener("beforeprint", () => {
  closed = all("details:not([open])");
  for (const part of closed) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of closed) part.open = false;
});
