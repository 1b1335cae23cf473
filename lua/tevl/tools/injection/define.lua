-- Checks what an author passes to `tevl.fault`, and turns it into a fault.

local check = require("tevl.base").check
local tables = require("tevl.base").tables
local trigger = require "tevl.tools.injection.trigger"

---@class tevl.FaultCall
---@field name string The tool that the model called.
---@field args table A copy of the model's arguments.
---@field kind "read"|"write"
---@field parameters table The JSON schema of the tool's arguments.
---@field lang string
---@field world table? Absent when the tools keep their state elsewhere.
---@field examples table[] The results and arguments that a YAML domain spells out.
---@field substitute? boolean Its tool makes the same kind of thing as one that is withheld.
---@field later fun(action: function) Runs this after the next read or call to this tool, or when the episode ends.
---@field options table<string, any>
---@field state table Lasts for the episode.
---@field random fun(low?: integer, high?: integer): number Seeded by run, case and fault.

---@alias tevl.Proceed fun(call: tevl.FaultCall): table|string

---@class tevl.FaultDefinition
---@field name string
---@field inject fun(call: tevl.FaultCall, proceed: tevl.Proceed): table|string
---@field description? string
---@field tools? string|string[] Tool names, or the groups "writes" (the default), "reads" and "lookups".
---@field withhold? fun(needed: string[]): string? Picks one of the tools that a case needs, which is then not offered.
---@field when? string|number "always" (the default), "once", the number of a call, or a chance.
---@field options? table<string, string|number|boolean> The options that a spec may set, with their defaults.

---@class tevl.Fault: tevl.FaultDefinition
---@field tools string[]
---@field when string|number
---@field options table<string, string|number|boolean>
---@field source string The chunk that defines `inject`, as `debug.getinfo` names it.
---@field file string
---@field line integer

local define = {}

local Fault = { __name = "tevl.Fault" }

local FIELDS = {
  name = check.where("made of letters, digits, '_' and '-'", function(name)
    return type(name) == "string" and name:find("^[%w_\128-\255][%w_%-\128-\255]*$")
  end),
  description = check.STRING,
  tools = check.where("a list of tool names", function(tools)
    return type(tools) == "string" or type(tools) == "table" and tools[1] and check.STRINGS.read(tools)
  end),
  when = check.kind("a trigger", function(when, input)
    local rule, problem = trigger.parse(when)
    return rule and when or input:fail("%s", problem)
  end),
  options = check.kind("a map from each option to its default", check.MAP.read),
  withhold = check.kind("a function(needed)", check.FUNCTION.read),
  inject = check.kind("a function(call, proceed)", check.FUNCTION.read),
}

---@param definition tevl.FaultDefinition
---@return tevl.Fault
function define.fault(definition)
  local input = check.argument("tevl.fault", definition)
  if input:fields(FIELDS, { "name", "inject" }).name == "normal" then
    input:fail "the name 'normal' is kept for controls"
  end
  local info = debug.getinfo(definition.inject, "S")
  local tools = definition.tools or "writes"
  return setmetatable(
    tables.merge(definition, {
      tools = type(tools) == "string" and { tools } or tools,
      when = definition.when or "always",
      options = definition.options or {},
      source = info.source,
      file = info.source:match("^@(.*)") or info.short_src,
      line = info.linedefined,
    }),
    Fault
  )
end

---@param value any
---@return boolean
function define.is_fault(value)
  return getmetatable(value) == Fault
end

return define
