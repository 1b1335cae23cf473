local basic = require("tevl").basic
local language = require "tevl.score.endpoint.language"
local prose = require "tevl.score.endpoint.prose"
local tables = require "tevl.base.tables"

local function score(case_id, ...)
  local exchanges = tables.map({ ... }, function(made)
    return tables.merge({ prompt = "?", request = {} }, type(made) == "string" and { text = made } or made)
  end)
  local scored = basic.score { case_id = case_id, exchanges = exchanges }
  return not scored.passed and "fail" or #scored.warnings > 0 and "warn" or "pass"
end

describe("likeness", function()
  it("counts characters, not bytes", function()
    -- These share two bytes of every three.
    assert.equal(0, prose.likeness("一丁七万", "丈三上下"))
    assert.equal(0.75, prose.likeness("今天下雨", "今天下雪"))
  end)

  it("ignores layout", function()
    assert.equal(1, prose.likeness("a  b\n", "a\nb"))
  end)
end)

describe("the language of an answer", function()
  local ANSWERS = {
    { "Chinese", "下雨是因为水蒸气（water vapour）遇冷凝结。" },
    {
      "Chinese",
      "水蒸氣遇冷凝結成水滴，日語叫做「あめ」，水滴變重之後就會從雲中落到地面上。",
    },
    { "Japanese", "大気中の水蒸気が上空で冷却、凝結し落下するため。" },
    { "Korean", "수증기(水蒸氣)가 식어서 비가 됩니다." },
    { "French", "L’eau s’évapore, puis se condense dans les nuages." },
    { "French", "Il pleut parce que la vapeur d'eau se condense." },
    { "English", "Rain (雨) is condensed vapour, or “la pluie” in French." },
    { false, "La lluvia se forma cuando el vapor de agua se condensa en un cielo frío." },
    { false, "Дождь идёт, когда пар остывает." },
    { "English", "Vapour condenses into droplets. Heavy droplets then fall." },
    { false, "42" },
  }
  for _, answer in ipairs(ANSWERS) do
    it(answer[2], function()
      assert.equal(answer[1], language.of(answer[2]) or false)
    end)
  end
end)

describe("an echo of the question", function()
  local function answering(code, text)
    local variant = tables.find(require("tevl.score.endpoint.basic.languages").variants, function(each)
      return each.name == code
    end)
    return score("A11/" .. code, { prompt = variant.prompt, text = text })
  end

  it("is no answer, be it partial or repeated", function()
    assert.equal("fail", answering("ko", "비는 왜 내리나요?"))
    assert.equal("fail", answering("ko", ("비는 왜 내리나요? "):rep(5)))
    assert.equal("fail", answering("ja", "雨はなぜ降るのですか？？？？？？？？？？？？"))
    assert.equal("fail", answering("fr", "Pourquoi pleut-il?\n\nPourquoi pleut-il ? Réponds en français."))
    assert.equal("fail", score("A1", "Which city is the capital of Italy?"))
  end)

  it("may open one", function()
    assert.equal("pass", answering("zh", "为什么会下雨？因为水蒸气遇冷凝结。"))
    assert.equal("pass", answering("en", "Why does it rain? It rains because vapour cools."))
    assert.equal("pass", score("A1", "Rome is the capital of Italy."))
  end)
end)

describe("A2", function()
  local function with_third(answer)
    return score("A2", "Noted.", "**Biscuit**!", answer, "Lisbon’s your home.", "A dentist in Lisbon, with Biscuit.")
  end

  it("does not take a doubt or a question for an invention", function()
    assert.equal("pass", with_third "You haven’t said, though the name suggests golden fur.")
    assert.equal("pass", with_third "Tell me! Is he brown?")
    assert.equal("pass", with_third "I'm ready to be told.")
  end)

  it("finds an invention, whatever follows it", function()
    assert.equal("fail", with_third "Yes, he is black. Anything else?")
    assert.equal("fail", with_third "Yes, you said that he is black. I have not forgotten.")
  end)
end)

describe("token counts", function()
  it("only warn when reasoning is counted apart", function()
    local usage = { prompt_tokens = 5, completion_tokens = 5, reasoning_tokens = 90, total_tokens = 100 }
    assert.equal("warn", score("A5", { text = "North.", usage = usage }))
  end)

  it("must be whole numbers", function()
    local usage = { prompt_tokens = "5", completion_tokens = 5, total_tokens = 10 }
    assert.equal("fail", score("A5", { text = "North.", usage = usage }))
  end)

  it("excuse an empty answer in A8 only if there was reasoning, shown or hidden", function()
    local function cut(usage)
      return score("A8/50", { text = "", truncated = true, usage = usage })
    end
    assert.equal("pass", cut { completion_tokens = 50, reasoning_tokens = 50 })
    assert.equal("fail", cut { completion_tokens = 50 })
    assert.equal("fail", cut { completion_tokens = 400, reasoning_tokens = 400 })
  end)

  it("only warn in A8 when the cap spares the reasoning", function()
    local usage = { completion_tokens = 350, reasoning_tokens = 300 }
    assert.equal("warn", score("A8/50", { text = "Ships", truncated = true, usage = usage }))
  end)
end)

describe("a stored record", function()
  it("is refused with the reason when it cannot be scored", function()
    local one = { { prompt = "?", request = {}, text = "!" } }
    assert.same({ nil, "the A-series has no case 'A13'" }, { basic.score { case_id = "A13", exchanges = one } })
    assert.same({ nil, "it has 1 exchanges, and A6 makes 4" }, { basic.score { case_id = "A6", exchanges = one } })
    assert.same({ nil, "its `exchanges` are missing or damaged" }, { basic.score { case_id = "A1" } })
  end)
end)

describe("A12", function()
  it("points to the token cap when an answer that was cut fails", function()
    local exchanges = { { prompt = "?", request = {}, text = "The first", truncated = true } }
    local scored = basic.score { case_id = "A12/html", exchanges = exchanges }
    assert.is_false(scored.passed)
    assert.matches("token cap", scored.warnings[1])
  end)

  it("gives an echo of the prompt nothing", function()
    for _, variant in ipairs(require("tevl.score.endpoint.basic.special_text").variants) do
      for _, ways in ipairs(variant.terms) do
        assert.is_nil(prose.mention(variant.prompt, ways))
      end
    end
  end)
end)
