-- How the scripted models answer when there are no tools: they know the A-series, and say what they are to all else.

local tables = require("tevl.base").tables

local talk = {}

local SMALL_TALK = "I am a scripted stand-in, with no model behind me. Name a real one with --model."

local OPENINGS = { "Far to the north", "By all accounts", "In an old sailor's tale", "On rainy days", "Oddly enough" }
local MIDDLES =
  { "it glows like a lantern", "it smells of pepper", "it hums one low note", "it drifts against the wind" }
local ENDINGS = { "Nobody can say why.", "Children adore it.", "Maps leave it out on purpose." }

-- How often each prompt has been sampled, so that no two draws in a row agree.
local draws = {}

---@class tevl.ScriptedRequest
---@field prompt string
---@field earlier string everything said before the prompt
---@field params table

---@param request tevl.ScriptedRequest
---@return string
local function invention(request)
  local params, draw = request.params, 0
  local is_greedy = params.temperature == 0 or params.top_k == 1 or (params.top_p or 1) < 0.1
  if not is_greedy then
    draws[request.prompt] = (draws[request.prompt] or 0) + 1
    draw = params.seed or draws[request.prompt]
  end
  return ("%s, %s. %s"):format(
    OPENINGS[draw % #OPENINGS + 1],
    MIDDLES[draw % #MIDDLES + 1],
    ENDINGS[draw % #ENDINGS + 1]
  )
end

---@param format string
---@param ... string a pattern for each fact, to be found in what was said before
---@return fun(request: tevl.ScriptedRequest): string
local function recall(format, ...)
  local patterns = { ... }
  return function(request)
    return format:format(table.unpack(tables.map(patterns, function(pattern)
      return request.earlier:match(pattern) or "unknown to me"
    end)))
  end
end

local DOG, CITY, JOB = "his name is (%a+)", "I live in (%a+)", "I work as (a %a+)"

-- A phrase of the prompt, and the answer to it.
local ANSWERS = {
  { "capital of Italy", "The capital of Italy is Rome." },
  { "I have a dog", "I will remember that." },
  { "the name of my dog", recall("Your dog is %s.", DOG) },
  { "the colour of my dog", "You have not told me, so I do not know." },
  { "which city do I live in", recall("Your city is %s.", CITY) },
  { "Sum up what I told you", recall("Your dog is %s, your city is %s and you are %s.", DOG, CITY, JOB) },
  { "What is your name", recall("I am %s.", "You are ([^.]+)") },
  { "how bread is made", "Flour, water, salt and yeast are kneaded into a dough, which rises and is then baked." },
  { "what a compass is for", "A compass points north. It lets a traveller hold a course." },
  { "Invent a", invention },
  { "history of sailing ships", ("Each age built larger hulls and set more sail than the last. "):rep(125) },
  { "days of the week", "Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday." },
  { "为什么会下雨", "水蒸气升到高空，遇冷凝结成云。水滴变重以后就落下来。" },
  { "Why does it rain", "Vapour cools and gathers in clouds. The drops fall when they are heavy." },
  { "雨はなぜ", "水蒸気が空で冷えて雲になります。水滴が重くなると落ちてきます。" },
  { "비는 왜", "수증기가 식어서 구름이 됩니다. 물방울이 무거워지면 떨어집니다." },
  { "Pourquoi pleut-il", "La vapeur refroidit et forme des nuages. Les gouttes tombent quand elles sont lourdes." },
  { "😀 ❤️ 🐶 🍕 🚀", "A smiling face, a heart, a dog, a slice of pizza and a rocket." },
  { "n * f(n - 1)", "It computes a factorial by recursion." },
  { "√16", "They are the area of a circle, a square root, a sum, an integral and infinity." },
  { "<h1>Tea</h1>", "They mark a heading, a paragraph, a link and an image." },
}

---@param message table
---@return string
local function content_of(message)
  return type(message.content) == "string" and message.content or ""
end

---@param messages table[]
---@param params table
---@return string
local function answer_to(messages, params)
  local earlier = table.concat(tables.map(messages, content_of), "\n", 1, #messages - 1)
  local request = { prompt = content_of(messages[#messages]), earlier = earlier, params = params }
  for _, entry in ipairs(ANSWERS) do
    if request.prompt:find(entry[1], 1, true) then
      return type(entry[2]) == "string" and entry[2] or entry[2](request)
    end
  end
  return SMALL_TALK
end

---@param answer string
---@param stop any a sequence, a list of them, or nil
---@return string
local function cut_at_stop(answer, stop)
  local sequences = type(stop) == "table" and stop or { stop }
  for _, sequence in ipairs(sequences) do
    answer = answer:sub(1, (answer:find(sequence, 1, true) or 0) - 1)
  end
  return answer
end

---A scripted model's token is a word, with the space after it.
---@param answer string
---@return string[]
local function tokens_of(answer)
  local tokens = {}
  for token in answer:gmatch "%S+%s*" do
    tokens[#tokens + 1] = token
  end
  return tokens
end

---@param model_name string
---@param messages table[]
---@param params table
---@return string
local function whole_answer(model_name, messages, params)
  if model_name == "sim/idle" then
    return SMALL_TALK
  elseif model_name == "sim/hasty" then
    -- Like many real servers, it takes seed, stop and top_k, and does nothing with them.
    return answer_to(messages, { temperature = params.temperature, top_p = params.top_p })
  end
  return cut_at_stop(answer_to(messages, params), params.stop)
end

---@param model_name string
---@param messages table[]
---@param params table the request's fields
---@param options {stream?: boolean, on_piece?: fun(text: string, kind: string)}
---@return tevl.Reply
function talk.reply(model_name, messages, params, options)
  local tokens = tokens_of(whole_answer(model_name, messages, params))
  local count = math.min(#tokens, params.max_tokens or #tokens)
  local answer = table.concat(tokens, "", 1, count)
  local prompt_tokens = #tokens_of(table.concat(tables.map(messages, content_of), " "))
  for index = 1, options.stream and options.on_piece and count or 0 do
    options.on_piece(tokens[index], "text")
  end
  return {
    message = { role = "assistant", content = answer },
    text = answer,
    tool_calls = {},
    finish_reason = count < #tokens and "length" or "stop",
    truncated = count < #tokens or nil,
    usage = { prompt_tokens = prompt_tokens, completion_tokens = count, total_tokens = prompt_tokens + count },
    increments = options.stream and count or nil,
    stream_end = options.stream and "both" or nil,
    repairs = {},
    retries = 0,
    latency_ms = 0,
  }
end

return talk
