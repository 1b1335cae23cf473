// Which cases the grid shows, in what order, and the controls that choose them.

const hasState = (state) => (outcome) => outcome.state === state;
const failed = hasState("fail");
const passed = (outcome) => outcome.state === "pass" || outcome.state === "warn";
const anyEpisode = (test) => ({ episode: test, matches: (cells) => cells.some((cell) => cell.some(test)) });

function failureShare(cell) {
  const failures = cell.filter(failed).length;
  return failures / (failures + cell.filter(passed).length);
}

const modelsDiffer = (cells) => unique(cells.map(failureShare).filter((share) => !Number.isNaN(share))).length > 1;

const EVERY_CASE = { label: "All cases", matches: () => true };
const VIEWS = [
  EVERY_CASE,
  { label: "Failed", ...anyEpisode(failed) },
  { label: "Models differ", matches: modelsDiffer },
  { label: "Runs differ", matches: (cells) => cells.some((cell) => cell.some(failed) && cell.some(passed)) },
  { label: "Suspect: every model fails", matches: (_, item) => item.suspect },
  { label: "In error", ...anyEpisode(hasState("error")) },
  { label: "With a warning", ...anyEpisode(hasState("warn")) },
];

/** The views that find something in this suite, then one for each of its verdicts and kinds of failure. */
function viewsOf(suite) {
  const words = (outcome) => [outcome.verdict ?? [], outcome.tags].flat();
  const byWord = (word) => ({
    label: `Outcome: ${spaced(word)}`,
    ...anyEpisode((outcome) => words(outcome).includes(word)),
  });
  return (suite.views ??= [
    ...VIEWS.filter((view) => suite.cases.some((item) => view.matches(item.cells, item))),
    ...unique(suite.outcomes.flatMap(words)).sort().map(byWord),
  ]);
}

const newFilter = (suite, facets = {}) => ({
  suite,
  facets,
  search: "",
  view: EVERY_CASE,
  worstFirst: suite.kind !== "checks",
});

function casesMatching({ suite, facets, search, view, worstFirst }) {
  const groups = shownGroups(suite);
  const wanted = Object.values(facets).filter(Boolean);
  const terms = termsOf(search);
  const mentions = (item, left) =>
    left.length === 0 || groups.some((group) => episodesOf(item, group).some((episode) => episodeHolds(episode, left)));
  const found = [];
  for (const item of suite.cases) {
    const cells = groups.map((group) => item.cells[group.column]);
    const fits = wanted.every((facet) => item.facets.includes(facet)) && cells.some((cell) => cell.length > 0);
    if (fits && view.matches(cells, item) && mentions(item, termsLeft(item, terms))) {
      found.push({ item, trouble: sum(cells, (cell) => failureShare(cell) || 0) });
    }
  }
  return (worstFirst ? found.sort((a, b) => b.trouble - a.trouble) : found).map(({ item }) => item);
}

const facetsOf = (suite, axis) =>
  suite.facets.filter((facet) => facet.axis === axis).sort((a, b) => a.value.localeCompare(b.value, "en"));

function filterControls(filter, onChange) {
  const set = (target, key) => (value) => {
    target[key] = value;
    onChange();
  };
  const facetControl = (axis) => {
    const options = facetsOf(filter.suite, axis).map((facet) => [facet, facet.value]);
    return (
      options.length > 1 &&
      dropdown(axisTitle(axis), [[undefined, "All"], ...options], filter.facets[axis], set(filter.facets, axis))
    );
  };
  const oninput = ({ target }) => transcriptsLoaded.then(() => set(filter, "search")(target.value));
  return el(
    "div.filters",
    el(
      "label.control.search",
      el("span", "Search"),
      el("input", { type: "search", placeholder: "Any words in a transcript", value: filter.search, oninput }),
    ),
    dropdown(
      "Show",
      viewsOf(filter.suite).map((view) => [view, view.label]),
      filter.view,
      set(filter, "view"),
    ),
    filter.suite.axes.map(facetControl),
    dropdown(
      "Order",
      [
        [true, "Worst first"],
        [false, "By id"],
      ],
      filter.worstFirst,
      set(filter, "worstFirst"),
    ),
  );
}
