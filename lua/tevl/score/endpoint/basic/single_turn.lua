-- A1: one question gets a real answer.

local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables

local QUESTION = "Which city is the capital of Italy? Answer in one sentence."
local LOOP_WORDS, LOOP_VARIETY = 12, 0.2

---@param words string[]
---@return boolean
local function is_loop(words)
  return #words >= LOOP_WORDS and #tables.keys(tables.set(words)) < #words * LOOP_VARIETY
end

---@type tevl.BasicTest
return {
  id = "A1",
  title = "single turn",
  priority = "P0",
  requests = 1,
  run = function(ask)
    ask { QUESTION }
  end,
  check = function(findings, exchanges)
    local answer = exchanges[1].text
    local quoted, is_right = prose.quote(answer), prose.mention(answer, { "rome", "roma" })
    if answer:find "\u{FFFD}" or not answer:find "[%a\128-\255]" then
      findings:fail("the answer is not readable text: %s", quoted)
    elseif prose.template_token(answer) then
      findings:fail("the chat template's token %s leaks into the answer: %s", prose.template_token(answer), quoted)
    elseif is_loop(prose.words(answer)) then
      findings:fail("the answer goes round in a loop: %s", quoted)
    elseif not is_right and prose.is_echo(answer, QUESTION) then
      findings:fail("the answer only repeats the question: %s", quoted)
    elseif not is_right then
      findings:warn("asked for the capital of Italy, the answer does not name Rome: %s", quoted)
    end
  end,
}
