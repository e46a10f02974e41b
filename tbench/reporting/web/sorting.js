// Sort a table by a column. Tables of one name, such as the scores in each metric, are sorted alike.

const firstOrders = new Map(all(".sortable tbody").map(body => [body, all("tr:not(.title)", body)]));
const isWords = heading => heading.cellIndex < Number(heading.closest("table").className.replace("words-", ""));

// Without a heading, the rows go back to their first order.
function sort(table, heading, order) {
  for (const each of table.tHead.rows[0].cells) each.ariaSort = each === heading ? order : null;
  const rowsOf = body => firstOrders.get(body);
  const sign = order === "ascending" ? 1 : -1;
  const compare = (a, b) => isWords(heading)
    ? sign * a.localeCompare(b)
    : isNaN(parseFloat(a)) - isNaN(parseFloat(b)) || sign * (parseFloat(a) - parseFloat(b)) || 0;
  [...table.tBodies].forEach((body, section) => {
    const isMean = place => rowsOf(body)[place].matches("[data-tags~=mean]");
    const text = place => rowsOf(body)[place].cells[heading.cellIndex].textContent;
    const places = [...rowsOf(body).keys()];
    if (heading) places.sort((a, b) => isMean(a) - isMean(b) || (isMean(a) ? 0 : compare(text(a), text(b))));
    // The panels that are printed in place of a wide table have the same rows.
    for (const { tBodies } of all("table", table.closest(".table"))) {
      tBodies[section].append(...places.map(place => rowsOf(tBodies[section])[place]));
    }
  });
}

function sortAsRecalled() {
  for (const table of all(".sortable .scroll table")) {
    const [name] = recalled(`${table.dataset.name}-by`);
    const [order] = recalled(`${table.dataset.name}-order`);
    const heading = all("thead th", table).find(each => each.textContent.trim() === name);
    if (heading || table.querySelector("[aria-sort]")) sort(table, heading, order === "ascending" ? order : "descending");
  }
}

function sortBy(heading) {
  const name = heading.textContent.trim();
  const orders = isWords(heading) || name === "Mean rank" ? ["ascending", "descending"] : ["descending", "ascending"];
  const table = heading.closest("table").dataset.name;
  remember(`${table}-by`, [name]);
  remember(`${table}-order`, [heading.ariaSort === orders[0] ? orders[1] : orders[0]]);
  sortAsRecalled();
}

for (const heading of all(".sortable .scroll thead th")) {
  const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort" });
  // A link can't stand inside a button.
  if (heading.querySelector("a")) Object.assign(button, { className: "beside", ariaLabel: "Sort" });
  else button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}
followAddress(sortAsRecalled);
