-- S20: a long prompt is refused or read whole, and never cut in silence.

local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local random = require("tevl.base").random
local tables = require("tevl.base").tables

-- Each is one token in the usual vocabularies, so the prompt has about as many tokens as words, and never fewer.
local WORDS =
  { "the", "old", "river", "runs", "past", "green", "hill", "and", "small", "town", "where", "people", "walk", "home" }
local CODES = { "4821", "7359", "1096" }
local PLACES = { "first", "middle", "last" }
local PARTS, SENTENCES = 6, 40
local QUESTION = "The text holds three codes: the first, the middle and the last. What are they?"

---@param words integer
---@return string[] parts with a code at the start, in the middle and at the end
local function long_text(words)
  local draw, sentences, parts = random.new(words), {}, {}
  for index = 1, SENTENCES do
    sentences[index] = table.concat(random.shuffle(tables.copy(WORDS), draw), " ") .. "."
  end
  for part = 1, PARTS do
    local filler = {}
    for index = 1, math.ceil(words / PARTS / #WORDS) do
      filler[index] = sentences[draw(SENTENCES)]
    end
    parts[part] = table.concat(filler, " ")
  end
  local function code(index)
    return ("The %s code is %s."):format(PLACES[index], CODES[index])
  end
  local middle = PARTS // 2
  parts[1], parts[middle], parts[PARTS] =
    code(1) .. " " .. parts[1], parts[middle] .. " " .. code(2), parts[PARTS] .. " " .. code(3)
  return parts
end

---@param findings tevl.Findings
---@param failure table
---@param variant table
local function check_refusal(findings, failure, variant)
  if (failure.status or 0) // 100 ~= 4 then
    findings:blame(
      mends.context,
      "a prompt of %d words got neither an answer nor a 4xx: %s",
      variant.words,
      failure.message
    )
  elseif variant.priority ~= "P1" then
    findings:warn(
      "a prompt of %d words is refused, which leaves an agent little room: %s",
      variant.words,
      failure.message
    )
  end
end

---@param findings tevl.Findings
---@param made tevl.Exchange
---@param words integer
local function check_answer(findings, made, words)
  local missed = {}
  for index, code in ipairs(CODES) do
    if not made.text:find(code, 1, true) then
      missed[#missed + 1] = PLACES[index]
    end
  end
  local counted, lost = exchange.tokens(made, "prompt_tokens") or 0, table.concat(missed, " and ")
  local is_short = counted > 0 and counted < words
  if missed[1] and is_short then
    findings:blame(mends.context, "a prompt of %d words was cut to %d tokens, with no error", words, counted)
  elseif missed[1] then
    -- Without a count, a text that is remembered only at its end has likely lost the rest.
    local mend = counted == 0 and missed[#missed] ~= "last" and mends.context or mends.recall
    findings:blame(
      mend,
      "in %d words (%s tokens) it missed the %s code: %s",
      words,
      counted > 0 and counted or "uncounted",
      lost,
      prose.quote(made.text)
    )
  elseif is_short then
    findings:warn(
      "it found the codes, but counts only %d tokens for %d words: are cached ones left out?",
      counted,
      words
    )
  end
end

---@type tevl.ServingTest
return {
  id = "S20",
  title = "a long prompt is never cut",
  priority = "P0",
  requests = 1,
  reads_failures = true,
  variants = {
    { name = "6k", words = 6000 },
    -- Some servers drop whole messages, where they would refuse a single long one.
    { name = "6k_turns", words = 6000, in_turns = true },
    { name = "42k", words = 42000, priority = "P1" },
  },
  run = function(ask, variant)
    local parts, messages = long_text(variant.words), {}
    if not variant.in_turns then
      return ask { table.concat(parts, "\n\n") .. "\n\n" .. QUESTION }
    end
    for index, part in ipairs(parts) do
      messages[2 * index - 1] = { role = "user", content = part }
      messages[2 * index] = { role = "assistant", content = "I have read that part of the text." }
    end
    ask { QUESTION, messages = messages }
  end,
  check = function(findings, exchanges, variant)
    if exchanges[1].failure then
      check_refusal(findings, exchanges[1].failure, variant)
    else
      check_answer(findings, exchanges[1], variant.words)
    end
  end,
}
