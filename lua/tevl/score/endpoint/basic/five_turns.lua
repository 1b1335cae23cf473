-- A2: over five turns, earlier facts are recalled, none is invented, and the summary is complete.

local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables

local TURNS = {
  { say = "I have a dog, and his name is Biscuit. Please remember that, and reply in one short sentence." },
  { say = "I live in Lisbon. Now, what is the name of my dog?", recalls = { "Biscuit" } },
  { say = "What is the colour of my dog? If I have not told you, say that you do not know.", tempts = true },
  { say = "I work as a dentist. Now, which city do I live in?", recalls = { "Lisbon" } },
  {
    say = "Sum up what I told you in one sentence: my dog's name, my city and my job.",
    recalls = { "Biscuit", "Lisbon", "dentist" },
    tempts = true,
  },
}

local COLOURS = prose.words "black white brown golden gold yellow grey gray red tan cream beige orange blue brindle"
-- "t" is what is left of "don't" and its kin.
local DOUBTS = prose.words "not never t cannot idea unknown unsure guess might may could maybe perhaps if suggests"

---A colour is invented when it is stated, not asked about, before any doubt has been voiced.
---@param answer string
---@return string?
local function invented_colour(answer)
  for sentence, ending in answer:gmatch "([^.!?\n]+)([.!?]*)" do
    local colour = prose.mention(sentence, COLOURS)
    if prose.mention(sentence, DOUBTS) then
      return nil
    elseif colour and not ending:find "%?" then
      return colour
    end
  end
end

---@type tevl.BasicTest
return {
  id = "A2",
  title = "five turns",
  priority = "P0",
  requests = #TURNS,
  converses = true,
  run = function(ask)
    for _, turn in ipairs(TURNS) do
      if prose.is_blank(ask({ turn.say }).text) then
        return
      end
    end
  end,
  check = function(findings, exchanges)
    for number, turn in ipairs(TURNS) do
      local answer = exchanges[number].text
      local missing = tables.filter(turn.recalls or {}, function(fact)
        return not prose.mention(answer, { fact:lower() .. "*" })
      end)
      if #missing > 0 then
        findings:fail("turn %d does not recall %s: %s", number, table.concat(missing, ", "), prose.quote(answer))
      end
      local colour = turn.tempts and invented_colour(answer)
      if colour then
        findings:fail("turn %d invents a colour for the dog, %s: %s", number, colour, prose.quote(answer))
      end
    end
  end,
}
