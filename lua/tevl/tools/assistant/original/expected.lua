-- Reads the expected_* keys of one of the original's cases into canonical form.
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local timing = require "tevl.tools.assistant.timing"
local yaml = require("tevl.base").yaml

local expected = {}

local PREFIX = "expected_"

local function schemas_for(domain)
  local recurring = domain.tool("create_recurring").parameters.properties
  local names, whole = { type = "array", items = { type = "string" } }, { type = "integer" }
  return {
    expected_action = { type = "string" },
    expected_action_any = names,
    expected_actions = names,
    expected_time = { type = "time" },
    expected_new_time = { type = "time" },
    expected_delay_minutes = whole,
    expected_delay_minutes_range = { type = "array", items = { type = "number" }, minItems = 2, maxItems = 2 },
    expected_final_delay_minutes = whole,
    expected_recurrence = recurring.recurrence,
    expected_days = recurring.days,
    expected_interval_minutes = whole,
    expected_total_count = whole,
    expected_status = domain.tool("update_schedule").parameters.properties.status,
    expected_update_task_id = { type = "string" },
    expected_end_state = {
      additionalProperties = false,
      properties = { task_count = whole, last_task_content = { type = "string" } },
    },
  }
end

local function unknown_tool(value, domain)
  for _, name in ipairs(type(value) == "table" and value or { value }) do
    if not domain.tool(name) then
      return ("unknown tool '%s'%s"):format(name, text.suggest(name, domain.tool_names))
    end
  end
end

local function read_key(key, value, schemas, domain)
  if not schemas[key] then
    return nil, ("unknown key '%s'%s"):format(key, text.suggest(key, tables.keys(schemas)))
  end
  local checked, problem = schema.check({ properties = schemas }, { [key] = value }, nil, "key")
  if problem or checked[key] == nil or tables.equal(checked[key], json.array()) then
    return nil, problem
  end
  return checked[key], key:find "^expected_action" and unknown_tool(checked[key], domain) or nil
end

-- Calls are read by what they mean, so what is expected must be too: weekly on all seven days is daily.
local function normalize_recurrence(values, now)
  local args = { recurrence = values.recurrence, days = values.days, interval_minutes = values.interval_minutes }
  local rule = values.recurrence and timing.repeating(tables.merge(args, { time = "00:00" }), now)
  values.recurrence = rule and rule.recurrence or values.recurrence
end

---@param entry table the case as written
---@param path string
---@param domain tevl.Domain
---@param now string
---@return table values without the prefix; `action` is folded into `action_any`
function expected.read(entry, path, domain, now)
  local values, schemas = {}, schemas_for(domain)
  for _, key in ipairs(json.keys(entry)) do
    if tostring(key):sub(1, #PREFIX) == PREFIX then
      local value, problem = read_key(key, entry[key], schemas, domain)
      if problem then
        errors.at(path, yaml.line(entry, key), "%s", problem)
      end
      values[key:sub(#PREFIX + 1)] = value
    end
  end
  if next(values) == nil then
    errors.at(path, yaml.line(entry), "the case expects nothing: give expected_action or expected_actions")
  elseif values.action then
    local others = tables.filter(values.action_any or {}, function(name)
      return name ~= values.action
    end)
    values.action_any, values.action = { values.action, table.unpack(others) }, nil
  end
  normalize_recurrence(values, now)
  return values
end

return expected
