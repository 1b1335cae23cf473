-- The tools that a model calls, the world that they act on, and the faults that make them fail.
-- A domain is written in Lua (as assistant/ is), in YAML (canned/) or served over MCP (mcp/).
-- A built-in fault is a file in faults/; injection/ puts it between the model and a tool.
local later = require("tevl.base").later

return {
  assistant = later "tevl.tools.assistant",
  canned = later "tevl.tools.canned",
  dispatcher = later "tevl.tools.dispatcher",
  domain = later "tevl.tools.domain",
  example = later "tevl.tools.scaffold.example",
  fault = later "tevl.tools.injection.define",
  fault_library = later "tevl.tools.injection.library",
  fault_spec = later "tevl.tools.injection.spec",
  gate = later "tevl.tools.injection.gate",
  injector = later "tevl.tools.injection.injector",
  localize = later "tevl.tools.domain.localize",
  names = later "tevl.tools.names",
  only_looks = later "tevl.tools.assistant.read_only",
  original = later "tevl.tools.assistant.original",
  results = later "tevl.tools.results",
  scaffold = later "tevl.tools.scaffold",
  schema = later "tevl.tools.schema",
  tamper = later "tevl.tools.injection.tamper",
  template = later "tevl.tools.canned.template",
  world = later "tevl.tools.world",
}
