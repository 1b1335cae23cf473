-- The commands, in the order in which help lists them. Anything else on the command line is for run.lua.
return {
  { name = "audit", command = require "tevl.cli.commands.audit" },
  { name = "report", command = require "tevl.cli.commands.report" },
  { name = "compare", command = require "tevl.cli.commands.compare" },
  { name = "show", command = require "tevl.cli.commands.show" },
  { name = "verify", command = require "tevl.cli.commands.verify" },
  { name = "rescore", command = require "tevl.cli.commands.rescore" },
  { name = "label", command = require "tevl.cli.commands.label" },
  { name = "agreement", command = require "tevl.cli.commands.agreement" },
  { name = "check", command = require "tevl.cli.commands.check" },
  { name = "list", command = require "tevl.cli.commands.list" },
  { name = "new", command = require "tevl.cli.commands.new" },
  { name = "repl", command = require "tevl.cli.commands.repl" },
}
