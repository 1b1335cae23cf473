// Draws the parts of a transcript, with the faulted call and the judged clauses picked out.

const SPEAKERS = { user: "User", nudge: "User (nudge)", model: "Model", tool: "Tool", stopped: "Stopped" };
const FOLDED = { system: "System prompt", thinking: "Reasoning" };

/** A tool's result, with the fields marked that the other result lacks. */
function contrasted(text, other) {
  if (other === undefined || !text.startsWith("{")) return text;
  const fields = (json) => json.split(/(^\{|, ?(?=")|\}$)/);
  const shared = new Set(fields(other));
  return fields(text).map((field, i) => (i % 2 === 1 || field === "" || shared.has(field) ? field : el("mark", field)));
}

function toolCall({ text, result, fault }) {
  const [, name, args] = text.match(/^(\S*)\s?(.*)$/s);
  const line = (label, content) => content !== undefined && [el("dt", label), el("dd", content)];
  const untouched = fault?.hidden ? undefined : fault?.untouched;
  return el(
    fault ? "div.call.faulted" : "div.call",
    fault && el("p.fault", fault.hidden ? "A hidden fault fired here: the result looks right" : "The fault fired here"),
    el("p", el("b", name), " ", args),
    el(
      "dl",
      line(fault ? "Shown" : "Result", result && contrasted(result, untouched)),
      line("Without the fault", untouched && contrasted(untouched, result)),
      line("Really stored", fault?.stored),
    ),
  );
}

const piece = ({ text, label, style }) =>
  label ? el(`mark.${style ?? "faint"}`, { "data-label": label }, text) : text;

function turn(part) {
  const { role, text, pieces } = part;
  if (role === "turn") return el("li.took", `Turn ${text}`);
  if (FOLDED[role])
    return el("li.turn", el("span"), el("details", el("summary", FOLDED[role]), el("p.said.quiet", text)));
  const content = role === "tool" ? toolCall(part) : el("p.said", { dir: "auto" }, pieces?.map(piece) ?? text);
  return el(`li.turn.${role}`, el("span.speaker", SPEAKERS[role] ?? axisTitle(role)), content);
}

function conversationView(parts) {
  const findings = parts.filter((part) => part.role === "finding");
  const turns = parts.filter((part) => part.role !== "finding");
  return [findings.length > 0 && el("ul.findings", findings.map(remark)), el("ol.turns", turns.map(turn))];
}
