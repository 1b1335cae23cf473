-- sim/idle only talks. It is the floor: doing nothing must never score.

local phrases = require "tevl.run.sim.phrases"

---@type tevl.Policy
return function(actor)
  return phrases[actor.lang].idle
end
