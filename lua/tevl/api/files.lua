-- tevl.yaml and tevl.jsonl: the engine's own modules, with their arguments checked.

local check = require("tevl.base").check
local errors = require("tevl.base").errors
local jsonl = require("tevl.base").jsonl
local tables = require("tevl.base").tables
local yaml = require("tevl.base").yaml

local files = {}

local KINDS = { path = check.STRING, text = check.STRING, fn = check.FUNCTION }

---@param module_name string
---@param module table
---@param signatures table<string, string[]> the names of each function's required parameters
---@return table
local function checked(module_name, module, signatures)
  local public = tables.merge(module)
  for name, parameters in pairs(signatures) do
    local unchecked = public[name]
    public[name] = errors.framed(function(...)
      for index, parameter in ipairs(parameters) do
        local what = ("argument %d (%s)"):format(index, parameter)
        check.argument(module_name .. "." .. name, (select(index, ...)), what):as(KINDS[parameter])
      end
      return unchecked(...)
    end)
  end
  return public
end

files.yaml = checked("tevl.yaml", yaml, { load = { "path" }, decode = { "text" } })
files.jsonl = checked("tevl.jsonl", jsonl, { create = { "path" }, append = { "path" }, each = { "path", "fn" } })

return files
