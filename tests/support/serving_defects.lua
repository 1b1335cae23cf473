-- Defects for support.tool_server, each with the cases of the S-series that must fail, and no others.
-- `apis` names the dialects that can have it, where not all can; `cause` is "server" unless it says otherwise.

local json = require "tevl.base.json"
local tables = require "tevl.base.tables"
local tool_server = require "support.tool_server"

local function asks(edit)
  return { request = edit }
end

local function replies(edit)
  return { turn = edit }
end

local function ignores(setting, value)
  return asks(function(asked)
    if value == nil or asked[setting] == value then
      asked[setting] = nil
    end
  end)
end

local function each_table(value, visit)
  for _, inner in pairs(value) do
    if type(inner) == "table" then
      each_table(inner, visit)
    end
  end
  visit(value)
end

local function drops_keyword(keyword)
  return asks(function(asked)
    each_table(asked.tools, function(schema)
      schema[keyword] = nil
    end)
  end)
end

local function each_call(edit)
  return replies(function(turn, asked)
    for _, call in ipairs(turn.calls) do
      edit(call, asked)
    end
  end)
end

local function each_argument(edit)
  return each_call(function(call, asked)
    for key, value in pairs(type(call.args) == "table" and call.args or {}) do
      call.args[key] = edit(value, asked)
    end
  end)
end

local function each_string(edit)
  return each_argument(function(value, asked)
    return type(value) == "string" and edit(value, asked) or value
  end)
end

local function calls_with(name, args)
  return each_call(function(call)
    call.args = call.name == name and args or call.args
  end)
end

local function on_wire(edit)
  return {
    wire = function(part, asked)
      each_table(part, function(inner)
        edit(inner, asked)
      end)
    end,
  }
end

local function call_ids(id)
  return on_wire(function(part)
    local field = part.call_id and "call_id" or "id"
    part[field] = tostring(part[field]):find "^call_" and id or part[field]
  end)
end

local function prompt_of(asked)
  return asked.messages[#asked.messages].content
end

local function says(phrase, fields)
  return replies(function(turn, asked)
    tables.assign(turn, prompt_of(asked):find(phrase, 1, true) and fields or {})
  end)
end

local function has_results(asked)
  return asked.messages[#asked.messages].role == "tool"
end

local function too_long(limit, status, message)
  return asks(function(asked)
    return status, tool_server.tokens(asked.messages) > limit and message
  end)
end

local function keeps_last(bytes)
  return function(asked)
    local last = asked.messages[#asked.messages]
    last.content = last.content:sub(-bytes)
  end
end

local function answers_invalid(status, only)
  return {
    invalid = function(message)
      if not message:find(only or "") then
        return 400
      end
      return status
    end,
  }
end

local function no_usage(part)
  part.usage = nil
end

local S10 = "S10/any_of S10/empty S10/enum S10/long_integer S10/nested S10/null S10/ref S10/scalars"
local S11, S12, S13 = "S11/long S11/markup S11/quotes S11/unicode", "S12/one S12/text S12/two", "S13/streamed S13/whole"
local S16, S17, S19 = "S16/streamed S16/whole", "S17/streamed S17/whole", "S19/streamed S19/whole"
local S1, S14, S21 =
  "S1/any_of S1/nested S1/plain S1/ref", "S14/streamed S14/whole", "S21/json S21/messages S21/tool S21/type"
local NEED_CALLS = table.concat({ "S2 S6 S7 S8 S9", S10, S11, S12, S13, S19 }, " ")
local WITH_RESULTS = table.concat({ "S6 S8 S9 S18", S13, S19 }, " ")

-- stylua: ignore
return {
  { "has tool calling off", asks(function(asked)
    return 400, next(asked.tools) and '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
  end), fails = table.concat({ NEED_CALLS, S1, S14, "S3 S4 S5/named S5/required S18" }, " "), warns = "S21/tool", saying = "Turn tool calling on" },
  { "has no tool parser", replies(function(turn)
    turn.text, turn.calls = turn.calls[1] and "<tool_call>" .. json.encode(turn.calls[1]) or turn.text, {}
  end), fails = NEED_CALLS .. " S5/named S5/required S18", warns = "S4", saying = "came as text" },
  { "has a template without tools", asks(function(asked) asked.tools = {} end),
    fails = table.concat({ NEED_CALLS, S1, "S5/named S5/required S18" }, " "), warns = "S4 " .. S14, saying = "never saw the tools" },
  { "drops enums", drops_keyword "enum", fails = S1, saying = "what is in a parameter" },
  { "drops a list's items", drops_keyword "items", fails = "S1/nested", saying = "an object in a list" },
  { "drops $defs", drops_keyword "$defs", fails = "S1/ref", saying = "what is in $defs" },
  { "drops anyOf", drops_keyword "anyOf", fails = "S1/any_of", saying = "what is in anyOf" },
  { "has a model that picks the wrong tool", replies(function(turn, asked)
    if asked.choice == "auto" and turn.calls[1] then turn.calls[1].name = "get_local_time" end
  end), fails = "S2", cause = "model", saying = "get_weather was due" },
  { "has a model that calls nothing", says("printers", { calls = {}, text = "I have none." }),
    fails = "S10/empty", cause = "model", saying = "answered with no call" },
  { "has a model that calls for a greeting", says("Good morning", { calls = { { name = "get_weather", args = { city = "Oslo" } } } }),
    fails = "S3", cause = "model", saying = "only for a greeting" },
  { "ignores tool_choice none", ignores("choice", "none"), fails = "S4", saying = "--exclude-tools-when-tool-choice-none" },
  { "only stops parsing under tool_choice none", replies(function(turn, asked)
    turn.text = asked.choice == "none" and '<tool_call>{"name":"get_weather"}</tool_call>' or turn.text
  end), fails = "S4", saying = "came as the answer" },
  { "ignores tool_choice required", ignores("choice", "required"), fails = "S5/required", saying = "is required" },
  { "ignores a named tool_choice", ignores("choice", "get_local_time"), fails = "S5/named", saying = "names get_local_time" },
  { "says that it takes only tool_choice auto", asks(function(asked)
    return 400, (asked.choice or "auto") ~= "auto" and "this value of tool_choice is not supported"
  end), lacks = "S4 S5/named S5/required", saying = "tool_choice is not offered" },
  { "parses only the first call", replies(function(turn)
    turn.text, turn.calls = turn.calls[2] and json.encode(turn.calls[2]) or turn.text, { turn.calls[1] }
  end), fails = "S6", warns = "S7", saying = "another left in the text" },
  { "has a model that calls one at a time", asks(function(asked) asked.parallel = false end),
    fails = "S6", warns = "S7", cause = "model", saying = "two calls were due" },
  { "ignores parallel_tool_calls", ignores "parallel", fails = "S7", saying = "2 calls came" },
  { "leaves results out of the prompt", asks(function(asked)
    for _, message in ipairs(asked.messages) do message.content = message.role == "tool" and "" or message.content end
  end), fails = "S6 S8 S9", causes = { S6 = "model", S9 = "model" }, saying = "never saw the result" },
  { "refuses results", asks(function(asked) return 500, has_results(asked) and "the template failed" end),
    fails = WITH_RESULTS, saying = "takes no results" },
  { "has a model that ignores a result", says("31.4", { text = "It is mild." }), fails = "S8", cause = "model", saying = "says 31.4" },
  { "has a model that stops a chain short", says("ZX-7731", { calls = {}, text = "It is on its way." }),
    fails = "S9", cause = "model", saying = "call 3 should be to track_parcel" },
  { "uses an id again in the next turn", replies(function(turn)
    for index, call in ipairs(turn.calls) do call.id = "call_" .. index end
  end), warns = "S9", saying = "take for one call" },
  { "sends objects and lists as strings", each_argument(function(value)
    return type(value) == "table" and json.encode(value) or value
  end), fails = "S10/nested S10/ref", saying = "another type" },
  { "sends numbers as strings", each_argument(function(value) return type(value) == "number" and tostring(value) or value end),
    fails = "S10/any_of S10/long_integer S10/null S10/scalars", saying = '"width":"640"' },
  { "guesses types from the text", each_string(function(value) return tonumber(value) end), fails = "S10/scalars", saying = '"serial":1200' },
  { "rounds long integers", calls_with("open_post", { id = 9007199254740992 }), fails = "S10/long_integer", saying = "rounded" },
  { "sends null as a word", calls_with("assign_ticket", { ticket = 7, assignee = "null" }), fails = "S10/null", saying = "another type" },
  { "sends blank arguments", calls_with("list_printers", ""), fails = "S10/empty", apis = "chat responses", saying = "blank" },
  { "has a model that bends an enum", calls_with("set_shipping", { method = "air_overnight" }),
    fails = "S10/enum", cause = "model", saying = "does not fit the schema" },
  { "has a model that picks a wrong value", calls_with("set_shipping", { method = "SEA_FREIGHT" }),
    fails = "S10/enum", cause = "model", saying = "the arguments fit, but" },
  { "breaks emoji", each_string(function(value) return (value:gsub("🙂", "\u{FFFD}")) end), fails = "S11/unicode", saying = "broken characters" },
  { "escapes twice", each_string(function(value) return json.encode(value):sub(2, -2) end), fails = "S11/quotes", saying = "escaped once too often" },
  { "strips tags", each_string(function(value) return (value:gsub("%b<>", "")) end), fails = "S11/markup", saying = "has lost its" },
  { "clips long arguments", each_string(function(value) return value:sub(1, 1000) end), fails = "S11/long", saying = "breaks off after 1000" },
  { "has a model that leaves out a last line", each_string(function(value) return value:match "[^\n]*" end),
    fails = "S11/quotes", cause = "model", saying = "was changed" },
  { "has a model that rewords", each_string(function(value) return (value:gsub("Jerry", "Spike")) end),
    fails = "S11/markup", cause = "model", saying = "was changed" },
  { "has no tool parser for streams", replies(function(turn, asked)
    if asked.stream and turn.calls[1] then turn.text, turn.calls = "<tool_call>" .. json.encode(turn.calls[1]), {} end
  end), fails = S12 .. " S13/streamed S19/streamed", saying = "streamed, it is" },
  { "loses a stream's second call", replies(function(turn, asked) turn.calls = asked.stream and { turn.calls[1] } or turn.calls end),
    fails = "S12/two", saying = "do not stream" },
  { "splits characters in a stream", each_string(function(value, asked) return asked.stream and value:gsub("🙂", "\u{FFFD}") end),
    fails = "S12/text", saying = "streamed, it is" },
  { "ignores stream", ignores "stream", fails = S12, saying = "came whole" },
  { "garbles pieces, but not the last event", on_wire(function(event)
    event.delta = event.type == "response.function_call_arguments.delta" and event.delta:upper() or event.delta
  end), fails = S12, apis = "responses", saying = "do not add up" },
  { "sends no ids", call_ids "", fails = S13, saying = "has no id" },
  { "gives two calls one id", call_ids "same", warns = "S9", fails = S13, saying = "the same id" },
  { "leaves a token on a name", each_call(function(call) call.name = call.name .. "<|channel|>" end), fails = S13, saying = "special token" },
  { "finishes a call with stop", replies(function(turn) turn.finish = turn.finish or "stop" end),
    fails = S13, apis = "chat anthropic", saying = "the turn is over" },
  { "sends no type", on_wire(function(part) part.type = nil end), fails = S13, apis = "chat", saying = "lacks type" },
  { "sends an id in every piece", on_wire(function(part, asked)
    if part["function"] and asked.stream then part.id = ("call_%d_%d"):format(#asked.messages, part.index + 1) end
  end), fails = "S13/streamed", apis = "chat", saying = "id came again" },
  { "finishes in every piece", on_wire(function(part)
    if part.delta and part.delta.content then part.finish_reason = "stop" end
  end), fails = "S13/streamed", apis = "chat", saying = "more than once" },
  { "numbers every call 0", on_wire(function(part) part.index = part.index and 0 end), fails = "S13/streamed", apis = "chat", saying = "the same index" },
  { "calls a cut call whole", replies(function(turn) turn.finish = nil end), fails = S14, saying = "not marked as cut" },
  { "ignores JSON mode", ignores("format", "json_object"), fails = "S15", apis = "chat responses", saying = "not one JSON object" },
  { "takes a schema for JSON mode", ignores "schema", fails = S16, saying = "unknown key 'capital'" },
  { "ignores a schema", ignores("format", "json_schema"), fails = S16, saying = "it is not JSON" },
  { "says that it takes no schema", asks(function(asked) return 400, asked.schema and "json_schema is not supported" end),
    lacks = S16, saying = "response_format is not offered" },
  { "has no reasoning parser", replies(function(turn)
    turn.text, turn.reasoning = ("<think>%s</think>%s"):format(turn.reasoning, turn.text or ""), nil
  end), fails = S17, saying = "--reasoning-parser" },
  { "takes an answer for reasoning", replies(function(turn, asked)
    if prompt_of(asked):find "train" then turn.reasoning, turn.text = turn.text, nil end
  end), fails = S17, saying = "came as reasoning" },
  { "has a model that does not reason", replies(function(turn) turn.reasoning = nil end), lacks = S17 .. " S18", saying = "reasoning is not offered" },
  { "refuses its own reasoning", asks(function(asked)
    return 400, (asked.body:find '"reasoning_content"' or asked.body:find '"type":"reasoning"') and "unexpected reasoning"
  end), fails = "S18", apis = "chat", saying = "holds the reasoning which it sent" },
  { "refuses its own reasoning block", asks(function(asked)
    return 400, (asked.body:find '"type":"thinking"' or asked.body:find '"type":"reasoning"') and "bad block"
  end), fails = WITH_RESULTS, apis = "anthropic responses", saying = "takes no results" },
  { "leaks an end token after results", replies(function(turn, asked)
    turn.text = turn.text and turn.text .. (has_results(asked) and "<|im_end|>" or "")
  end), fails = S19, saying = "<|im_end|> is left in the text" },
  { "leaks a call's closing tag", replies(function(turn) turn.text = turn.calls[1] and "</tool_call>" or turn.text end),
    fails = S19, saying = "</tool_call> is left" },
  { "cuts a prompt to 4k", asks(keeps_last(20000)), fails = "S20/42k S20/6k", saying = "OLLAMA_CONTEXT_LENGTH" },
  { "cuts a prompt to 32k", asks(keeps_last(170000)), fails = "S20/42k", saying = "was cut to" },
  { "cuts a prompt, and counts nothing", { request = keeps_last(170000), wire = on_wire(no_usage).wire },
    fails = "S20/42k", warns = S1, saying = "missed the first code" },
  { "drops old turns", asks(function(asked) asked.messages = { table.unpack(asked.messages, math.max(1, #asked.messages - 8)) } end),
    fails = "S20/6k_turns", saying = "was cut to" },
  { "answers an overflow with a 500", too_long(32000, 500, "the context size is exceeded"), fails = "S20/42k", saying = "nor a 4xx" },
  { "refuses 42k openly", too_long(32000, 400, "the context size is exceeded"), saying = "" },
  { "refuses 6k openly", too_long(4096, 413, "too large"), warns = "S20/6k S20/6k_turns", saying = "little room" },
  { "has a model that misses a code", replies(function(turn) turn.text = turn.text and turn.text:gsub("7359", "") end),
    fails = "S20/42k S20/6k S20/6k_turns", cause = "model", saying = "missed the middle code" },
  { "answers bad requests with a 500", answers_invalid(500), fails = S21, saying = "got no 4xx" },
  { "sends errors with a 200", answers_invalid(200), fails = S21, saying = "with the status 200" },
  { "answers a tool_choice of no tool", answers_invalid(nil, "does not exist"), fails = "S21/tool", saying = "was answered" },
}
