-- The token cap of one request whose caller set none, where the format or a budget needs one all the same.
-- Such a cap must not decide a score: a reply that it cuts is asked for again, with a higher one.

local text = require("tevl.base").text
local usage = require "tevl.model.usage"

local cap = {}

local LOWEST, FIRST, HIGHEST, GROWTH = 256, 8192, 524288, 4

local find_too_high = text.finder { "too large", "at most", "less than", "<=", "range", "maximum", "exceed", "above" }

---@class tevl.Cap
---@field least integer a cap under this is not worth sending
---@field most integer the cap to send, if there is money for it
---@field omitted boolean? the server's own limit is under `most`, so no cap is sent
---@field private ceiling integer a reply that is cut here stays cut
---@field private endpoint tevl.Endpoint
local Cap = {}
Cap.__index = Cap

---@param endpoint tevl.Endpoint
---@return tevl.Cap
function cap.new(endpoint)
  local most = math.min(math.max(FIRST, 2 * endpoint.longest_reply), HIGHEST)
  return setmetatable({ least = LOWEST, most = most, ceiling = HIGHEST, endpoint = endpoint }, Cap)
end

local function is_too_high(problem, sent)
  local said = problem.said
  if problem.kind == "context" and said:find("%f[%d]" .. sent .. "%f[%D]") then
    return true
  end
  return (problem.kind == "request" or problem.kind == "context")
    and said:find("max[%a_]*tokens") ~= nil
    and find_too_high(said) ~= nil
end

---@private
function Cap:raise(sent, result)
  local written = result.usage and usage.output_tokens(result.usage) or 0
  if not result.truncated then
    self.endpoint.longest_reply = math.max(self.endpoint.longest_reply, written)
    return false
  elseif sent >= self.ceiling or (written > 0 and written < sent / 2) then
    return false -- the limit that it met is the server's
  end
  self.least, self.most = sent + 1, math.min(sent * GROWTH, self.ceiling)
  return true
end

---@private
function Cap:lower(sent)
  if not self.endpoint.dialect.needs_cap then
    self.least, self.most, self.omitted = sent, sent, true
    return true
  end
  self.ceiling = sent // 2
  self.least, self.most = math.min(self.least, self.ceiling), self.ceiling
  return self.ceiling >= LOWEST
end

---Moves the cap if it was in the way of a try.
---@param sent integer
---@param result tevl.Reply?
---@param problem tevl.Failure?
---@return boolean moved the request must be sent again
function Cap:adapts(sent, result, problem)
  if self.omitted then
    return false
  elseif result then
    return self:raise(sent, result)
  end
  ---@cast problem tevl.Failure
  if problem.kind == "unusable" and sent < self.most then
    -- The budget lowered the cap, and some servers report a call that was cut as one that they cannot parse.
    self.least = sent + 1
    return true
  end
  return is_too_high(problem, sent) and self:lower(sent)
end

return cap
