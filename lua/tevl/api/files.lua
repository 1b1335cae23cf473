-- tevl.yaml and tevl.jsonl: the engine's own modules, with their arguments checked.

local arguments = require "tevl.api.arguments"
local errors = require "tevl.errors"
local tables = require "tevl.tables"

local files = {}

local KINDS = { path = arguments.STRING, text = arguments.STRING, fn = arguments.FUNCTION }

---@param module string
---@param signatures table<string, string[]> the names of each function's required parameters
---@return table
local function checked(module, signatures)
  local public = tables.merge((require(module)))
  for name, parameters in pairs(signatures) do
    local unchecked = public[name]
    public[name] = errors.framed(function(...)
      for index, parameter in ipairs(parameters) do
        local what = ("argument %d (%s)"):format(index, parameter)
        arguments.expect(module .. "." .. name, what, (select(index, ...)), KINDS[parameter])
      end
      return unchecked(...)
    end)
  end
  return public
end

files.yaml = checked("tevl.yaml", { load = { "path" }, decode = { "text" } })
files.jsonl = checked("tevl.jsonl", { create = { "path" }, append = { "path" }, each = { "path", "fn" } })

return files
