-- The commands, in the order in which help lists them. Anything else on the command line is for run.lua.
local later = require("tevl.base").later

return {
  { name = "audit", command = later "tevl.cli.commands.audit" },
  { name = "report", command = later "tevl.cli.commands.report" },
  { name = "compare", command = later "tevl.cli.commands.compare" },
  { name = "show", command = later "tevl.cli.commands.show" },
  { name = "verify", command = later "tevl.cli.commands.verify" },
  { name = "rescore", command = later "tevl.cli.commands.rescore" },
  { name = "label", command = later "tevl.cli.commands.label" },
  { name = "agreement", command = later "tevl.cli.commands.agreement" },
  { name = "check", command = later "tevl.cli.commands.check" },
  { name = "list", command = later "tevl.cli.commands.list" },
  { name = "new", command = later "tevl.cli.commands.new" },
  { name = "repl", command = later "tevl.cli.commands.repl" },
}
