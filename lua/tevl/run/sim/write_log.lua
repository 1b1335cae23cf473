-- The second look in a YAML domain, where a read shows the log of writes and nothing else is stored.

local canned = require("tevl.tools").canned
local example = require("tevl.tools").example
local results = require "tevl.run.sim.results"
local tables = require("tevl.base").tables

local write_log = {}

---@param domain tevl.Domain
---@param write tevl.Seen
---@return {name: string, args: table}? call A read whose result holds this tool's writes, whatever it is asked.
function write_log.read_for(domain, write)
  for _, tool in ipairs(domain.tools) do
    local args = tool.kind == "read" and example.arguments(tool.parameters)
    local result = args and canned.result_for(tool, args)
    if result and (results.holds(result, "{{writes}}") or results.holds(result, "{{writes." .. write.name .. "}}")) then
      return { name = tool.name, args = args }
    end
  end
end

local function is_logged(entry, write)
  for name, value in pairs(canned.fields_of(write.args)) do
    if entry[name] == nil or not results.agrees(entry[name], value, true) then
      return false
    end
  end
  return tostring(entry.id):find(write.name .. "-", 1, true) == 1
end

---@param actor tevl.Actor
---@param write tevl.Seen
---@param read tevl.Seen The result of `write_log.read_for`.
---@return tevl.Doubt?
function write_log.doubt(actor, write, read)
  local logged, ids = 0, {}
  for _, entry in ipairs(results.things(read.result, "id")) do
    if is_logged(entry, write) and not ids[entry.id] then
      logged, ids[entry.id] = logged + 1, true
    end
  end
  local sent = #tables.filter(actor.seen, function(seen)
    return seen.name == write.name
  end)
  local kind = logged == 0 and "missing" or logged > sent and "twice"
  return kind and { kind = kind, tool = write.name } or nil
end

return write_log
