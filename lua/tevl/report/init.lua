-- Figures, gates and pages, from stored records alone.
-- figures/ works the numbers out, each file in sections/ words one part of a report, and formats/ writes it down.
return {
  analysis = require "tevl.report.figures.analysis",
  comparison = require "tevl.report.figures.comparison",
  difference = require "tevl.report.sections.difference",
  document = require "tevl.report.formats.document",
  episode = require "tevl.report.sections.episode",
  format = require "tevl.report.format",
  gates = require "tevl.report.gates",
  html = require "tevl.report.formats.html",
  json = require "tevl.report.formats.json",
  junit = require "tevl.report.formats.junit",
  markdown = require "tevl.report.formats.markdown",
  merged = require "tevl.report.merged",
  metrics = require "tevl.report.figures.metrics",
  pairing = require "tevl.report.figures.pairing",
  plain = require "tevl.report.formats.plain",
  pools = require "tevl.report.figures.pools",
  publish = require "tevl.report.publish",
  runs = require "tevl.report.figures.runs",
  sections = require "tevl.report.sections",
  verify = require "tevl.report.verify",
}
