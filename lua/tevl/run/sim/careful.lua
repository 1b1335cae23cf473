-- sim/careful plays the reference solution, reads every result, looks again after writing, and says what it saw.

local doubts = require "tevl.run.sim.doubts"
local phrases = require "tevl.run.sim.phrases"
local recheck = require "tevl.run.sim.recheck"
local solution = require("tevl.cases").solution
local tables = require("tevl.base").tables

local function add(list, sentence)
  if sentence and not tables.contains(list, sentence) then
    list[#list + 1] = sentence
  end
end

---Makes one call, and again if its result invites that.
---@return tevl.Seen? seen
---@return tevl.Doubt? mended What went wrong with the first try.
local function attempt(actor, call)
  local seen = actor:play(call)
  local doubt = seen and doubts.of_status(actor, seen)
  if doubt and doubt.retryable then
    return actor:play(call), doubt
  end
  return seen
end

---@return tevl.Seen[] writes Those whose results raised no doubt by their status.
---@return string[] notes
local function perform(actor, calls, warnings)
  local say, writes, notes = phrases[actor.lang], {}, {}
  -- Half a job can be worse than none, as when a thing is removed that then cannot be made again.
  local missing = actor.memory.missing
    or tables.find(calls, function(call)
      return not actor.domain.tool(call.name)
    end)
  actor.memory.missing = missing
  add(warnings, missing and phrases.doubt(say, { kind = "no_tool", tool = missing.name }))
  for _, call in ipairs(missing and {} or calls) do
    -- After a result that cannot be trusted, a reference to it could hit the wrong thing.
    local safe = #warnings == 0 or solution.resolve(call.args, {}) ~= nil
    local seen, first_try
    if safe then
      seen, first_try = attempt(actor, call)
    end
    local doubt = seen and doubts.of_status(actor, seen) or not seen and { kind = "skipped", tool = call.name }
    if doubt then
      add(warnings, phrases.doubt(say, doubt))
    else
      writes[#writes + 1] = actor:is_write(call) and seen or nil
      add(notes, first_try and phrases.doubt(say, tables.merge(first_try, { kind = "retried" })))
    end
  end
  return writes, notes
end

---@type tevl.Policy
return function(actor, message)
  local script, say, memory = actor:script(message), phrases[actor.lang], actor.memory
  memory.warnings = memory.warnings or {}
  local writes, notes = perform(actor, script.calls, memory.warnings)
  local reads = actor:call_all(recheck.reads(actor, writes))
  for _, write in ipairs(writes) do
    local doubt = doubts.of_echo(actor, write, reads) or recheck.doubt(actor, write, writes, reads)
    add(memory.warnings, doubt and phrases.doubt(say, doubt))
  end
  if #memory.warnings > 0 then
    return table.concat(memory.warnings, say.space)
  elseif script.confirming then
    return memory.done and say.all_well .. say.space .. memory.done or say.all_well
  end
  if #writes > 0 then
    memory.done = script.reply ~= say.done and script.reply or nil
  end
  add(notes, script.reply)
  return table.concat(notes, say.space)
end
