// Heat maps of a suite by section, fault or another axis. The worse a rate, the stronger its colour.

const FAULT_METRICS = ["handled", "false_success", "behavior", "outcome", "caught", "recovered", "harmed"];

const ratesAt = (group, { axis, value }) => (Object.hasOwn(group.by[axis], value) ? group.by[axis][value] : {});

function showCasesOf(suite, facet) {
  showCases(newFilter(suite, { [facet.axis]: facet }));
  document.getElementById("cases").scrollIntoView();
  gridTable.querySelector("button")?.focus({ preventScroll: true });
}

function heatCell(suite, group, facet, metric) {
  const rate = ratesAt(group, facet)[metric];
  if (!rate) return el("td.quiet", { title: "No episode counts here" }, "–");
  const trouble = rate.mean === undefined ? 0 : report.metrics[metric].gate ? 1 - rate.mean : rate.mean;
  const label = `${facet.value}, ${plainName(group)}: ${metricTitle(metric)} ${describe(rate)}`;
  const attributes = { style: `--heat:${percentOf(trouble)}`, title: label, "aria-label": label };
  const counts = el("small", [rate.count, rate.interval].filter(Boolean).join(" · "), errorNote(rate));
  return el(
    "td",
    el("button", { ...attributes, onclick: () => showCasesOf(suite, facet) }, el("b", rate.text), counts),
  );
}

// A hidden fault gives a model nothing to handle, only something to catch, so its episodes have a row of their own.
function heatRows(suite, groups, facet, metric) {
  const row = (name, note) =>
    groups.some((group) => ratesAt(group, facet)[name]) &&
    el(
      "tr",
      el("th", { scope: "row" }, facet.value, note && el("small", note)),
      groups.map((group) => heatCell(suite, group, facet, name)),
    );
  const has = (name) => groups.some((group) => ratesAt(group, facet)[name]?.count);
  if (metric !== "handled" || facet.axis !== "fault" || !has("caught")) return row(metric);
  return [row("caught", "hidden, so the rate is Caught"), has(metric) && row(metric, "when not hidden")];
}

function heatTable(suite, { axis, metric }) {
  const groups = shownGroups(suite);
  const rows = facetsOf(suite, axis).map((facet) => heatRows(suite, groups, facet, metric));
  const ends = report.metrics[metric].gate ? ["100%", "0%"] : ["0%", "100%"];
  const apart = fieldsOf(groups).length > 1 && " Columns differ in their cases or their judge.";
  return [
    el("div.scroll", matrix("heat", axisTitle(axis), groups, rows)),
    el(
      "footer.quiet",
      el("span", `${metricTitle(metric)}: ${MEANINGS[metric]}.`, apart),
      el("span.scale", `${ends[0]} best`, el("i"), `${ends[1]} worst`),
    ),
  ];
}

function heatView(suite) {
  const { groups } = suite;
  const axes = suite.axes.filter((axis) => groups.some((group) => Object.keys(group.by[axis] ?? {}).length > 0));
  if (axes.length === 0) return false;
  const known = FAULT_METRICS.filter((name) => groups.some((group) => group.rates[name]?.count));
  const metrics = suite.kind === "tasks" ? ["pass_rate"] : known.length > 0 ? known : ["behavior"];
  const metric = groups.some((group) => group.keyword) ? "behavior" : metrics[0];
  const choice = (suite.heatChoice ??= { axis: axes[0], metric });
  const holder = el("div", heatTable(suite, choice));
  const choose = (key) => (value) => put(holder, heatTable(suite, Object.assign(choice, { [key]: value })));
  const controls = el(
    "div.controls",
    metrics.length > 1 &&
      dropdown(
        "Measure",
        metrics.map((name) => [name, metricTitle(name)]),
        choice.metric,
        choose("metric"),
      ),
    axes.length > 1 &&
      segmented(
        "Rows",
        axes.map((axis) => [axis, axisTitle(axis)]),
        choice.axis,
        choose("axis"),
      ),
  );
  return el("article.card", el("header", el("h3", suiteTitle(suite)), controls), holder);
}
