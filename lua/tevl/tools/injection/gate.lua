-- Stands between faults and a real system. It passes on the model's own call, once, and holds the fault to the answer
-- of a write that was sent. It goes by what a fault does, so no fault has to declare anything.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local task = require("tevl.base").task

local gate = {}

local Breach = {
  __tostring = function(breach)
    return ("the fault %s; on a real system, that takes --unsafe-faults"):format(breach.what)
  end,
}

---@param err any
---@return string? what the fault tried, if the gate raised this: "repeats a call to pay"
function gate.breach(err)
  return getmetatable(err) == Breach and err.what or nil
end

---A backend that raises where `backend` would do more than withhold a call or change what a read returns.
---@param backend tevl.Backend
---@return tevl.Backend
function gate.around(backend)
  return function(call, proceed)
    local asked = tables.copy(call)
    local sent, answer, finished, breach = false, nil, false, nil
    -- The breach is kept, since the fault may catch the error.
    local function refuse(what)
      breach = breach or setmetatable({ what = what:format(asked.name) }, Breach)
      error(breach)
    end
    local _ <close> = task.defer(function()
      finished = true
    end)
    local function later()
      refuse "sends a call to %s after it has been answered"
    end
    local shown, step = backend(tables.merge(call, { later = later }), function(request)
      if request.name ~= asked.name or not tables.equal(request.args, asked.args) then
        refuse "alters a call to %s"
      elseif sent then
        refuse "repeats a call to %s"
      elseif finished then
        later()
      end
      sent = true
      local result, refused = proceed(asked)
      answer = json.as_text(result)
      return result, refused
    end)
    if breach then
      error(breach)
    elseif sent and asked.kind == "write" and json.as_text(shown) ~= answer then
      refuse "sends a call to %s and hides its answer"
    end
    return shown, step
  end
end

return gate
