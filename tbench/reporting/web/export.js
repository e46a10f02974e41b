// Take the table on screen away as LaTeX, Markdown or CSV. Python has written every piece of it, with every measure,
// and pieces.py describes them. This picks the pieces of the rows and columns that are shown, and joins them.

const sum = values => values.reduce((total, value) => total + (value ?? 0), 0);

// The places of the columns and rows on screen, counted as in the table that Python was given.
function shownPlaces(table) {
  const rows = [...table.tBodies].flatMap(body => firstOrders.get(body));
  const shown = all("tbody tr:not(.title, [hidden])", table);
  const hasText = heading => shown.some(row => row.cells[heading.cellIndex].textContent.trim());
  const headings = all("thead th:not([hidden])", table);
  return {
    words: headings.filter(each => isWords(each) && hasText(each)).map(each => each.cellIndex),
    numbers: headings.filter(each => !isWords(each)).map(each => each.cellIndex),
    rows: shown.map(row => ({ place: rows.indexOf(row), section: [...table.tBodies].indexOf(row.parentNode) })),
    isAsMade: !table.querySelector("[hidden]") && shown.every((row, place) => row === rows[place]),
  };
}

// Share the columns evenly among as few panels as fit.
function panelsOf(layout, { words, numbers }) {
  const fits = panel => sum([...words, ...panel].map(place => layout.widths[place])) <= layout.max_width;
  for (let count = 1; ; count++) {
    const size = Math.ceil(numbers.length / count);
    const panels = Array.from({ length: count }, (_, each) => numbers.slice(each * size, (each + 1) * size));
    if (panels.every(fits)) return { layout, panels: panels.filter((panel, each) => panel.length || !each) };
    if (size <= 1) return { layout, panels, overflows: true };
  }
}

// A section that would be split begins a new page, if it then fits.
function pagesOf(layout, openings, rows) {
  const heightOf = some =>
    sum(some.map((row, each) =>
      sum([layout.heights[row.place], row.section !== some[each - 1]?.section ? openings[row.section][1] : 0])));
  const pages = [[]];
  for (const section of openings.map((_, each) => rows.filter(row => row.section === each))) {
    for (const part of heightOf(section) <= layout.max_height ? [section] : section.map(row => [row])) {
      if (pages.at(-1).length && heightOf([...pages.at(-1), ...part]) > layout.max_height) pages.push([]);
      pages.at(-1).push(...part);
    }
  }
  return pages;
}

function assemble(pieces, shown, notes) {
  const options = pieces.layouts.map(layout => panelsOf(layout, shown));
  const { layout, panels } = options.find(each => each.panels.length === 1 && !each.overflows) ?? options.at(-1);
  const pages = panels.flatMap(numbers => pagesOf(layout, pieces.openings, shown.rows).map(rows => ({ numbers, rows })));
  const texts = pages.map(({ numbers, rows }, page) => {
    const columns = [...shown.words, ...numbers];
    const repeats = { words: shown.words.length, numbers: numbers.length, others: columns.length - 1 };
    const fill = (template, values) => template.replace(/\0(\w+):?([^\0]*)\0/g, (_, name, text) =>
      name in repeats ? text.repeat(repeats[name]) : name === "count" ? columns.length : values[name]);
    const line = cells => fill(pieces.line, { cells: columns.map(place => cells[place]).join(pieces.separator) });
    const body = rows.map(({ place, section }, each) =>
      (section === rows[each - 1]?.section ? "" : fill(pieces.openings[section][0]))
      + line([...layout.words[place], ...pieces.numbers[place]]));
    return fill(page ? layout.later : layout.first, {
      headings: line(layout.headings),
      body: body.join(""),
      notes: notes && page === pages.length - 1 ? fill(pieces.notes, { notes }) : "",
    });
  });
  return pieces.preamble + texts.join("\n");
}

function exported(section, format) {
  const choice = readChoice();
  const { whole, marked, plain, notes } = settings.tables[section.dataset.table];
  const shown = shownPlaces(section.querySelector(".scroll table"));
  if (shown.isAsMade && format === "latex") return whole;
  const pieces = (choice.allClassifiers ? marked : plain ?? marked)[format];
  return assemble(pieces, shown, notesFor(notes, choice, format));
}

const dialog = document.getElementById("export");
for (const buttons of all(".exports")) {
  buttons.hidden = false;
  buttons.addEventListener("click", ({ target }) => {
    if (!target.dataset.format) return;
    const section = buttons.closest("section");
    const area = dialog.querySelector("textarea");
    area.value = exported(section, target.dataset.format);
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(area.value)}`;
    const download = `${section.querySelector("table").dataset.name}.${target.dataset.suffix}`;
    Object.assign(dialog.querySelector("a"), { href, download });
    dialog.showModal();
    area.select();
  });
}
