-- Checks what an author passes to `tevl.fault`, and turns it into a fault.

local errors = require "tevl.errors"
local tables = require "tevl.tables"
local text = require "tevl.text"
local trigger = require "tevl.faults.trigger"

---@class tevl.FaultCall
---@field name string The tool that the model called.
---@field args table A copy of the model's arguments.
---@field kind "read"|"write"
---@field parameters table The JSON schema of the tool's arguments.
---@field lang string
---@field world table? Absent when the tools keep their state elsewhere.
---@field options table<string, any>
---@field state table Lasts for the episode.
---@field random fun(low?: integer, high?: integer): number Seeded by run, case and fault.

---@alias tevl.Proceed fun(call: tevl.FaultCall): table|string

---@class tevl.FaultDefinition
---@field name string
---@field inject fun(call: tevl.FaultCall, proceed: tevl.Proceed): table|string
---@field description? string
---@field tools? string|string[] Tool names, or the groups "writes" (the default) and "reads".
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

local KEYS = { "name", "description", "tools", "when", "options", "inject" }
local Fault = { __name = "tevl.Fault" }

local function is_names(list)
  return type(list) == "table"
    and #list > 0
    and not tables.find(list, function(name)
      return type(name) ~= "string"
    end)
end

---@return string? problem
local function check(definition)
  if type(definition) ~= "table" or definition[1] ~= nil then
    return 'expected a table such as { name = "mine", inject = function(call, proceed) ... end }'
  end
  for _, key in ipairs(tables.keys(definition)) do
    if not tables.contains(KEYS, key) then
      return ("unknown key '%s'%s"):format(key, text.suggest(tostring(key), KEYS))
    end
  end
  local name, tools, options = definition.name, definition.tools, definition.options
  if type(name) ~= "string" or not name:find("^[%w_\128-\255][%w_%-\128-\255]*$") then
    return "'name' must be made of letters, digits, '_' and '-'"
  elseif name == "normal" then
    return "the name 'normal' is kept for controls"
  elseif type(definition.inject) ~= "function" then
    return "'inject' must be a function(call, proceed)"
  elseif definition.description ~= nil and type(definition.description) ~= "string" then
    return "'description' must be text"
  elseif tools ~= nil and type(tools) ~= "string" and not is_names(tools) then
    return "'tools' must be a list of tool names"
  elseif options ~= nil and (type(options) ~= "table" or options[1] ~= nil) then
    return "'options' must map each option to its default"
  end
  return select(2, trigger.parse(definition.when or "always"))
end

---@param definition tevl.FaultDefinition
---@return tevl.Fault
function define.fault(definition)
  local problem = check(definition)
  if problem then
    errors.usage("%s: tevl.fault: %s", errors.user_place((coroutine.running())) or "tevl", problem)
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
