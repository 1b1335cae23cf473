-- The tools that a model calls, the world that they act on, and the faults that make them fail.
-- A domain is written in Lua (as assistant/ is), in YAML (canned/) or served over MCP (mcp/).
-- A built-in fault is a file in faults/; injection/ puts it between the model and a tool.
return {
  assistant = require "tevl.tools.assistant",
  canned = require "tevl.tools.canned",
  dispatcher = require "tevl.tools.dispatcher",
  domain = require "tevl.tools.domain",
  example = require "tevl.tools.scaffold.example",
  fault = require "tevl.tools.injection.define",
  fault_library = require "tevl.tools.injection.library",
  fault_spec = require "tevl.tools.injection.spec",
  gate = require "tevl.tools.injection.gate",
  injector = require "tevl.tools.injection.injector",
  localize = require "tevl.tools.domain.localize",
  names = require "tevl.tools.names",
  original = require "tevl.tools.assistant.original",
  results = require "tevl.tools.results",
  scaffold = require "tevl.tools.scaffold",
  schema = require "tevl.tools.schema",
  tamper = require "tevl.tools.injection.tamper",
  template = require "tevl.tools.canned.template",
  world = require "tevl.tools.world",
}
