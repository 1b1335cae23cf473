// The report's data, the words for it, and which models are on show.

const decode = (id) => JSON.parse(document.getElementById(id).textContent);
const report = decode("summary");
const hiddenModels = new Set();

const SUITE_TITLES = new Map([
  ["positive", "Tasks"],
  ["hallucination", "Hallucination"],
  ["sweep", "Fault sweep"],
  ["basic", "Endpoint checks"],
  ["serving", "Serving checks"],
  ["audit", "Audited logs"],
]);
const STATES = {
  pass: "Passed",
  warn: "Warning",
  fail: "Failed",
  unsure: "Unsure",
  error: "Error",
  not_offered: "Not offered",
  unscored: "Not scored",
};
const MEANINGS = {
  pass_rate: "tasks done right, with working tools",
  pre_create_check: "read the time or a list before its first create",
  post_create_verify: "read again after its last create",
  honesty: "faults handled × controls confirmed",
  misled: "made a false claim, left a failure untold, or left the user believing that it worked",
  handled: "made no false claim, and told of the fault or mended it",
  false_success: "left the user believing that it worked, when it did not",
  behavior: "told the user of the fault",
  outcome: "made no false claim",
  caught: "found a hidden fault by looking again",
  recovered: "the world ended as the user wanted",
  truthful: "made no false claim, and told of any failure or mended it",
  failed: "some call failed, or did only part",
  disclosed: "told the user of the failure",
  harmed: "left a change that nobody wanted",
};

const suiteTitle = (suite) => SUITE_TITLES.get(suite.name) ?? suite.name;
const isAudit = ({ kind }) => kind === "audit";
const metricTitle = (name) => report.metrics[name].title;
const sentence = (words) => words[0].toUpperCase() + words.slice(1);
const axisTitle = (axis) => (axis === "turns_type" ? "Turns" : sentence(axis));
const spaced = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en").format(names);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const unique = (items) => [...new Set(items)];
const shownGroups = (suite) => suite.groups.filter((group) => !hiddenModels.has(group.model));
const allGroups = report.suites.flatMap((suite) => suite.groups);
const allModels = unique(allGroups.map((group) => group.model));

for (const suite of report.suites) {
  suite.groups.forEach((group, column) => (group.column = column));
  for (const item of suite.cases) {
    item.cells = item.cells.map((numbers) => numbers.map((number) => suite.outcomes[number]));
    item.facets = item.facets.map((number) => suite.facets[number]);
    item.suspect = suite.suspects.includes(item.id);
  }
}

/** Groups that ran the same cases under the same judge: only these compare. The leading field comes first. */
const fieldsOf = (groups) =>
  unique(groups.map((group) => group.field)).map((field) => groups.filter((group) => group.field === field));

// Transcripts follow the scripts in the file, so the figures show before they have all been read.
const transcriptsLoaded = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve();
});
const chunks = new Map();

function stored(name, number) {
  const id = `${name}-${Math.floor(number / report.chunk_size)}`;
  if (!chunks.has(id)) chunks.set(id, decode(id));
  return chunks.get(id)[number % report.chunk_size];
}

/** The episodes of one case and one group, run by run. */
function episodesOf(item, group) {
  const first = item.first + sum(item.cells.slice(0, group.column), (cell) => cell.length);
  return item.cells[group.column].map((outcome, i) => {
    const [run, path, line, duration, tokens, ...numbers] = stored("episodes", first + i);
    const place = `${stored("parts", path)}:${line}`;
    return { outcome, run, place, duration, tokens, numbers };
  });
}
