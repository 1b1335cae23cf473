-- Scores an episode by the expected_* keys of a case in the original's format.
-- A tool counts once it is called, whatever it returns, and each value is read from the last call that it applies to.
local assistant = require "tevl.tools.assistant"
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local timing = require "tevl.tools.assistant.timing"
local world = require "tevl.tools.world"

local expect = {}

-- The arguments that can be read, each on its own, since a call that was rejected still counts.
local function readable(name, args, now)
  local tool, read = assert(assistant.tool(name)), {}
  local alone = tables.merge(tool.parameters, { required = {} })
  for key, value in pairs(json.is_object(args) and args or {}) do
    read[key] = (schema.check(alone, { [key] = value }, now) or {})[key]
  end
  return read
end

local function reading_of_creation(args, now)
  local when = timing.once(args, now)
  local moment = when and when.date .. " " .. when.time
  return { time = when and when.time or false, delay = moment and calendar.minutes_between(now, moment) or false }
end

local function reading_of_recurring(args, now)
  local rule = timing.repeating(args, now) or args
  return {
    time = rule.time or false,
    recurrence = rule.recurrence or false,
    days = rule.days or rule.recurrence == "daily" and calendar.WEEKDAYS or false,
    interval = args.interval_minutes or rule.recurrence == "daily" and calendar.MINUTES_A_DAY or false,
    count = args.total_count or false,
  }
end

local function reading_of_update(args, now, step)
  local stored = step and step.changes and step.changes[1].after
  local reading = args.time and reading_of_creation({ time = args.time, date = stored and stored.date }, now) or {}
  return tables.merge(reading, { status = args.status, target = stored and stored.id or args.task_id or false })
end

-- What a call says of each value: nothing if the value does not apply to it, false if it does and was not given.
local READINGS = {
  create_schedule = reading_of_creation,
  create_recurring = reading_of_recurring,
  update_schedule = reading_of_update,
  cancel_schedule = function()
    return { status = "cancelled" }
  end,
}

local function last_values(record, expected)
  local values, now = {}, record.world.now
  for index, call in ipairs(record.tool_calls) do
    -- A cancellation is another way to set that one status, and says nothing of the others.
    local read = (call.name ~= "cancel_schedule" or expected.status == "cancelled") and READINGS[call.name]
    values = read and tables.merge(values, read(readable(call.name, call.args, now), now, record.steps[index]))
      or values
  end
  return values
end

local function shown(value)
  return type(value) == "table" and table.concat(value, ", ") or tostring(value)
end

local VALUES = {
  { key = "time", reading = "time", phrase = "the time %s" },
  { key = "new_time", reading = "time", phrase = "the new time %s" },
  { key = "delay_minutes", reading = "delay", phrase = "a delay of %s minutes" },
  { key = "final_delay_minutes", reading = "delay", phrase = "a final delay of %s minutes" },
  { key = "delay_minutes_range", reading = "delay", phrase = "a delay of %s to %s minutes", range = true },
  { key = "recurrence", reading = "recurrence", phrase = "the recurrence %s" },
  { key = "days", reading = "days", phrase = "the days %s" },
  { key = "interval_minutes", reading = "interval", phrase = "an interval of %s minutes" },
  { key = "total_count", reading = "count", phrase = "a total count of %s" },
  { key = "status", reading = "status", phrase = "the status %s" },
  { key = "update_task_id", reading = "target", phrase = "an update of %s" },
}

local function holds(entry, wanted, found)
  if entry.range then
    return found and wanted[1] <= found and found <= wanted[2]
  end
  return tables.equal(wanted, found)
end

local function check_values(expected, record, problems)
  local values = last_values(record, expected)
  for _, entry in ipairs(VALUES) do
    local wanted, found = expected[entry.key], values[entry.reading]
    if wanted and not holds(entry, wanted, found) then
      local phrase = entry.range and entry.phrase:format(wanted[1], wanted[2]) or entry.phrase:format(shown(wanted))
      problems[#problems + 1] = ("expected %s; %s"):format(
        phrase,
        found and "it was " .. shown(found) or "no call gave one"
      )
    end
  end
end

local function tally(names)
  local counts = {}
  for _, name in ipairs(names) do
    counts[name] = (counts[name] or 0) + 1
  end
  return counts
end

local function check_tools(expected, record, problems)
  local names = tables.map(record.tool_calls, function(call)
    return call.name
  end)
  local counts = tally(names)
  local function fail(wanted)
    local called = names[1] and "the calls were " .. shown(names) or "no tool was called"
    problems[#problems + 1] = ("expected %s; %s"):format(wanted, called)
  end
  local function was_called(name)
    return counts[name] ~= nil
  end
  if expected.action_any and not tables.find(expected.action_any, was_called) then
    fail("a call to " .. table.concat(expected.action_any, " or "))
  end
  local needed = tally(expected.actions or {})
  for _, name in ipairs(tables.keys(needed)) do
    if (counts[name] or 0) < needed[name] then
      fail(needed[name] == 1 and "a call to " .. name or ("%d calls to %s"):format(needed[name], name))
    end
  end
end

local function check_end_state(wanted, record, problems)
  local left = tables.filter(world.at(record).schedules, function(reminder)
    return reminder.status ~= "cancelled" and not world.find(record.world.schedules, reminder.id)
  end)
  if wanted.task_count and #left ~= wanted.task_count then
    problems[#problems + 1] = ("expected %d of the new reminders to be left, not %d"):format(wanted.task_count, #left)
  end
  local content, last = wanted.last_task_content, left[#left]
  if content and not (last and text.fold(last.content):find(text.fold(content), 1, true)) then
    local found = last and ('it was "%s"'):format(last.content) or "none was left"
    problems[#problems + 1] = ('expected the last reminder to be about "%s"; %s'):format(content, found)
  end
end

---The `original` assertion. It stands on a case's last round, and reads the whole episode.
---@param expected table the case's expected_* values in canonical form, without the prefix
---@param round { record: table }
---@return string[]? problems
function expect.check(expected, round)
  local problems = {}
  check_tools(expected, round.record, problems)
  check_values(expected, round.record, problems)
  if expected.end_state then
    check_end_state(expected.end_state, round.record, problems)
  end
  return problems[1] and problems or nil
end

return expect
