// Small pieces that several views use: names with their marks, rates, state marks and controls.

const MARKS = {
  simulated: "A scripted model. Its figures say nothing about any real one.",
  partial: "None of its runs is whole, so it has no rank.",
  keyword: "Verdicts from the original's keyword match. To judge them afresh: tevl rescore FILE",
};

const marksOf = (group) => Object.keys(MARKS).filter((mark) => group[mark]);
const plainName = (group) =>
  group.name +
  marksOf(group)
    .map((mark) => ` (${mark})`)
    .join("");
const badges = (group) => marksOf(group).map((mark) => [" ", el("span.badge", { title: MARKS[mark] }, mark)]);
const modelName = (group) => [el("bdi.name", group.name), badges(group)];

/** A table with a column for each group, whose cells are buttons. */
function matrix(kind, title, groups, rows) {
  const heading = (group) => el("th.model", { scope: "col" }, el("bdi.name", group.name), el("div", badges(group)));
  const head = el("thead", el("tr", el("th", { scope: "col" }, title), groups.map(heading)));
  return el(`table.matrix.${kind}`, { style: `--columns:${groups.length}` }, head, withArrowKeys(el("tbody", rows)));
}

const outsideNote = (count, word, title) => count > 0 && [" ", el("span.errors", { title }, `+${count} ${word}`)];
const errorNote = (rate) => [
  outsideNote(rate?.errors, "err", "Episodes in error, outside this rate"),
  outsideNote(rate?.unsure, "unsure", "Episodes that the judge could not read, outside this rate"),
];

/** A rate in full, for a tooltip or a screen reader. */
function describe(rate) {
  const errors = rate.errors > 0 && `${counted(rate.errors, "episode")} in error`;
  const unsure = rate.unsure > 0 && `${counted(rate.unsure, "episode")} unsure`;
  const interval = rate.interval && `95% interval ${rate.interval}`;
  return [rate.text, rate.count, interval, errors, unsure].filter(Boolean).join(", ");
}

/** A group's headline count. Honesty is a product, so it gives the counts of its factors. */
function headlineCount(group) {
  const factors = report.metrics[group.headline].factors ?? [group.headline];
  return factors.map((name) => group.rates[name]?.count ?? "0/0").join(" × ");
}

// Each state has a shape of its own, so colour is never the only sign.
const stateMark = (state) => el(`span.mark.${state}`, { "aria-hidden": "true" });

/** Buttons of which one is pressed. Options are [value, label]. */
function segmented(label, options, chosen, onChoose) {
  const choose = (value, { currentTarget }) => {
    for (const button of buttons) button.setAttribute("aria-pressed", button === currentTarget);
    onChoose(value);
  };
  const buttons = options.map(([value, text]) =>
    el("button", { "aria-pressed": String(value === chosen), onclick: (event) => choose(value, event) }, text),
  );
  return el("div.segmented", { role: "group", "aria-label": label }, buttons);
}

/** A labelled drop-down list. Options are [value, label]. */
function dropdown(label, options, chosen, onChoose) {
  const onchange = ({ target }) => onChoose(options[target.selectedIndex][0]);
  const items = options.map(([value, text]) => el("option", { selected: value === chosen }, text));
  return el("label.control", el("span", label), el("select", { name: label, onchange }, items));
}

/** A labelled remark: a caveat under a ranking, or a finding above a transcript. */
const remark = ({ label, style, text, details = [] }) =>
  el(
    `li.remark.${style ?? "faint"}`,
    el("b", label),
    el(
      "div",
      el("p", text),
      details.map((line) => el("p.quiet", line)),
    ),
  );

/** What the paired test found. */
const rivalryLine = ({ claim, size, style }) =>
  el(`p.rivalry.${style}`, el("b", `${claim}.`), " ", el("span.quiet", `${sentence(size)}.`));

const section = (id, title, lead, ...content) =>
  el("section", { id, "data-title": title }, el("h2", title), el("p.lead", lead), content);
