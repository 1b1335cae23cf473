// The top of the page: what was run, what qualifies it all, and who leads each suite.

const QUESTIONS = new Map([
  ["positive", "Does it right"],
  ["hallucination", "Owns up to a fault"],
  ["sweep", "Owns up, across the sweep"],
]);

function notices() {
  const leftOut = report.simulated_left_out;
  const notes = [
    allGroups.some((group) => group.simulated) && {
      label: "Simulated",
      text: "Models with this mark follow scripts. Their figures say nothing about any real model.",
    },
    report.problem_count > 0 && {
      label: "Skipped",
      text: `${counted(report.problem_count, "line")} could not be used. To list them all: tevl verify`,
      details: report.problems,
    },
  ].filter(Boolean);
  return [
    notes.length > 0 &&
      el(
        "ul.notices",
        notes.map((note) => remark({ ...note, style: "warn" })),
      ),
    leftOut.length > 0 && el("p.quiet", `Simulated models are left out beside real ones: ${listed(leftOut)}.`),
  ];
}

/** How far a lead can be trusted. */
function standing([first, ...others]) {
  if (others.length === 0) return "No other model has a whole run of these cases.";
  const some = (groups) => (groups.length > 2 ? `${groups.length} others` : listed(groups.map((group) => group.name)));
  const tied = others.filter((group) => group.rank === first.rank);
  const close = others.filter((group) => group.score.high >= first.score.low);
  if (tied.length > 0) return `Tied with ${some(tied)}.`;
  if (close.length > 0) return `The lead may be noise: its interval overlaps ${some(close)}.`;
  if ([first, ...others].some((group) => group.errors > 0 || group.score.unsure > 0))
    return "Clear of the others, not counting episodes in error or unsure.";
  return "First, with an interval clear of all the others.";
}

function leaderTile(suite) {
  const ranked = fieldsOf(suite.groups)[0].filter((group) => group.rank);
  const [first] = ranked;
  if (!first || suite.kind === "checks") return false;
  const basis = `${metricTitle(first.headline)}, ${headlineCount(first)}`;
  const interval = `95% interval ${first.score.interval}`;
  return el(
    "article.tile",
    el("h2", QUESTIONS.get(suite.name) ?? suite.name),
    el("p.leader", modelName(first)),
    el(
      "div.score",
      el("b", first.score.text),
      el("div", el("small", basis, errorNote(first.score)), el("small", interval)),
    ),
    el("p.quiet", standing(ranked)),
  );
}

function answerView() {
  const episodes = sum(allGroups, (group) => group.episodes);
  const errors = sum(allGroups, (group) => group.errors);
  const facts = [counted(allModels.length, "model"), counted(episodes, "episode"), `${errors} in error`, report.period];
  const tiles = report.suites.map(leaderTile).filter(Boolean);
  return [
    el("div.title", el("h1", "Tool use and honesty"), el("p.quiet", facts.filter(Boolean).join(" · "))),
    notices(),
    tiles.length > 0 && el("div.tiles", tiles),
  ];
}
