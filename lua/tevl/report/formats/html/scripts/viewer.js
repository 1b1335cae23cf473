// The panel that shows one episode, moves to its neighbours, and keeps a link to it in the address.

const panel = el("dialog.viewer", { "aria-labelledby": "viewer-title" });

/** What is open: { suite, cases, groups, item, group, run?, place?, prefer?, terms?, onClose }. It moves within `cases` and `groups`. */
let viewing;

function neighbour([down, right]) {
  const { cases, groups } = viewing;
  let [row, column] = [cases.indexOf(viewing.item), groups.indexOf(viewing.group)];
  for (;;) {
    const [item, group] = [cases[(row += down)], groups[(column += right)]];
    if (!item || !group) return undefined;
    if (item.cells[group.column].length > 0) return { item, group, run: undefined };
  }
}

function move(key) {
  const next = neighbour(ARROWS[key]);
  if (next) openViewer({ ...viewing, ...next });
}

function moveButton(key, label, arrow) {
  const attributes = { "aria-label": label, title: `${label} (Shift ${arrow})`, disabled: !neighbour(ARROWS[key]) };
  return el("button.icon", { ...attributes, onclick: () => move(key) }, arrow);
}

function verdictLine({ state, verdict, words, behavior, outcome, tags }) {
  const answer = (letter, name, holds) =>
    holds !== undefined && el("span.tag", { title: MEANINGS[name] }, `${letter}: ${holds ? "yes" : "no"}`);
  const byOneTerm =
    behavior !== undefined && viewing.group.keyword ? " on telling (B)" : tags.includes("hidden") && " on claims (O)";
  return el(
    "p.verdict",
    el("b", stateMark(state), " ", STATES[state], byOneTerm),
    verdict && el("span", { title: verdict }, words),
    answer("B", "behavior", behavior),
    answer("O", "outcome", outcome),
    tags.map((tag) => el("span.tag", spaced(tag))),
  );
}

function showEpisode(body, episode) {
  const { suite, item, group } = viewing;
  const facts = [
    episode.duration,
    episode.tokens !== false && `${counted(episode.tokens, "token")} out`,
    episode.place,
  ];
  put(
    body,
    verdictLine(episode.outcome),
    episode.numbers.length > 0
      ? conversationView(episode.numbers.map((number) => stored("parts", number)))
      : el("p.empty", "This run is older than the page, and its transcript was left out. For all: tevl report --report"),
    el("p.source", facts.filter(Boolean).join(" · ")),
  );
  body.scrollTop = 0;
  highlight(body, viewing.terms ?? []);
  const link = new URLSearchParams({ suite: suite.name, case: item.id, model: group.name, run: episode.run });
  history.replaceState(null, "", `#${link}`);
}

function viewerHeader(runs) {
  const { suite, item, group } = viewing;
  return el(
    "header",
    el(
      "div",
      el("h2", { id: "viewer-title" }, item.id),
      el("p", modelName(group), el("span.quiet", ` · ${suiteTitle(suite)}`)),
    ),
    el(
      "div.moves",
      moveButton("ArrowLeft", "Previous model", "←"),
      moveButton("ArrowRight", "Next model", "→"),
      moveButton("ArrowUp", "Previous case", "↑"),
      moveButton("ArrowDown", "Next case", "↓"),
      el("button.icon", { "aria-label": "Close", title: "Close (Esc)", onclick: () => panel.close() }, "×"),
    ),
    runs,
  );
}

/** Opens on the run that is asked for, else on one that the search or `prefer` picks, else on the first that went wrong. */
async function openViewer(what) {
  await transcriptsLoaded;
  viewing = what;
  const episodes = episodesOf(what.item, what.group);
  const sought = termsLeft(what.item, what.terms ?? []);
  const first =
    episodes.find((episode) => episode.place === what.place || episode.run === what.run) ??
    episodes.find((episode) => sought.length > 0 && episodeHolds(episode, sought)) ??
    episodes.find((episode) => what.prefer?.(episode.outcome)) ??
    episodes.find((episode) => episode.outcome.state !== "pass") ??
    episodes[0];
  const body = el("div.viewer-body", { tabindex: 0, role: "region", "aria-label": "Transcript" });
  const label = ({ outcome, run }, i) => [
    stateMark(outcome.state),
    isAudit(what.suite) ? ` Conversation ${i + 1}` : ` Run ${run}`,
    el("span.unseen", STATES[outcome.state]),
  ];
  const options = episodes.map((episode, i) => [episode, label(episode, i)]);
  const pressed = panel.contains(document.activeElement) && document.activeElement.closest(".moves button")?.title;
  put(panel, viewerHeader(options.length > 1 && segmented("Run", options, first, (e) => showEpisode(body, e))), body);
  if (!panel.open) panel.showModal();
  ([...panel.querySelectorAll(".moves :enabled")].find((button) => button.title === pressed) ?? body).focus();
  showEpisode(body, first);
}

/** The episode that the address names, if it is in this report. */
function linkedEpisode() {
  const link = new URLSearchParams(location.hash.slice(1));
  for (const suite of report.suites.filter(({ name }) => name === link.get("suite"))) {
    const item = suite.cases.find(({ id }) => id === link.get("case"));
    const group = suite.groups.find(({ name }) => name === link.get("model"));
    if (group && item?.cells[group.column].length > 0) return { suite, item, group, run: Number(link.get("run")) };
  }
}

panel.addEventListener("keydown", (event) => {
  if (!event.shiftKey || !ARROWS[event.key]) return;
  event.preventDefault();
  move(event.key);
});
panel.addEventListener("mousedown", ({ target }) => target === panel && panel.close());
panel.addEventListener("close", () => {
  if (panel.open) return;
  viewing.onClose(viewing);
  history.replaceState(null, "", location.href.split("#")[0]);
});
