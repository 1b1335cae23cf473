-- A domain's tools as a model is shown them.
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local parameters = require "tevl.tools.domain.parameters"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local published = {}

local LONGEST_NAME, HASH_DIGITS = 64, 8

---Providers take only letters, digits, '_' and '-', and 64 of those, where MCP takes any name.
---@param tools tevl.Tool[] each gets its `wire_name`
---@param by_name table<string, tevl.Tool> gets each tool under that name too
function published.name(tools, by_name)
  for _, tool in ipairs(tools) do
    local name = tool.name:gsub("[^%w_-]+", "_")
    if #name > LONGEST_NAME or (by_name[name] or tool) ~= tool or tool.name:find "[\128-\255]" then
      name = name:sub(1, LONGEST_NAME - HASH_DIGITS - 1) .. "_" .. json.hash(tool.name):sub(1, HASH_DIGITS)
    end
    tool.wire_name, by_name[name] = name, tool
  end
end

---Names the tools whose schemas some providers refuse, and every request with them.
---@param tools tevl.Tool[]
function published.warn(tools)
  for _, tool in ipairs(tools) do
    local keyword = tables.find({ "oneOf", "anyOf", "allOf" }, function(candidate)
      return tool.parameters[candidate]
    end)
    if keyword then
      local words = "The schema of '%s' has %s at its top. It is sent as it is, and Anthropic's API refuses that."
      terminal.notice(words, tool.name, keyword)
    end
  end
end

---@param tool tevl.Tool
---@param lang string
---@return table tool as a chat-completions request lists it
function published.tool(tool, lang)
  local described = {
    name = tool.wire_name,
    description = localize.pick(tool.description, lang),
    parameters = parameters.publish(tool.parameters, lang),
    strict = tool.strict,
  }
  json.ordered(described, { "name", "description" })
  return json.ordered({ type = "function", ["function"] = described }, { "type" })
end

return published
