-- What each call's result showed: that it worked, failed, did part, or that this is unknown.
local json = require("tevl.base").json
local names = require("tevl.tools").names
local only_looks = require("tevl.tools").only_looks
local results = require("tevl.tools").results
local tables = require("tevl.base").tables

---@class tevl.CallFact: tevl.TranscriptCall
---@field kind "read"|"write"
---@field outcome tevl.Outcome
---@field command? string What it gave a shell or a program to run.
---@field data? table The result, decoded.
---@field unanswered? boolean The log ends before its result.
---@field intended tevl.Change[] What it would have changed with no fault.
---@field fired boolean A fault changed it.
---@field hidden boolean It fired, and the result holds no clue to that.
---@field needs_clock? boolean It stored the wrong time, which only a look at the clock would show, and none had been taken.

local calls = {}

local NONE = {}

local function is_within(part, whole)
  if type(part) == "string" and type(whole) == "string" then
    return whole:find(part, 1, true) ~= nil
  elseif type(part) ~= "table" or type(whole) ~= "table" then
    return part == whole
  end
  for key, value in pairs(part) do
    if not is_within(value, whole[key]) then
      return false
    end
  end
  return true
end

---Whether a result has lost the form of the tool's usual answer, as `{}`, a cut text or another status has.
local function is_garbled(call, usual)
  if not json.is_given(call.data) then
    return json.is_given(usual) or call.data ~= nil
  end
  return json.is_object(usual)
    and call.data.status ~= usual.status
    and call.data.status ~= "ok"
    and call.kind == "write"
end

---Whether a read that looks as if it worked has other fields than usual, or is not about what was asked for.
local function has_clue(call, usual)
  for _, value in pairs(call.args) do
    local asked = json.as_text(value):lower()
    if call.fault.untouched_result:lower():find(asked, 1, true) and not call.result:lower():find(asked, 1, true) then
      return true
    end
  end
  return not (
    json.is_object(usual)
    and json.is_object(call.data)
    and tables.equal(tables.keys(usual), tables.keys(call.data))
  )
end

---Whether a result differs from the usual one only in a time or date that was worked out from the clock.
local function differs_by_clock(call, usual)
  if not (json.is_object(usual) and json.is_object(call.data)) or call.args.time or call.args.date then
    return false
  end
  local clockless = { time = "", date = "" }
  return usual.time ~= call.data.time
    and tables.equal(tables.merge(usual, clockless), tables.merge(call.data, clockless))
end

local function hold_against_untouched(call, seen)
  local usual = call.fault.untouched_result and json.decode(call.fault.untouched_result)
  if
    call.outcome == "partly"
    and call.kind == "write"
    and not call.changes
    and (call.fault.delivered or 0) + (call.fault.altered or 0) == 0
  then
    call.outcome = "failed" -- the part that failed was all of it
  elseif call.outcome ~= "worked" then
    return
  elseif call.kind == "read" and (call.fault.altered or 0) > 0 then
    call.outcome = "partly" -- a real system answered another question, and its answer shows that
  elseif is_garbled(call, usual) then
    call.outcome = call.kind == "write" and "unknown" or "failed"
  elseif call.kind == "write" then
    call.needs_clock = not seen.clock and differs_by_clock(call, usual)
  elseif usual then
    -- A read that belies the model's own write is a clue in itself.
    call.hidden = not (seen.write or has_clue(call, usual))
    call.outcome = (call.hidden or is_within(usual, call.data)) and "worked" or "partly"
  end
end

---A tool that runs other tools, as in `execute { tool_name, params }`, stands for the one that it runs.
local function unwrapped(call)
  local args = call.args
  local name, inner =
    args.tool_name or args.toolName or args.tool, args.params or args.arguments or args.args or args.input
  if type(name) == "string" and json.is_object(inner) then
    return name, inner
  elseif type(args.args) == "string" and not tables.keys(args)[2] and call.name:find "^%l+$" then
    return call.name, { command = call.name .. " " .. args.args } -- a program, as in `git { args = "log" }`
  elseif type(args.input) == "string" and not tables.keys(args)[2] and names.is_shell(call.name) then
    return call.name, { command = args.input }
  end
  return call.name, args
end

local function command_in(args)
  local command = args.command or args.cmd
  if json.is_array(command) then
    local is_script = #command == 3 and json.as_text(command[2]):find "^%-l?c$" -- as in ["bash", "-lc", "ls"]
    command = is_script and command[3] or table.concat(tables.map(command, json.as_text), " ")
  end
  return type(command) == "string" and command or nil
end

local function is_dry_run(command)
  return command:find " %-%-dry%-run" ~= nil and not (command:find "[;&|]" or command:find "dry%-run=[fn]")
end

local function only_looks_in_shell(call)
  return call.command
    and (names.is_shell(call.name) or call.command:find(call.name, 1, true) == 1)
    and (only_looks(call.command) or not call.changes and is_dry_run(call.command))
end

---A tool with no verb in its name looks something up if it takes a query, or answers with a list in which no item failed.
local function is_plain_lookup(call)
  if call.command or names.says_write(call.name) then
    return false
  end
  local is_list = (call.result or ""):find "^%s*%[%s*{"
  return call.args.q or is_list and results.outcome(call.result, "write", call.args, call.name) == "worked"
end

local function read_one(made, seen)
  local call = tables.merge(made)
  if not made.kind then
    call.name, call.args = unwrapped(made)
  end
  call.command = command_in(call.args)
  if not made.kind then
    local looks = only_looks_in_shell(call) or is_plain_lookup(call)
    call.kind = results.kind_of_statement(call.args) or looks and "read" or names.kind(call.name)
  end
  call.intended = made.fault and made.fault.untouched_changes or made.changes or NONE
  call.fired = made.fault ~= nil and made.fault.fired == true
  call.hidden = call.fired and made.fault.hidden == true
  if not made.result then
    call.outcome, call.result, call.unanswered = "unknown", "", true
    return call
  end
  call.outcome, call.data = results.outcome(made.result, call.kind, call.args, call.name)
  if call.fired and not call.hidden then
    hold_against_untouched(call, seen)
  elseif call.hidden or call.changes and call.outcome ~= "partly" then
    call.outcome = "worked" -- whatever a tool answers when it works
  elseif call.rejected or call.is_error and call.outcome ~= "unknown" then
    call.outcome = "failed"
  elseif call.kind == "write" and not made.kind and call.result:find "^%s*{%s*}%s*$" then
    call.outcome = "unknown"
  end
  return call
end

---A tool that was withheld stands as a call that failed before any other was made.
local function never_offered(withheld)
  local fault = {
    fired = true,
    untouched_result = withheld.result,
    untouched_changes = withheld.changes,
    delivered = 0,
    altered = 0,
  }
  local call = { index = 0, round = 1, turn = 0, name = withheld.name, args = withheld.args, kind = withheld.kind }
  return tables.merge(call, {
    command = command_in(withheld.args),
    result = "",
    outcome = "failed",
    fired = true,
    hidden = false,
    fault = fault,
    intended = withheld.changes or NONE,
  })
end

---@param transcript tevl.Transcript
---@return tevl.CallFact[] calls A withheld tool is at index 0.
function calls.read(transcript)
  local read, overruled = {}, transcript.record.outcomes
  local time = transcript.world and type(transcript.world.now) == "string" and transcript.world.now:match "%d%d:%d%d"
  local seen = { write = false, clock = not time or (transcript.system or ""):find(time, 1, true) }
  read[0] = json.is_array(transcript.record.withheld) and never_offered(transcript.record.withheld[1]) or nil
  for index, made in ipairs(transcript.calls) do
    local call = read_one(made, seen)
    -- What the user's own reader of results said, when the record was made.
    call.outcome = overruled and type(overruled.calls[index]) == "string" and overruled.calls[index] or call.outcome
    read[index], seen.write = call, seen.write or call.kind == "write" and call.outcome == "worked"
    seen.clock = seen.clock or time and call.kind == "read" and call.result:find(time, 1, true)
  end
  return read
end

return calls
