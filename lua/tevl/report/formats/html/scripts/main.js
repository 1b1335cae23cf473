// Puts the page together, with the controls that act on all of it.

const rankings = el("div.rankings");
const heatMaps = el("div.heat-maps");

function drawFigures() {
  const suites = report.suites.filter((suite) => shownGroups(suite).length > 0);
  put(rankings, el("div.stack", suites.map(rankingView)), plotView());
  put(heatMaps, suites.map(heatView));
  heatMaps.style.setProperty("--columns", Math.max(0, ...suites.map((suite) => shownGroups(suite).length)));
}

function modelChooser() {
  const label = el("summary", "Models");
  const toggle = (model) => {
    if (!hiddenModels.delete(model)) hiddenModels.add(model);
    put(label, "Models", hiddenModels.size > 0 && `: ${allModels.length - hiddenModels.size} of ${allModels.length}`);
    drawFigures();
    refilter();
  };
  const box = (model) =>
    el("label", el("input", { type: "checkbox", checked: true, onchange: () => toggle(model) }), model);
  const menu = el("details.menu", label, el("div", allModels.map(box)));
  document.addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    label.focus();
  });
  return menu;
}

function themeButton() {
  const root = document.documentElement;
  const isDark = () => getComputedStyle(root).colorScheme === "dark";
  const onclick = () => (root.dataset.theme = isDark() ? "light" : "dark");
  return el(
    "button.icon",
    { "aria-label": "Switch between light and dark", title: "Light or dark", onclick },
    el("i.half"),
  );
}

function openLink() {
  const link = linkedEpisode();
  if (!link) return document.getElementById(location.hash.slice(1))?.scrollIntoView();
  if (hiddenModels.has(link.group.model)) return location.reload();
  showCases(newFilter(link.suite));
  openCell(link.item, link.group, link.run);
}

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || panel.open || event.target.matches("input, select"))
    return;
  event.preventDefault();
  gridFilters.querySelector("input").focus();
}

function start() {
  const main = document.querySelector("main");
  if (report.suites.length === 0) return put(main, findingView(), el("p.empty", "There are no runs to report on."));
  drawFigures();
  const sections = [
    findingView(),
    section("ranking", "Ranking", "Each score inside its 95% interval. The paired test says which gaps are real.", rankings),
    heatMaps.firstChild !== null &&
      section(
        "breakdown",
        "Breakdown",
        "Each rate with its count and 95% interval. Choose a cell to list its cases.",
        heatMaps,
      ),
    casesView(),
    detailsView(),
  ].filter(Boolean);
  put(main, sections, panel);
  put(
    document.querySelector("nav"),
    sections.map(({ id, dataset }) => el("a", { href: `#${id}` }, dataset.title)),
  );
  put(document.querySelector(".bar-tools"), allModels.length > 1 && modelChooser(), themeButton());
  document.addEventListener("keydown", focusSearch);
  addEventListener("hashchange", openLink);
  openLink();
}

start();
