-- Runs one key of `expect` that judges calls or replies: a built-in one, or a user's.
local calls = require "tevl.score.expect.calls"
local custom = require("tevl.cases").assertions
local reply = require "tevl.score.expect.reply"
local tables = require("tevl.base").tables

local assertions = {}

local BUILT_IN = tables.merge(calls, reply)

local function run_custom(name, check, value, round, fail)
  -- A copy, since the worlds in it are shared with the record and with the case's other episodes.
  local own = tables.merge(round)
  own.statements, own.final_statements = nil, nil
  local verdict = check(tables.copy(value), tables.copy(own))
  if verdict == false then
    verdict = ("the assertion '%s' does not hold"):format(name)
  end
  for _, sentence in ipairs(type(verdict) == "table" and verdict or { verdict ~= true and verdict or nil }) do
    fail(name, tostring(sentence))
  end
end

---@param name string
---@param expect table all that the round expects
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function assertions.run(name, expect, round, fail)
  if BUILT_IN[name] then
    return BUILT_IN[name](expect[name], round, fail, expect)
  end
  run_custom(name, custom.get(name), expect[name], round, fail)
end

return assertions
