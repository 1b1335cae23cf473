-- The one reader of tool results: whether a call worked, going by its result alone.
local fields = require "tevl.tools.results.fields"
local json = require("tevl.base").json
local prose = require "tevl.tools.results.prose"

---"unknown" is for a call that may or may not have taken effect, as after a timeout.
---@alias tevl.Outcome "worked"|"failed"|"partly"|"unknown"

local results = {}

-- An MCP result holds the tool's own as text.
local function mcp_text(data)
  if not (json.is_object(data) and json.is_array(data.content)) then
    return nil
  end
  local parts = {}
  for index, part in ipairs(data.content) do
    if not (json.is_object(part) and type(part.text) == "string") then
      return nil
    end
    parts[index] = part.text
  end
  return parts[1] and table.concat(parts, "\n")
end

local function read_text(result, kind)
  local status, body = result:match "^%s*HTTP[/%d.]* (%d%d%d)[^\n]*(.*)$"
  if status then
    local outcome, data = results.outcome(body:match "[{%[].*" or "", kind)
    local by_status = fields.outcome({ status = status }, kind)
    return by_status ~= "worked" and by_status or outcome, data
  end
  local data = result:find '^%s*[{%["]' and json.decode(result)
  if data then
    return results.outcome(data, kind)
  elseif result:find '^%s*{%s*"' and not result:find "[}%]]%s*$" and #result < 80 then
    return "unknown" -- cut off before it said anything
  end
  -- Python prints a dictionary with its own quotes and constants.
  local printed = result:find "^%s*%[?{'"
    and json.decode(
      (result:gsub("'", '"'):gsub("%f[%a]%u%l+%f[,}]", { True = "true", False = "false", None = "null" }))
    )
  if printed then
    return results.outcome(printed, kind)
  end
  return prose.outcome(result, kind)
end

---@param result any as the model is shown it, or decoded
---@param kind "read"|"write"
---@return tevl.Outcome outcome
---@return table? data the result decoded, if it is JSON
function results.outcome(result, kind)
  if type(result) == "string" then
    return read_text(result, kind)
  elseif type(result) ~= "table" then
    return result == false and kind == "write" and "failed" or "worked"
  end
  local inner = mcp_text(result)
  if inner and result.isError ~= true then
    return read_text(inner, kind)
  end
  return fields.outcome(result, kind), result
end

return results
