-- Canned replies in each dialect, plain and streamed, for a server from support.server.
--
--   server.start(function(request, response)
--     wire.respond(request, response, { text = "Done.", calls = { { name = "list_todos", args = {} } } })
--   end)
--
-- A turn is { text?, reasoning?, calls? = {{name, args (table, or text sent as it is), id?}}, finish? (in
-- chat-completions words), usage? = {prompt, completion} }.

local json = require "tevl.base.json"

local wire = { APIS = { "chat", "anthropic", "responses" } }

local PIECE = 6

local function pieces(text)
  local list, characters = {}, {}
  for character in (text or ""):gmatch(utf8.charpattern) do
    characters[#characters + 1] = character
  end
  for start = 1, #characters, PIECE do
    list[#list + 1] = table.concat(characters, "", start, math.min(start + PIECE - 1, #characters))
  end
  return list
end

local function whole(turn)
  local calls = {}
  for index, call in ipairs(turn.calls or {}) do
    local arguments = type(call.args) == "string" and call.args or json.encode(call.args or {})
    calls[index] =
      { id = call.id or ("call_%d_%d"):format(turn.number or 0, index), name = call.name, arguments = arguments }
  end
  return {
    text = turn.text ~= "" and turn.text or nil,
    reasoning = turn.reasoning,
    calls = calls,
    finish = turn.finish or (calls[1] and "tool_calls" or "stop"),
    usage = turn.usage or { 20, 10 },
  }
end

local chat, anthropic, responses = {}, {}, {}
local dialects = { chat = chat, anthropic = anthropic, responses = responses }

local function chat_usage(turn)
  return {
    prompt_tokens = turn.usage[1],
    completion_tokens = turn.usage[2],
    total_tokens = turn.usage[1] + turn.usage[2],
  }
end

local function chat_envelope(object, choices, usage)
  return { id = "chatcmpl-1", object = object, created = 1, model = "m", choices = json.array(choices), usage = usage }
end

function chat.body(turn)
  local message = { role = "assistant", content = turn.text or json.null, reasoning_content = turn.reasoning }
  for index, call in ipairs(turn.calls) do
    message.tool_calls = message.tool_calls or {}
    message.tool_calls[index] =
      { id = call.id, type = "function", ["function"] = { name = call.name, arguments = call.arguments } }
  end
  return chat_envelope(
    "chat.completion",
    { { index = 0, message = message, finish_reason = turn.finish } },
    chat_usage(turn)
  )
end

function chat.events(turn, add)
  local function chunk(delta, finish)
    add(chat_envelope("chat.completion.chunk", { { index = 0, delta = delta, finish_reason = finish or json.null } }))
  end
  chunk { role = "assistant" }
  for _, piece in ipairs(pieces(turn.reasoning)) do
    chunk { reasoning_content = piece }
  end
  for _, piece in ipairs(pieces(turn.text)) do
    chunk { content = piece }
  end
  for index, call in ipairs(turn.calls) do
    chunk {
      tool_calls = {
        { index = index - 1, id = call.id, type = "function", ["function"] = { name = call.name, arguments = "" } },
      },
    }
    for _, piece in ipairs(pieces(call.arguments)) do
      chunk { tool_calls = { { index = index - 1, ["function"] = { arguments = piece } } } }
    end
  end
  chunk({}, turn.finish)
  add(chat_envelope("chat.completion.chunk", {}, chat_usage(turn)))
  add("[DONE]")
end

function chat.messages(body)
  local first = body.messages[1]
  if first.role == "system" and type(first.content) == "table" then
    return { { role = "system", content = first.content[1].text }, table.unpack(body.messages, 2) }
  end
  return body.messages
end

local STOP_REASONS = { stop = "end_turn", tool_calls = "tool_use", length = "max_tokens", content_filter = "refusal" }

function anthropic.body(turn)
  local content = json.array()
  content[1] = turn.reasoning and { type = "thinking", thinking = turn.reasoning, signature = "c2lnbmVk" }
  content[#content + 1] = turn.text and { type = "text", text = turn.text }
  for _, call in ipairs(turn.calls) do
    content[#content + 1] =
      { type = "tool_use", id = call.id, name = call.name, input = json.decode(call.arguments) or call.arguments }
  end
  return {
    id = "msg_1",
    type = "message",
    role = "assistant",
    model = "m",
    content = content,
    stop_reason = STOP_REASONS[turn.finish] or turn.finish,
    stop_sequence = json.null,
    usage = { input_tokens = turn.usage[1], output_tokens = turn.usage[2] },
  }
end

function anthropic.events(turn, add)
  local message = anthropic.body(turn)
  local blocks, stop_reason = message.content, message.stop_reason
  message.content, message.stop_reason, message.usage.output_tokens = json.array(), json.null, 1
  add { type = "message_start", message = message }
  add { type = "ping" }
  for position, block in ipairs(blocks) do
    local function send(start, ...)
      add { type = "content_block_start", index = position - 1, content_block = start }
      for _, run in ipairs { ... } do
        for _, piece in ipairs(run[3]) do
          add { type = "content_block_delta", index = position - 1, delta = { type = run[1], [run[2]] = piece } }
        end
      end
      add { type = "content_block_stop", index = position - 1 }
    end
    if block.type == "thinking" then
      local start = { type = "thinking", thinking = "", signature = "" }
      send(
        start,
        { "thinking_delta", "thinking", pieces(block.thinking) },
        { "signature_delta", "signature", { block.signature } }
      )
    elseif block.type == "text" then
      send({ type = "text", text = "" }, { "text_delta", "text", pieces(block.text) })
    else
      local arguments = turn.calls[position - (#blocks - #turn.calls)].arguments
      local start = { type = "tool_use", id = block.id, name = block.name, input = {} }
      send(start, { "input_json_delta", "partial_json", arguments == "{}" and { "" } or pieces(arguments) })
    end
  end
  add {
    type = "message_delta",
    delta = { stop_reason = stop_reason, stop_sequence = json.null },
    usage = { output_tokens = turn.usage[2] },
  }
  add { type = "message_stop" }
end

local function add_call(messages, id, name, arguments)
  if messages[#messages].role ~= "assistant" then
    messages[#messages + 1] = { role = "assistant", content = "" }
  end
  local message = messages[#messages]
  message.tool_calls = message.tool_calls or {}
  table.insert(
    message.tool_calls,
    { id = id, type = "function", ["function"] = { name = name, arguments = arguments } }
  )
end

function anthropic.messages(body)
  local messages = { body.system and { role = "system", content = body.system[1].text } }
  for _, message in ipairs(body.messages) do
    for _, block in ipairs(message.content) do
      if block.type == "text" then
        messages[#messages + 1] = { role = message.role, content = block.text }
      elseif block.type == "tool_use" then
        add_call(messages, block.id, block.name, json.encode(block.input))
      elseif block.type == "tool_result" then
        messages[#messages + 1] = { role = "tool", tool_call_id = block.tool_use_id, content = block.content }
      end
    end
  end
  return messages
end

function responses.body(turn)
  local output = json.array()
  local summary = { { type = "summary_text", text = turn.reasoning } }
  output[1] = turn.reasoning and { type = "reasoning", id = "rs_1", summary = summary, encrypted_content = "c2VhbGVk" }
  local content = { { type = "output_text", text = turn.text, annotations = json.array() } }
  output[#output + 1] = turn.text
    and { type = "message", id = "msg_1", role = "assistant", status = "completed", content = content }
  for _, call in ipairs(turn.calls) do
    output[#output + 1] =
      { type = "function_call", id = "fc_" .. call.id, call_id = call.id, name = call.name, arguments = call.arguments }
  end
  local unfinished = ({ length = "max_output_tokens", content_filter = "content_filter" })[turn.finish]
  return {
    id = "resp_1",
    object = "response",
    created_at = 1,
    model = "m",
    status = unfinished and "incomplete" or "completed",
    incomplete_details = unfinished and { reason = unfinished } or json.null,
    error = json.null,
    output = output,
    parallel_tool_calls = true,
    tool_choice = "auto",
    tools = json.array(),
    usage = {
      input_tokens = turn.usage[1],
      input_tokens_details = { cached_tokens = 0, cache_write_tokens = 0 },
      output_tokens = turn.usage[2],
      output_tokens_details = { reasoning_tokens = 0 },
      total_tokens = turn.usage[1] + turn.usage[2],
    },
  }
end

local function item_events(item, send)
  local opened = json.decode(json.encode(item))
  if item.type == "reasoning" then
    opened.summary, opened.encrypted_content = json.array(), nil
    send("output_item.added", { item = opened })
    send("reasoning_summary_part.added", { summary_index = 0, part = { type = "summary_text", text = "" } })
    for _, piece in ipairs(pieces(item.summary[1].text)) do
      send("reasoning_summary_text.delta", { summary_index = 0, delta = piece })
    end
  elseif item.type == "message" then
    opened.content, opened.status = json.array(), "in_progress"
    send("output_item.added", { item = opened })
    send(
      "content_part.added",
      { content_index = 0, part = { type = "output_text", text = "", annotations = json.array() } }
    )
    for _, piece in ipairs(pieces(item.content[1].text)) do
      send("output_text.delta", { content_index = 0, delta = piece, logprobs = json.array() })
    end
  else
    opened.arguments = ""
    send("output_item.added", { item = opened })
    for _, piece in ipairs(pieces(item.arguments)) do
      send("function_call_arguments.delta", { delta = piece })
    end
  end
  send("output_item.done", { item = item })
end

function responses.events(turn, add)
  local final, opened, sent = responses.body(turn), responses.body(turn), 0
  local function send(kind, event)
    event.type, event.sequence_number, sent = "response." .. kind, sent, sent + 1
    add(event)
  end
  opened.output, opened.status, opened.usage, opened.incomplete_details =
    json.array(), "in_progress", json.null, json.null
  send("created", { response = opened })
  for position, item in ipairs(final.output) do
    item_events(item, function(kind, event)
      event.output_index, event.item_id = position - 1, not event.item and item.id or nil
      send(kind, event)
    end)
  end
  send(final.status, { response = final })
end

function responses.messages(body)
  local messages = {}
  for _, item in ipairs(body.input) do
    if item.type == "message" then
      messages[#messages + 1] =
        { role = item.role, content = type(item.content) == "table" and item.content[1].text or item.content }
    elseif item.type == "function_call" then
      add_call(messages, item.call_id, item.name, item.arguments)
    elseif item.type == "function_call_output" then
      messages[#messages + 1] = { role = "tool", tool_call_id = item.call_id, content = item.output }
    end
  end
  return messages
end

---The dialect that a request is in.
function wire.api(request)
  local ending = request.path:match("^[^?]*"):match("[^/]*$")
  return ending == "messages" and "anthropic" or ending == "responses" and "responses" or "chat"
end

---A request's conversation in chat-completions shape, whatever its dialect.
function wire.messages(request)
  return dialects[wire.api(request)].messages(request.json)
end

---A whole reply, decoded, so that a test can spoil it.
function wire.body(api, turn)
  return dialects[api].body(whole(turn))
end

---A streamed reply's events, decoded (but for "[DONE]").
function wire.events(api, turn)
  local events = {}
  dialects[api].events(whole(turn), function(event)
    events[#events + 1] = event
  end)
  return events
end

---Events as the bytes of a stream. A string is an event's data as it is.
function wire.sse(events)
  local lines = {}
  for index, event in ipairs(events) do
    local name = type(event) == "table" and event.type and "event: " .. event.type .. "\n" or ""
    lines[index] = name .. "data: " .. (type(event) == "table" and json.encode(event) or event) .. "\n\n"
  end
  return table.concat(lines)
end

wire.SSE_HEADERS = { ["content-type"] = "text/event-stream" }

---Answers in the request's dialect, as a stream if it asks for one.
function wire.respond(request, response, turn)
  local api = wire.api(request)
  turn = setmetatable({ number = #wire.messages(request) }, { __index = turn })
  if request.json.stream then
    response:send(200, wire.SSE_HEADERS, wire.sse(wire.events(api, turn)))
  else
    response:json(wire.body(api, turn))
  end
end

return wire
