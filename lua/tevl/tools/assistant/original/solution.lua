-- Calls that meet a case's expected_* values, so that scripted models can play the original's files.
-- What the expectations leave open is filled in with plausible values.
local calendar = require("tevl.base").calendar
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables

local solution = {}

local SOON = 10
local MADE_EARLIER = { result = "task_id", of = "create_schedule" }

local function named(entities, field, case)
  local entity = match.best(entities, field, table.concat(case.messages, " "))[1] or entities[1]
  return entity or {}
end

local function content_of(case)
  return case.expected.end_state and case.expected.end_state.last_task_content or case.messages[#case.messages]
end

local function time_of(case)
  return case.expected.new_time or case.expected.time
end

local function which_todo(case)
  return { todo_id = named(case.world.todos, "content", case).id }
end

local ARGUMENTS = { complete_todo = which_todo, delete_todo = which_todo }

function ARGUMENTS.create_schedule(case)
  local expected, time = case.expected, time_of(case)
  local range = expected.delay_minutes_range
  local delay = expected.final_delay_minutes or expected.delay_minutes or range and math.ceil(range[1])
  if time and not delay then
    local _, time_now = calendar.split(case.world.now)
    return {
      content = content_of(case),
      time = time,
      date = time < time_now and calendar.add_days(case.world.now, 1) or nil,
    }
  end
  return { content = content_of(case), delay_minutes = delay or SOON }
end

function ARGUMENTS.create_recurring(case)
  local expected = case.expected
  local recurrence = expected.recurrence
    or expected.interval_minutes and "custom"
    or expected.days and "weekly"
    or "daily"
  return {
    content = content_of(case),
    recurrence = recurrence,
    time = time_of(case) or recurrence ~= "custom" and "09:00" or nil,
    days = expected.days or recurrence == "weekly" and { "monday" } or nil,
    interval_minutes = expected.interval_minutes or recurrence == "custom" and SOON or nil,
    total_count = expected.total_count,
  }
end

function ARGUMENTS.cancel_schedule(case)
  if case.target then
    return { task_id = case.target.id }
  end
  return case.revises and { task_id = MADE_EARLIER } or { description = case.messages[1] }
end

function ARGUMENTS.update_schedule(case)
  local time = time_of(case)
  return {
    task_id = case.expected.update_task_id
      or case.target and case.target.id
      or case.revises and MADE_EARLIER
      or "unknown",
    status = case.expected.status or not time and "completed" or nil,
    time = time,
  }
end

function ARGUMENTS.create_todo(case)
  return { content = content_of(case) }
end

function ARGUMENTS.play_media(case)
  return { title = named(case.world.media, "title", case).title }
end

function ARGUMENTS.open_app(case)
  return { app_name = named(case.world.apps, "name", case).name }
end

function ARGUMENTS.control_window(case)
  return { action = "close", window_title = named(case.world.windows, "title", case).title }
end

function ARGUMENTS.find_program(case)
  return { keyword = case.messages[1] }
end

function ARGUMENTS.bash()
  return { command = "start ." }
end

---@param case { messages: string[], expected: table, world: tevl.World, tools: string[], target: table?, revises: boolean }
---@return { name: string, args: table }[]
function solution.calls(case)
  local names = tables.copy(case.tools)
  if case.revises and names[#names] == "cancel_schedule" and (case.expected.end_state or {}).task_count ~= 0 then
    names[#names + 1] = "create_schedule"
  end
  return tables.map(names, function(name)
    return { name = name, args = ARGUMENTS[name] and ARGUMENTS[name](case) or {} }
  end)
end

return solution
