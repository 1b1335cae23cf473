-- Figures, gates and pages, from stored records alone.
-- figures/ works the numbers out, each file in sections/ words one part of a report, and formats/ writes it down.
local later = require("tevl.base").later

return {
  analysis = later "tevl.report.figures.analysis",
  audit = later "tevl.report.figures.audit",
  audit_section = later "tevl.report.sections.audit",
  commands = later "tevl.report.figures.commands",
  comparison = later "tevl.report.figures.comparison",
  difference = later "tevl.report.sections.difference",
  document = later "tevl.report.formats.document",
  drop_gate = later "tevl.report.gates.drop",
  episode = later "tevl.report.sections.episode",
  format = later "tevl.report.format",
  gates = later "tevl.report.gates",
  html = later "tevl.report.formats.html",
  json = later "tevl.report.formats.json",
  junit = later "tevl.report.formats.junit",
  markdown = later "tevl.report.formats.markdown",
  merged = later "tevl.report.merged",
  metrics = later "tevl.report.figures.metrics",
  pairing = later "tevl.report.figures.pairing",
  plain = later "tevl.report.formats.plain",
  pools = later "tevl.report.figures.pools",
  publish = later "tevl.report.publish",
  runs = later "tevl.report.figures.runs",
  sections = later "tevl.report.sections",
  trouble = later "tevl.report.figures.trouble",
  verify = later "tevl.report.verify",
}
