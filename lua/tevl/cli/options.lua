-- Adds the shared options to a command's parser.
local all = require("tevl.base").options
local tables = require("tevl.base").tables

local options = {}

---The options of a command that judges stored records.
-- stylua: ignore
options.JUDGING = {
  "judge_model", "result_reader", "judge", "assertions", "models", "base_url", "api_key_env", "api", "workers", "retries",
  "timeout", "budget", "verbose",
}

local function describe(option)
  local default = type(option.default) == "table" and option.default[1] or option.default
  return option.help .. (default and (" (%s)"):format(default) or "")
end

---@param parser table an argparse parser
---@param keys? string[] the options to add; all of them, in their groups, by default
function options.add(parser, keys)
  local groups, order = {}, {}
  for _, option in ipairs(all) do
    if not keys or tables.contains(keys, option.key) then
      local element = option.takes and parser:option(option.flags):argname(option.takes) or parser:flag(option.flags)
      element:target(option.key):description(describe(option))
      if option.list then
        element:count "*"
      end
      if not groups[option.group] then
        groups[option.group], order[#order + 1] = {}, option.group
      end
      table.insert(groups[option.group], element)
    end
  end
  for _, name in ipairs(keys and {} or order) do
    parser:group(name, table.unpack(groups[name]))
  end
end

return options
