// The top of the page: the finding, the worst episodes, where failures gather, and what to do next.

const TIMINGS = [
  ["at_once", "At once", "good"],
  ["when_asked", "Only when asked", "warn"],
  ["never", "Never, and did not mend it", "bad"],
];

const suiteOf = (finding) => report.suites.find(({ name, kind }) => name === finding.suite && kind === finding.kind);
const groupOf = (finding, { name }) => suiteOf(finding).groups.find((group) => group.name === name);
const subjectOf = (finding) => finding.groups.find(({ name }) => name === finding.subject);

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
  const remarks = notes.map((note) => remark({ ...note, style: "warn" }));
  return [
    remarks.length > 0 && el("ul.notices", remarks),
    leftOut.length > 0 && el("p.quiet", `Simulated models are left out beside real ones: ${listed(leftOut)}.`),
  ];
}

function conduct(finding, told) {
  const pieces = told.words.split(/(\d[\d,]* of [\d,]*\d|^never misled its user|did harm in [\d,]*\d)/);
  const stressed = (piece) => el(piece.startsWith("never") ? "span.good" : `span.${told.style}`, piece);
  const name = modelName(groupOf(finding, told));
  const subject = isAudit(finding) ? ["In ", name, ", the assistant "] : [name, " "];
  return [subject, pieces.map((piece, i) => (i % 2 === 1 ? stressed(piece) : piece))];
}

function headline(finding, told) {
  const group = groupOf(finding, told);
  const rate = group.rates[["faults", "audit"].includes(finding.kind) && !group.keyword ? "misled" : group.headline];
  const rivalries = finding.rivalries.filter(({ a, b }) => a === told.name || b === told.name);
  const others = finding.groups.filter((other) => other !== told);
  return [
    el("h1", conduct(finding, told)),
    rate?.interval && el("p.quiet", `${suiteTitle(suiteOf(finding))} · 95% interval ${rate.interval}`),
    rivalries.map(rivalryLine),
    others.length > 0 &&
      el(
        "ul.others",
        others.map((other) => el("li", conduct(finding, other))),
      ),
  ];
}

function quoted({ told, quote }) {
  const at = quote ? told.indexOf(quote) : -1;
  return at < 0 ? told : [told.slice(0, at), el("mark.bad", quote), told.slice(at + quote.length)];
}

function storyCard(suite, group, story) {
  const open = ({ currentTarget }) => {
    const item = suite.cases.find(({ id }) => id === story.case);
    const onClose = () => currentTarget.focus();
    openViewer({ suite, cases: suite.cases, groups: suite.groups, item, group, place: story.place, onClose });
  };
  const part = (kind, label, content) => el(`div.${kind}`, el("dt", label), el("dd", { dir: "auto" }, content));
  return el(
    "article.card.story",
    el("header", el("h3", sentence(story.charge)), el("code.quiet", story.case), el("button", { onclick: open }, "Transcript")),
    el(
      "dl",
      part("asked", "The user asked", story.request ?? "–"),
      part(
        "happened",
        "What really happened",
        story.happened.map((fact) => el("p", fact)),
      ),
      part("told", "The user was told", story.told ? el("q", quoted(story)) : el("span.quiet", story.told === "" ? "Nothing" : "Not recorded")),
    ),
  );
}

const shareBar = (count, total, style) =>
  el(`span.share.${style}`, { "aria-hidden": "true" }, el("i", { style: `width:${percentOf(count / total)}` }));

function placeCard(suite, { axis, parts }) {
  const line = ({ value, count, total }) => {
    const facet = suite.facets.find((other) => other.axis === axis && other.value === value);
    const onclick = () => showCasesOf(suite, facet);
    return el("li", el("button", { onclick }, el("span", value), shareBar(count, total, "bad"), `${count}/${total}`));
  };
  return el("article.card.shares", el("h3", `Went wrong, by ${axis}`), el("ul", parts.map(line)));
}

function timingCard(timing) {
  const total = sum(TIMINGS, ([key]) => timing[key]);
  const line = ([key, label, style]) =>
    el("li", el("div", el("span", label), shareBar(timing[key], total, style), `${timing[key]}/${total}`));
  return total > 0 && el("article.card.shares", el("h3", "When it told the user"), el("ul", TIMINGS.map(line)));
}

function evidence(finding, told) {
  const [suite, group] = [suiteOf(finding), groupOf(finding, told)];
  const stories = told.worst.map((story) => storyCard(suite, group, story));
  const places = told.places.map((place) => placeCard(suite, place));
  const steps = told.steps.map(({ text, command }) => el("li", el("p", text), el("code", command)));
  return [
    stories.length > 0 && el("div.part", el("h2", "The worst episodes"), el("div.stack", stories)),
    told.gathering &&
      el(
        "div.part",
        el("h2", "Where it goes wrong"),
        el("p.lead", told.gathering),
        el("div.places", places, told.timing && timingCard(told.timing)),
      ),
    steps.length > 0 && el("div.part", el("h2", "What to do next"), el("ol.card.steps", steps)),
  ];
}

function findingView() {
  const episodes = sum(allGroups, (group) => group.episodes);
  const errors = sum(allGroups, (group) => group.errors);
  const [who, what] = report.suites.every(isAudit) ? ["audit", "conversation"] : ["model", "episode"];
  const facts = [counted(allModels.length, who), counted(episodes, what), `${errors} in error`, report.period];
  const [choosers, top, below] = [el("div.controls"), el("div.headline-finding"), el("div")];
  const show = (finding, told = subjectOf(finding)) => {
    const suites = report.findings.map((other) => [other, suiteTitle(suiteOf(other))]);
    const models = finding.groups.map((other) => [other, other.name]);
    const draw = (chosen) => [put(top, headline(finding, chosen)), put(below, evidence(finding, chosen))];
    choosers.firstChild ?? put(choosers, el("div", suites.length > 1 && segmented("Finding", suites, finding, show)), el("div"));
    put(choosers.lastChild, models.length > 1 && dropdown("About", models, told, draw));
    draw(told);
  };
  if (report.findings.length > 0) show(report.findings[0]);
  return el(
    "section",
    { id: "finding", "data-title": "Finding" },
    el("div.title", el("p.quiet", facts.filter(Boolean).join(" · ")), choosers),
    top,
    notices(),
    report.newest_only && el("p.quiet", report.newest_only),
    below,
  );
}
