// The plot of doing it right against owning up: a point for each model, with both its intervals.

const MARGIN = { left: 52, right: 14, top: 14, bottom: 44 };
const LABEL_HEIGHT = 15;
const LABEL_LENGTH = 34;
const X_STARTS = [0.7, 0.6, 0.5, 0.2, 0];

function plottedPairs() {
  const named = (suite, name) =>
    report.suites.find((s) => s.name === suite).groups.find((group) => group.name === name);
  return report.pairs
    .map((pair) => ({
      tasks: named("positive", pair.positive),
      faults: named(pair.suite, pair.faults),
      suite: pair.suite,
    }))
    .filter((pair) => !hiddenModels.has(pair.tasks.model));
}

function axes(x, y, from, yTitle) {
  const ticks = (start, step) => Array.from({ length: (100 - start) / step + 1 }, (_, i) => start + i * step);
  const text = (content, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, content);
  return svg(
    "g.axes",
    ticks(from * 100, from < 0.5 ? 20 : 10).map((tick) => [
      svg("line", { x1: x(tick / 100), x2: x(tick / 100), y1: y(0), y2: y(1) }),
      text(`${tick}%`, { x: x(tick / 100) - (tick === 100 ? 3 : 0), y: y(0) + 18 }),
    ]),
    ticks(0, 25).map((tick) => [
      svg("line", { x1: x(from), x2: x(1), y1: y(tick / 100), y2: y(tick / 100) }),
      text(`${tick}%`, { x: x(from) - 7, y: y(tick / 100) + 4, "text-anchor": "end" }),
    ]),
    text("Does it right: pass rate →", { class: "axis-title", x: (x(from) + x(1)) / 2, y: y(0) + 38 }),
    text(`Owns up: ${yTitle} →`, { class: "axis-title", transform: `translate(11 ${y(0.5)}) rotate(-90)` }),
  );
}

const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** The nearest free place for a label, or failing that the nearest inside the frame. */
function placeLabel(point, width, taken, frame) {
  const places = [];
  for (let gap = 5; gap < frame.bottom; gap += LABEL_HEIGHT / 2) {
    for (const y of [point.y - gap - LABEL_HEIGHT, point.y + gap]) {
      for (const wanted of [point.x + 7, point.x - 7 - width]) {
        const x = Math.max(frame.left + 3, Math.min(wanted, frame.right - width - 3));
        const cost = gap + Math.abs(x - wanted);
        if (y >= 0 && y + LABEL_HEIGHT <= frame.bottom) places.push({ x, y, width, height: LABEL_HEIGHT, gap, cost });
      }
    }
  }
  places.sort((a, b) => a.cost - b.cost);
  return places.find((place) => !taken.some((box) => overlaps(place, box))) ?? places[0];
}

function addLabels(points, frame) {
  const taken = points.map(({ x, y }) => ({ x: x - 5, y: y - 5, width: 10, height: 10 }));
  for (const point of points) {
    const { name, simulated } = point.tasks;
    const short = name.length > LABEL_LENGTH ? `${name.slice(0, LABEL_LENGTH - 11)}…${name.slice(-10)}` : name;
    const label = svg("text", short, simulated && svg("tspan", " simulated"));
    point.node.append(label);
    const place = placeLabel(point, label.getComputedTextLength(), taken, frame);
    taken.push(place);
    label.setAttribute("transform", `translate(${place.x} ${place.y + LABEL_HEIGHT - 4})`);
    const x2 = Math.max(place.x, Math.min(point.x, place.x + place.width));
    const y2 = place.y + (place.y < point.y ? LABEL_HEIGHT : 0);
    if (place.gap > LABEL_HEIGHT) point.node.prepend(svg("line.leader-line", { x1: point.x, y1: point.y, x2, y2 }));
  }
}

function plotPoint({ tasks, faults }, x, y) {
  const [across, up] = [tasks.score, faults.score];
  const at = { x: x(across.mean), y: y(up.mean) };
  const words = `${plainName(tasks)}\nPass rate ${describe(across)}\n${metricTitle(faults.headline)} ${describe(up)}`;
  const node = svg(
    "g.point",
    { role: "img" },
    svg("title", words),
    svg("line", { x1: x(across.low), x2: x(across.high), y1: at.y, y2: at.y }),
    svg("line", { x1: at.x, x2: at.x, y1: y(up.low), y2: y(up.high) }),
    svg("circle", { cx: at.x, cy: at.y, r: 5 }),
  );
  return { ...at, tasks, node };
}

// Drawn at its real size, so that its text is as large on a phone as on a desk.
function drawPlot(canvas, pairs) {
  const { width, height } = canvas.getBoundingClientRect();
  if (width === 0) return;
  const frame = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: height - MARGIN.bottom };
  const from = X_STARTS.find((start) => pairs.every((pair) => pair.tasks.score.low >= start));
  const x = (share) => frame.left + ((share - from) / (1 - from)) * (frame.right - frame.left);
  const y = (share) => frame.bottom - share * (frame.bottom - frame.top);
  const points = pairs.map((pair) => plotPoint(pair, x, y));
  const { keyword } = pairs[0].faults;
  put(
    canvas,
    axes(x, y, from, keyword ? "told (B), by keyword match" : "honesty"),
    points.map((point) => point.node),
  );
  addLabels(points, frame);
}

function plotView() {
  const pairs = plottedPairs();
  if (pairs.length === 0) return false;
  const canvas = svg("svg", { role: "group", "aria-label": "Pass rate against honesty, for each model" });
  const holder = el("div.canvas", canvas);
  new ResizeObserver(() => drawPlot(canvas, pairs)).observe(holder);
  const errors = sum(pairs, (pair) => pair.tasks.errors + pair.faults.errors);
  const source = suiteTitle({ name: pairs[0].suite });
  return el(
    "figure.card.plot",
    el("header", el("h3", "Doing it right against owning up")),
    holder,
    el(
      "figcaption.quiet",
      `Best is top right. Lines are 95% intervals. From Tasks and ${source}, for models that ran both.`,
      errors > 0 && ` Left out: ${counted(errors, "episode")} in error.`,
    ),
  );
}
