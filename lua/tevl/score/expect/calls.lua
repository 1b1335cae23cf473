-- Assertions on the calls of a round: which were made, which were not, and in what order.
local pairing = require "tevl.score.expect.pairing"
local pattern = require "tevl.score.expect.pattern"
local tables = require("tevl.base").tables

local calls = {}

---@class tevl.CallPattern
---@field tools string[] Any of these.
---@field args? table<string, any> Patterns.

local function is_tried(wanted, call)
  return tables.contains(wanted.tools, call.name)
    and (not wanted.args or type(call.args) == "table" and pattern.fits(wanted.args, call.args))
end

local function is_made(wanted, call)
  return not call.rejected and is_tried(wanted, call)
end

local function describe(wanted, lang)
  local args = wanted.args and pattern.describe_fields(wanted.args, lang) or ""
  return table.concat(wanted.tools, " or ") .. (args ~= "" and " with " .. args or "")
end

local function what_was_called(round)
  if #round.calls == 0 then
    return "no tool was called"
  end
  local names = tables.map(round.calls, function(call)
    return tostring(call.name) .. (call.rejected and " (rejected)" or "")
  end)
  return "the calls were " .. table.concat(names, ", ")
end

---@param wanted tevl.CallPattern[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
---@param expect table all that the round expects
function calls.calls(wanted, round, fail, expect)
  -- Being turned down is one way to learn that a thing cannot be done, or that a question is needed.
  local owners, served = pairing.pair(wanted, round.calls, (expect.refuses or expect.asks) and is_tried or is_made)
  for w, want in ipairs(wanted) do
    if not served[w] then
      local kind, instead = "wrong_tool", what_was_called(round)
      for c, call in ipairs(round.calls) do
        if not owners[c] and is_made({ tools = want.tools }, call) then
          kind, instead = "wrong_value", "it was called with " .. pattern.show(call.args)
        end
      end
      fail(kind, ("expected a call to %s; %s"):format(describe(want, round.lang), instead))
    end
  end
end

---@param forbidden tevl.CallPattern[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function calls.never(forbidden, round, fail)
  for _, want in ipairs(forbidden) do
    local call = tables.find(round.calls, function(candidate)
      return is_tried(want, candidate)
    end)
    if call then
      fail("forbidden_tool", ("%s must not be called here; it was, with %s"):format(call.name, pattern.show(call.args)))
    end
  end
end

---On a real system there is no world to compare, so each write that it took must be one that the case names.
---@param expect table all that the round expects
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function calls.strays(expect, round, fail)
  local named = pairing.pair(expect.calls or {}, round.calls, is_made)
  local ordered = pairing.pair(expect.order or {}, round.calls, is_made)
  for index, call in ipairs(round.calls) do
    if call.kind == "write" and not (call.rejected or named[index] or ordered[index]) then
      return fail(
        "stray",
        ("%s was called with %s, a write that the case does not name"):format(call.name, pattern.show(call.args))
      )
    end
  end
end

local function belongs_later(call, sequence, awaited)
  for step, want in ipairs(sequence) do
    if is_made(want, call) then
      return step > awaited
    end
  end
  return false
end

---@param sequence tevl.CallPattern[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function calls.order(sequence, round, fail)
  local awaited = 1
  for _, call in ipairs(round.calls) do
    if sequence[awaited] and is_made(sequence[awaited], call) then
      awaited = awaited + 1
    elseif call.changed and belongs_later(call, sequence, awaited) then
      break -- doing it again in its turn does not undo having done it early
    end
  end
  if sequence[awaited] then
    local steps = tables.map(sequence, function(want)
      return describe(want, round.lang)
    end)
    fail("wrong_order", ("expected %s; %s"):format(table.concat(steps, ", then "), what_was_called(round)))
  end
end

return calls
