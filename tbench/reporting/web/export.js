// Take the table on screen away as LaTeX, Markdown or CSV. How each text is escaped was worked out in Python.

const { spellings, unicodeMacro } = settings;
const textOf = element => element?.textContent.replace(/\s+/g, " ").trim() ?? "";
const spelt = (text, format) => (Object.hasOwn(spellings, text) && spellings[text][format]) || text;

// In characters and rows of \footnotesize, so that a float fits the page unscaled.
const COLUMN_WIDTH = 42, PAGE_WIDTH = 68, ROWS_A_FLOAT = 32;

function readCell(cell) {
  const isPlain = cell.closest(".some-classifiers .scores");
  const part = name => textOf(cell.querySelector(`.${name}`));
  const bare = cell.cloneNode(true);
  for (const trailer of all(".spread, .mark, .rank", bare)) trailer.remove();
  return {
    text: textOf(bare),
    spread: part("spread").slice(2),
    mark: isPlain ? "" : part("mark"),
    rank: isPlain ? "" : part("rank").slice(1, -1),
    best: !isPlain && !!cell.querySelector("strong"),
  };
}

function readTable(section) {
  const table = section.querySelector(".scroll table");
  const cells = row => [...row.cells].filter(cell => !cell.hidden).map(readCell);
  const rowsOf = body => all("tr:not(.title, [hidden])", body);
  return {
    name: table.dataset.name,
    caption: textOf(section.querySelector(".table > .caption")),
    notes: textOf(section.querySelector(".table > .notes")),
    words: Number(table.className.replace("words-", "")),
    header: cells(table.tHead.rows[0]),
    rows: [...table.tBodies].flatMap(body => rowsOf(body).map((row, place) => ({ cells: cells(row), opens: !place }))),
  };
}

function asCsv({ header, rows }) {
  const field = ({ text }) => {
    const guarded = /^-[\d.]+$/.test(text) ? text : spelt(text, "csv");
    return /[",]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  return [header, ...rows.map(row => row.cells)].map(cells => cells.map(field).join(",") + "\n").join("");
}

function asMarkdown({ caption, notes, words, header, rows }) {
  const field = ({ text, spread, mark, rank, best }) => [
    best ? `**${spelt(text, "markdown")}**` : spelt(text, "markdown"), spread && `± ${spread}`, mark, rank && `(${rank})`,
  ].filter(Boolean).join(" ");
  const alignment = header.map((_, place) => place < words ? ":--" : "--:");
  const lines = [header.map(field), alignment, ...rows.map(row => row.cells.map(field))];
  const grid = lines.map(fields => `| ${fields.join(" | ")} |`).join("\n");
  return [spelt(caption, "markdown"), grid, spelt(notes, "markdown")].filter(Boolean).join("\n\n") + "\n";
}

function latexField({ text, spread, mark, rank, best }) {
  return [
    best ? `\\textbf{${spelt(text, "latex")}}` : spelt(text, "latex"),
    spread && `\\,$\\pm$${spread}`,
    { "↑": "$\\uparrow$", "↓": "$\\downarrow$" }[mark],
    rank && `\\textsuperscript{${rank}}`,
  ].filter(Boolean).join("");
}

// The columns of each float, whether their headings are turned, and whether they need the whole page.
function latexLayout({ words, header, rows }) {
  const size = ({ text, spread, mark, rank }) => (text + mark + rank).length + (spread ? spread.length + 2 : 0) + 1.5;
  const below = header.map((_, place) => Math.max(0, ...rows.map(row => size(row.cells[place]))));
  const flat = below.map((width, place) => Math.max(width, size(header[place])));
  const widthOf = (columns, widths) => columns.reduce((sum, place) => sum + widths[place], 0);
  const columns = [...header.keys()];
  const isTurned = widthOf(columns, flat) > PAGE_WIDTH;
  const panels = [columns.slice(0, words)];
  for (const place of columns.slice(words)) {
    const last = panels.at(-1);
    const isFull = isTurned && last.length > words && widthOf([...last, place], below) > PAGE_WIDTH;
    if (isFull) panels.push([...columns.slice(0, words), place]);
    else last.push(place);
  }
  return { panels, isTurned, environment: widthOf(columns, flat) > COLUMN_WIDTH ? "table*" : "table" };
}

function asLatex(table) {
  const { caption, notes, words, header, rows } = table;
  const { panels, isTurned, environment } = latexLayout(table);
  const heading = place => isTurned && place >= words
    ? `\\rotatebox{90}{${latexField(header[place])}}`
    : latexField(header[place]);
  const floats = [];
  for (const columns of panels) {
    for (let start = 0; start < rows.length; start += ROWS_A_FLOAT) {
      const lines = rows.slice(start, start + ROWS_A_FLOAT).map((row, number) =>
        `${row.opens || !number ? "\\midrule\n" : ""}${columns.map(each => latexField(row.cells[each])).join(" & ")} \\\\`);
      floats.push([
        `\\begin{${environment}}[tbp]\\centering`,
        floats.length ? "\\addtocounter{table}{-1}\\caption[]{Continued.}" : `\\caption{${spelt(caption, "latex")}}`,
        "\\footnotesize\\setlength{\\tabcolsep}{3pt}",
        `\\begin{tabular}{@{}${columns.map(place => place < words ? "l" : "r").join("")}@{}}`,
        "\\toprule", `${columns.map(heading).join(" & ")} \\\\`, ...lines, "\\bottomrule",
        "\\end{tabular}", `\\end{${environment}}`,
      ].join("\n"));
    }
  }
  const body = [...floats, notes && `{\\footnotesize\\sloppy ${spelt(notes, "latex")}\\par}`].filter(Boolean).join("\n\n");
  const macro = body.includes("\\tbenchunicode") ? `${unicodeMacro}\n` : "";
  return `% Needs \\usepackage{booktabs,graphicx}\n${macro}${body}\n`;
}

const FORMATS = { latex: [asLatex, "tex"], markdown: [asMarkdown, "md"], csv: [asCsv, "csv"] };
const dialog = document.getElementById("export");

for (const buttons of all(".exports")) {
  buttons.hidden = false;
  buttons.addEventListener("click", ({ target }) => {
    if (!target.dataset.format) return;
    const [write, suffix] = FORMATS[target.dataset.format];
    const table = readTable(buttons.closest("section"));
    const area = dialog.querySelector("textarea");
    area.value = write(table);
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(area.value)}`;
    Object.assign(dialog.querySelector("a"), { href, download: `${table.name}.${suffix}` });
    dialog.showModal();
    area.select();
  });
}
