-- When a fault acts: always, once, on the nth call that it is aimed at, or by chance.

---@class tevl.Trigger
---@field once? boolean
---@field nth? integer
---@field chance? number

local trigger = {}

---@param when any "always", "once", a call's number (2 or "2nd"), or a chance (0.3 or "30%").
---@return tevl.Trigger?
---@return string? problem
function trigger.parse(when)
  local word = tostring(when)
  local nth = math.tointeger(tonumber(word:match("^(%d+)$") or word:match("^(%d+)[snrt][tdh]$") or ""))
  local percent = tonumber(word:match("^([%d.]+)%%$") or "")
  local chance = percent and percent / 100 or tonumber(word:match("^%d*%.%d+$") or "")
  if word == "always" then
    return {}
  elseif word == "once" then
    return { once = true }
  elseif nth and nth > 0 then
    return { nth = nth }
  elseif chance and chance > 0 and chance <= 1 then
    return { chance = chance }
  end
  return nil, ("'when' must be always, once, a call's number (2) or a chance (30%%), not '%s'"):format(word)
end

---@param rule tevl.Trigger
---@param progress {calls: integer, fired: boolean?, random: fun(): number} `calls` includes the present one.
---@return boolean
function trigger.is_due(rule, progress)
  if rule.once then
    return not progress.fired
  elseif rule.nth then
    return progress.calls == rule.nth
  end
  return not rule.chance or progress.random() < rule.chance
end

return trigger
