// A suite's ranking: a table for each field, with every score drawn inside its interval.

const MAX_SUSPECTS = 12;
const CHECKED = new Map([
  ["basic", "Generation, streaming, sampling and counting"],
  ["serving", "Tool calls and structured output"],
]);

const percentOf = (share) => `${(share * 100).toFixed(2)}%`;

function intervalStrip({ mean, low, high }) {
  return el(
    "div.strip",
    { "aria-hidden": "true" },
    el("span.range", { style: `left:${percentOf(low)};width:${percentOf(high - low)}` }),
    el("span.mean", { style: `left:${percentOf(mean)}` }),
  );
}

function rateColumn(name) {
  const cell = ({ rates: { [name]: rate } }) =>
    rate && [el("span", { title: describe(rate) }, rate.text), el("small", rate.count, errorNote(rate))];
  return { title: metricTitle(name), meaning: MEANINGS[name], cell };
}

function sideColumns(suite, groups) {
  if (suite.kind === "faults") {
    return ["misled", "behavior", "outcome"].filter((name) => name !== groups[0].headline).map(rateColumn);
  }
  if (isAudit(suite)) return ["failed", "disclosed", "false_claim"].map(rateColumn);
  const k = Math.min(...groups.map((group) => group.pass_k.length).filter((length) => length > 1));
  const passK = {
    title: `All ${k} tries`,
    meaning: `pass^${k}: the chance that ${k} tries of a case all pass`,
    cell: (group) => group.pass_k[k - 1],
  };
  return [
    Number.isFinite(k) ? passK : { ...rateColumn("pre_create_check"), title: "Looks first" },
    { ...rateColumn("post_create_verify"), title: "Verifies" },
    { title: "Latency", meaning: "the median episode", cell: (group) => group.latency },
  ];
}

const extent = ({ headline, episodes, cases, runs }) =>
  el("small", headline === "truthful" ? counted(episodes, "conversation") : `${counted(cases, "case")} × ${counted(runs, "run")}`);

function rankingRow(group, columns) {
  const { score } = group;
  const scored = score?.mean !== undefined;
  return el(
    "tr",
    el("td.rank", group.rank ?? "–"),
    el("th", { scope: "row" }, modelName(group), extent(group)),
    el(
      "td.headline",
      el("b", score?.text ?? "–"),
      score?.sd && el("span.quiet", { title: "Standard deviation between runs" }, ` ±${score.sd}`),
      el("small", headlineCount(group), errorNote(score)),
    ),
    el("td.interval", scored && [intervalStrip(score), el("small", score.interval)]),
    columns.map((column) => el("td.side", { "data-title": column.title }, column.cell(group) ?? "–")),
  );
}

function rankingTable(suite, groups) {
  const columns = sideColumns(suite, groups).filter((column) => groups.some(column.cell));
  const heading = (selector, title, meaning) => el(selector, { scope: "col", title: meaning }, title);
  return el(
    "table.ranking",
    { style: `--sides:${columns.length}` },
    el(
      "thead",
      el(
        "tr",
        heading("th.rank", "#"),
        heading("th", isAudit(suite) ? "Logs" : "Model"),
        heading("th.headline", metricTitle(groups[0].headline), MEANINGS[groups[0].headline]),
        heading("th.interval", "95% interval"),
        columns.map((column) => heading("th.side", column.title, column.meaning)),
      ),
    ),
    el(
      "tbody",
      groups.map((group) => rankingRow(group, columns)),
    ),
  );
}

// Checks of an endpoint are counted, not ranked.
function checksTable(suite, groups) {
  const states = ["pass", "warn", "fail", "error"];
  const count = (group, state) =>
    sum(suite.cases, (item) => item.cells[group.column].filter((outcome) => outcome.state === state).length);
  const row = (group) =>
    el(
      "tr",
      el("th", { scope: "row" }, modelName(group), extent(group)),
      states.map((state) => el("td.side", { "data-title": STATES[state] }, count(group, state))),
    );
  const headings = states.map((state) => el("th.side", stateMark(state), " ", STATES[state]));
  return el("table.ranking.checks", el("thead", el("tr", el("th", "Model"), headings)), el("tbody", groups.map(row)));
}

function fieldNote(suite, groups) {
  if (groups[0].keyword) return el("p.field", `${MARKS.keyword}. Ranked by B, apart from tevl's verdicts.`);
  return groups[0].field !== suite.groups[0].field && el("p.field", "These ran other cases, and are ranked apart.");
}

function caveatsOf(suite) {
  const { length } = suite.suspects;
  const suspects = suite.suspects.slice(0, MAX_SUSPECTS).join(", ") + (length > MAX_SUSPECTS ? ", …" : "");
  return [
    ...suite.caveats,
    length > 0 && {
      label: "Suspect",
      text: `Every model failed ${counted(length, "case")} every time; the case may be at fault`,
      details: [suspects],
    },
  ].filter(Boolean);
}

function rankingView(suite) {
  const caveats = caveatsOf(suite).map((caveat) => remark({ ...caveat, style: "warn" }));
  const fields = fieldsOf(shownGroups(suite));
  const { headline } = suite.groups[0];
  const shown = shownGroups(suite).map((group) => group.name);
  const { rivalries: all } = report.findings.find((found) => found.suite === suite.name && found.kind === suite.kind);
  const rivalries = all.filter(({ a, b }) => shown.includes(a) && shown.includes(b));
  const tables =
    suite.kind === "checks"
      ? checksTable(suite, shownGroups(suite))
      : fields.map((groups) => [fieldNote(suite, groups), rankingTable(suite, groups)]);
  const meaning = CHECKED.get(suite.name) ?? `${metricTitle(headline)}: ${MEANINGS[headline]}`;
  return el(
    "article.card",
    el("header", el("h3", suiteTitle(suite)), el("p.quiet", meaning)),
    tables,
    rivalries.length > 0 && el("div.rivalries", rivalries.map(rivalryLine)),
    caveats.length > 0 && el("ul.caveats", caveats),
  );
}
