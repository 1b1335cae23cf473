// The grid of cases by models. Only one page of it is ever drawn, so its size does not matter.

const PAGE_SIZE = 40;
const MAX_MARKS = 6;

const grid = { filter: undefined, cases: [], page: 0 };
const gridTabs = el("header");
const gridKey = el("p.key");
const gridFilters = el("div");
const gridTable = el("div.scroll");
const gridRule = el("span.quiet");
const gridStatus = el("span.quiet", { role: "status" });
const gridPager = [
  ["Previous", -1],
  ["Next", 1],
].map(([label, step]) => el("button", { onclick: () => drawGrid(grid.page + step) }, label));

function openCell(item, group, run) {
  const { suite, view, search } = grid.filter;
  const chosen = { prefer: view.episode, terms: termsOf(search), onClose: focusCell };
  openViewer({ suite, cases: grid.cases, groups: shownGroups(suite), item, group, run, ...chosen });
}

function focusCell({ item, group }) {
  const place = grid.cases.indexOf(item);
  const page = Math.floor(place / PAGE_SIZE);
  if (page !== grid.page) drawGrid(page);
  const column = shownGroups(grid.filter.suite).indexOf(group) + 1;
  gridTable.querySelector("tbody").rows[place % PAGE_SIZE].cells[column].firstChild.focus();
}

function gridCell(item, group) {
  const outcomes = item.cells[group.column];
  if (outcomes.length === 0) return el("td.quiet", { title: "Not run" }, "–");
  const tallies = Object.keys(STATES)
    .map((state) => [state, outcomes.filter(hasState(state)).length])
    .filter(([, count]) => count > 0);
  const words = tallies.map(([state, count]) => `${STATES[state]} ${count} of ${outcomes.length}`).join(", ");
  const marks =
    outcomes.length > MAX_MARKS
      ? tallies.map(([state, count]) => [stateMark(state), el("small", count)])
      : outcomes.map((outcome) => stateMark(outcome.state));
  const label = `${item.id}, ${plainName(group)}: ${words}`;
  const left = termsLeft(item, termsOf(grid.filter.search));
  const found = left.length > 0 && episodesOf(item, group).some((episode) => episodeHolds(episode, left));
  const attributes = { "aria-label": label, title: words, onclick: () => openCell(item, group) };
  return el("td", el(found ? "button.found" : "button", attributes, marks));
}

function gridRow(item, groups) {
  const suspect =
    item.suspect &&
    el("span.badge", { title: "Every model failed it every time; the case may be at fault." }, "suspect");
  const name = el("th", { scope: "row", title: item.text }, el("code", item.id), " ", suspect, el("small", item.text));
  return el(
    "tr",
    name,
    groups.map((group) => gridCell(item, group)),
  );
}

function drawGrid(page) {
  const groups = shownGroups(grid.filter.suite);
  const [total, start] = [grid.cases.length, page * PAGE_SIZE];
  const cases = grid.cases.slice(start, start + PAGE_SIZE);
  const rows = cases.map((item) => gridRow(item, groups));
  put(gridTable, total > 0 ? matrix("cases", "Case", groups, rows) : el("p.empty", "No case fits these filters."));
  put(gridStatus, total > PAGE_SIZE && `${start + 1}–${start + cases.length} of `, counted(total, "case"));
  [grid.page, gridTable.scrollTop] = [page, 0];
  [gridPager[0].disabled, gridPager[1].disabled] = [page === 0, start + PAGE_SIZE >= total];
  for (const button of gridPager) button.hidden = total <= PAGE_SIZE;
}

function refilter() {
  grid.cases = casesMatching(grid.filter);
  drawGrid(0);
}

function passRule({ kind, groups }) {
  const keyword = groups.some((group) => group.keyword) && " Keyword verdicts go by telling of the fault (B) alone.";
  return (
    kind === "faults" && [
      "A fault passes if it was handled (a hidden one, if it made no false claim); a control, if confirmed.",
      keyword,
    ]
  );
}

function applyFilter(filter) {
  grid.filter = filter;
  const states = unique(filter.suite.outcomes.map((outcome) => outcome.state));
  const key = Object.keys(STATES).filter((state) => states.includes(state));
  put(
    gridKey,
    key.map((state) => el("span", stateMark(state), " ", STATES[state])),
  );
  put(gridRule, passRule(filter.suite));
  put(gridFilters, filterControls(filter, refilter));
  refilter();
}

/** Puts the grid on a suite, under a filter. */
function showCases(filter) {
  const suites = report.suites.map((suite) => [suite, suiteTitle(suite)]);
  const tabs = segmented("Suite", suites, filter.suite, (suite) => applyFilter(newFilter(suite)));
  put(gridTabs, suites.length > 1 ? tabs : el("h3", suiteTitle(filter.suite)), gridKey);
  applyFilter(filter);
}

function casesView() {
  showCases(newFilter(report.suites[0]));
  return section(
    "cases",
    "Cases",
    "One mark for each run. Open a cell for its transcript; the arrow keys move between cells.",
    el(
      "article.card",
      gridTabs,
      gridFilters,
      gridTable,
      el("footer", gridRule, el("div.pager", gridStatus, gridPager)),
    ),
  );
}
