-- Plays a script of calls and replies through the real tools, with no model, into a record that can be scored.
local dispatcher = require("tevl.tools").dispatcher
local solution = require("tevl.cases").solution
local tables = require("tevl.base").tables

---@param case tevl.Case
---@param domain tevl.Domain
---@param script tevl.Solution[] one for each round
---@return table record with `unresolved`, the first field that a call wanted and no result had
return function(case, domain, script)
  local tools, seen = dispatcher.new(domain, case.world, { lang = case.lang, trial = true }), {}
  local record = {
    domain = domain.name,
    collections = domain.collections,
    world = case.world,
    lang = case.lang,
    tool_calls = {},
    tool_responses = {},
    steps = {},
    rounds = {},
  }
  for index, round in ipairs(case.rounds) do
    for _, call in ipairs(script[index].calls) do
      local args, missing = solution.resolve(call.args, seen)
      record.unresolved = record.unresolved or missing
      if args then
        local result, step = tools:call(call.name, args)
        local n = #seen + 1
        seen[n] = { name = call.name, result = result }
        record.tool_calls[n], record.tool_responses[n] = { name = call.name, args = args }, result
        record.steps[n] = tables.merge(step, { round = index })
      end
    end
    record.rounds[index] = { say = round.say, expect = round.expect, reply = script[index].reply, stop = "reply" }
  end
  return record
end
