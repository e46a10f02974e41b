// Show the view that a reader has chosen. Every number is already on the page: this only hides and reveals.

const { command } = settings;
const form = document.getElementById("choices");
const MOST_FLAT_HEADINGS = 12;
const verdicts = document.getElementById("verdicts");
const firstMetric = document.querySelector(".scores").dataset.metric;

// Where there is only one to choose from, there is no box.
function chosen(name, known) {
  const boxes = all(`input[name=${name}]`, form);
  return boxes.length ? boxes.filter(box => box.checked).map(box => box.value) : Object.keys(known);
}

function readChoice() {
  const classifiers = chosen("classifier", command.classifiers);
  const suites = chosen("suite", command.suites);
  // Dummies enter no rank or test, so these hold without them.
  const allClassifiers = Object.keys(command.classifiers).every(tag => [...classifiers, ...settings.dummies].includes(tag));
  const allSuites = suites.length === Object.keys(command.suites).length;
  const tags = new Set([...classifiers, ...suites, "mean"]);
  if (allClassifiers) tags.add("all-classifiers");
  if (allSuites) tags.add("all-suites");
  tags.add(form.querySelector("input:not(:checked)") ? "part" : "whole");
  const scope = allSuites ? "all-suites" : suites.join(" ");
  const isTested = allClassifiers && (allSuites || suites.length === 1);
  const metric = form.elements.metric?.value ?? firstMetric;
  return { classifiers, suites, allClassifiers, allSuites, tags, scope, isTested, metric };
}

function commandFor({ classifiers, suites, metric }) {
  if (!classifiers.length || (!suites.length && Object.keys(command.suites).length)) {
    return "# Choose at least one classifier and one suite.";
  }
  return [
    "tbench report",
    command.options,
    "-c",
    ...classifiers.map(tag => command.classifiers[tag]),
    ...suites.map(tag => command.suites[tag]),
    metric && `--metric ${command.metrics[metric] ?? metric}`,
    classifiers.includes(command.focus) && `--focus ${command.classifiers[command.focus]}`,
  ].filter(Boolean).join(" ");
}

const areChosen = (list, tags) => list.split(" ").every(tag => !tag || tags.has(tag));

function filterByTags(tags) {
  for (const element of all("[data-tags]")) {
    const isHidden = !areChosen(element.dataset.tags, tags);
    if (element.hidden === isHidden) continue;
    element.hidden = isHidden;
    if (element.tagName !== "TH") continue;
    for (const row of all("tbody tr:not(.title)", element.closest("table"))) {
      row.cells[element.cellIndex].hidden = isHidden;
    }
  }
  for (const body of all(".scores tbody")) body.hidden = !body.querySelector("tr:not(.title, [hidden])");
  for (const head of all(".scores .scroll thead")) {
    head.classList.toggle("crowded", all("th:not([hidden])", head).length > MOST_FLAT_HEADINGS);
  }
  for (const table of all(".scores .table")) {
    const widths = all(".scroll thead th:not([hidden])", table).map(heading => Number(heading.dataset.width ?? 0));
    table.classList.toggle("fits-paper", widths.reduce((sum, width) => sum + width, 0) <= 1);
  }
  for (const panel of all(".scores .print-only")) {
    panel.hidden = !panel.querySelector("thead th[data-tags]:not([hidden])") && !!panel.querySelector("th[data-tags]");
  }
}

function notesFor(notes, { tags }, format) {
  return notes.filter(note => note.when.some(list => areChosen(list, tags))).map(note => note[format]).join(" ");
}

// The usual caption speaks of ranks and marks, which hold only among all the classifiers.
function swapProse(section, choice) {
  const table = section.querySelector(".table");
  const caption = table.querySelector(".caption");
  caption.dataset.whole ??= caption.textContent;
  caption.textContent = choice.allClassifiers ? caption.dataset.whole : section.querySelector(".plain-caption").textContent;
  const notes = table.querySelector(".notes") ?? table.appendChild(document.createElement("p"));
  notes.className = "notes";
  notes.textContent = notesFor(settings.tables[section.dataset.table].notes, choice, "text");
}

function show() {
  const choice = readChoice();
  for (const view of all("[data-metric]")) {
    const isInScope = !view.dataset.scope || (choice.isTested && view.dataset.scope === choice.scope);
    view.hidden = view.dataset.metric !== choice.metric || !isInScope;
  }
  filterByTags(choice.tags);
  document.body.classList.toggle("some-classifiers", !choice.allClassifiers);
  for (const section of all(".scores")) swapProse(section, choice);
  for (const notice of all("#uncovered, #untested")) notice.hidden = choice.isTested;
  document.getElementById("command").textContent = commandFor(choice);
  const isAsMade = choice.allClassifiers && choice.allSuites && choice.metric === firstMetric;
  for (const notice of all(".as-made")) notice.hidden = isAsMade;
  for (const notice of all(".in-first-metric")) notice.hidden = choice.metric === firstMetric;
}

// The address has names, and not tags, so that it still holds when the report is made again with more classifiers.
function rememberChoice() {
  const { metric } = readChoice();
  remember("metric", metric === firstMetric ? [] : [metric]);
  for (const kind of ["suite", "classifier"]) {
    const names = all(`input[name=${kind}]:checked`, form).map(box => box.dataset.name);
    const areAll = !form.querySelector(`input[name=${kind}]:not(:checked)`);
    remember(kind, areAll ? [] : names.length ? names : [""]);
  }
  show();
}

function chooseAsRecalled() {
  for (const box of all("input", form)) {
    const names = recalled(box.name);
    box.checked = !names.length || names.includes(box.dataset.name);
  }
  const options = all("option", form);
  const option = options.find(each => recalled("metric").includes(each.value)) ?? options[0];
  if (option) option.selected = true;
  show();
}

form.addEventListener("change", rememberChoice);
form.addEventListener("click", ({ target }) => {
  verdicts.style.minHeight = `${verdicts.offsetHeight}px`; // So that the boxes don't move from under the pointer.
  if (!target.dataset.check) return;
  for (const box of all("input", target.closest("fieldset"))) box.checked = target.dataset.check === "all";
  rememberChoice();
});
form.hidden = false;
followAddress(chooseAsRecalled);
