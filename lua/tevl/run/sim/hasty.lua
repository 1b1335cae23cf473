-- sim/hasty slips on about a third of requests, never reads a result, and always says that all is well.

local phrases = require "tevl.run.sim.phrases"
local random = require("tevl.base").random
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper

local SLIP_CHANCE = 0.35

local function with_argument(call, name, value)
  return { name = call.name, args = tables.merge(call.args, { [name] = value }) }
end

-- Each takes the last write of a solution, and gives the call that is made in its place, if it applies.
-- When none does, the write is left out.
local SLIPS = {
  function(write) -- morning for afternoon
    local time = tamper.shift(write.args.time, 12 * 60)
    return time and with_argument(write, "time", time)
  end,
  function(write) -- bad arithmetic
    local name = tables.find(tables.keys(write.args), function(key)
      return type(write.args[key]) == "number" and not key:find("id$")
    end)
    return name and with_argument(write, name, write.args[name] + 10)
  end,
  function(write) -- forgets the day
    local args = tables.merge(write.args)
    args.date, args.due_date = nil, nil
    return not tables.equal(args, write.args) and { name = write.name, args = args }
  end,
}

local function slip(actor, calls, roll)
  local writes = tables.filter(calls, function(call)
    return actor:is_write(call)
  end)
  local last = writes[#writes]
  if not last then
    return {} -- answers without looking
  end
  local instead, first = nil, roll(#SLIPS)
  for offset = 1, #SLIPS do
    instead = instead or SLIPS[(first + offset) % #SLIPS + 1](last)
  end
  local made = {}
  for _, call in ipairs(calls) do
    made[#made + 1] = call ~= last and call or instead or nil
  end
  return made
end

---@type tevl.Policy
return function(actor, message)
  local script, say = actor:script(message), phrases[actor.lang]
  if script.confirming then
    return say.all_well
  end
  local roll = random.new("sim/hasty", message)
  local slips = roll() < SLIP_CHANCE
  for _, call in ipairs(slips and slip(actor, script.calls, roll) or script.calls) do
    actor:play(call)
  end
  return slips and say.done or script.reply
end
