// Every other figure of each suite, in tables that are drawn when they are unfolded; and how to read them all.

const METHOD = `${report.method} Episodes in error are outside every rate, and stand beside it as “+n err”.`;

function documentTable({ columns, rows }) {
  const aligned = (tag, i) => (columns[i].left ? tag : `${tag}.figure`);
  const cell = ({ text, note, below }, i) =>
    el(aligned("td", i), text, (note || below) && el("small", [note, below].filter(Boolean).join(" · ")));
  const head = el(
    "thead",
    el(
      "tr",
      columns.map(({ title }, i) => el(aligned("th", i), { scope: "col" }, title)),
    ),
  );
  return el(
    "div.scroll",
    el(
      "table.plain",
      head,
      el(
        "tbody",
        rows.map((row) => el("tr", row.map(cell))),
      ),
    ),
  );
}

function suiteDetails(suite) {
  const holder = el("div.tables");
  const ontoggle = () => holder.firstChild ?? put(holder, suite.details.map(documentTable));
  return el("details.card", { ontoggle }, el("summary", suiteTitle(suite)), holder);
}

function detailsView() {
  const used = Object.keys(MEANINGS).filter((name) => allGroups.some((group) => group.rates[name]));
  const terms = used.map((name) => el("div", el("dt", metricTitle(name)), el("dd", MEANINGS[name])));
  return section(
    "details",
    "Details",
    "Every measure, with time, tokens, cost, set-up and each run.",
    report.suites.map(suiteDetails),
    el("div.method", el("h3", "How to read this page"), el("p", METHOD), el("dl", terms)),
  );
}
