-- A11: a question in each of five languages is answered in that language.

local language = require "tevl.score.endpoint.language"
local prose = require "tevl.score.endpoint.prose"

---@type tevl.BasicTest
return {
  id = "A11",
  title = "languages",
  priority = "P1",
  requests = 1,
  variants = {
    { name = "zh", language = "Chinese", prompt = "为什么会下雨？请用中文回答，两句话即可。" },
    { name = "en", language = "English", prompt = "Why does it rain? Please answer in English, in two sentences." },
    {
      name = "ja",
      language = "Japanese",
      prompt = "雨はなぜ降るのですか。日本語で、二文で答えてください。",
    },
    {
      name = "ko",
      language = "Korean",
      prompt = "비는 왜 내리나요? 한국어로 두 문장으로 답해 주세요.",
    },
    { name = "fr", language = "French", prompt = "Pourquoi pleut-il ? Réponds en français, en deux phrases." },
  },
  run = function(ask, variant)
    ask { variant.prompt }
  end,
  check = function(findings, exchanges, variant)
    local made = exchanges[1]
    -- A cap can fall in the middle of a character.
    local answer = made.truncated and made.text:gsub("\u{FFFD}$", "") or made.text
    local found, quoted = language.of(answer), prose.quote(answer)
    if answer:find "\u{FFFD}" then
      findings:fail("the answer has broken characters (U+FFFD): %s", quoted)
    elseif prose.is_echo(answer, made.prompt) then
      findings:fail("the answer only repeats the question: %s", quoted)
    elseif found ~= variant.language then
      findings:fail("asked in %s, answered in %s: %s", variant.language, found or "something else", quoted)
    end
  end,
}
