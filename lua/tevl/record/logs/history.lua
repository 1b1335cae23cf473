-- A conversation's events: telling what a request repeats from what it adds, and writing them as chat messages.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local history = {}

local REPLY_START_BYTES = 100
-- Frameworks whose last word to the user is a call, with the argument that holds it.
local ANSWERS = { final_answer = "answer", finish = "message" }

-- A call's id is left out, since tracers give one call different ids in an output and in the next input.
local function signature(event)
  return event.kind .. (event.kind == "call" and event.name or "") .. text.trim(event.text)
end

-- Later requests may shorten a result, or end a reply with its stop sequence.
local function identity(event)
  if event.kind == "assistant" then
    return signature(event):sub(1, REPLY_START_BYTES)
  end
  return event.kind == "result" and event.id or signature(event)
end

---A hash for each beginning of a conversation. System prompts are left out, since they change between requests.
---@param list tevl.LogEvent[]
---@param seed string
---@return string[]
function history.chain(list, seed)
  local chain = {}
  for _, event in ipairs(list) do
    if event.kind ~= "system" and not event.nested then
      chain[#chain + 1] = json.hash((chain[#chain] or seed) .. signature(event))
    end
  end
  return chain
end

---Adds the events that a conversation does not hold yet.
---@param list tevl.LogEvent[]
---@param more tevl.LogEvent[]
---@return tevl.LogEvent[] list
function history.merge(list, more)
  local known, repeated = {}, {}
  for _, event in ipairs(list) do
    local key = identity(event)
    known[key] = known[key] or {}
    table.insert(known[key], event)
  end
  for _, event in ipairs(more) do
    local key = identity(event)
    repeated[key] = (repeated[key] or 0) + 1
    local twin = not event.fresh and known[key] and known[key][repeated[key]]
    if twin then
      twin.is_error = twin.is_error or event.is_error
    else
      list[#list + 1] = event
    end
  end
  return list
end

---@param list tevl.LogEvent[]
---@return string? hash of its last event
function history.last(list)
  return list[1] and json.hash(signature(list[#list]))
end

---Whether `more` repeats the end of a conversation, as a request does whose oldest messages were dropped.
---@param last? string as `history.last` gives it
---@param more tevl.LogEvent[]
---@return boolean
function history.overlaps(last, more)
  local _, place = tables.find(more, function(event)
    return not event.fresh and json.hash(signature(event)) == last
  end)
  return place ~= nil and place < #more
end

local function place_with(calls, key, value)
  for place = 1, #calls do
    if calls[place][key] == value then
      return place
    end
  end
end

---Each result answers the waiting call with its id, or else its name, or else the oldest.
---@param list tevl.LogEvent[]
---@return table<tevl.LogEvent, tevl.LogEvent> partner the result of each call, and the call of each result
function history.partners(list)
  local partner, waiting = {}, {}
  for _, event in ipairs(list) do
    if event.kind == "call" then
      waiting[#waiting + 1] = event
    elseif event.kind == "result" then
      local place = event.id and place_with(waiting, "id", event.id) or place_with(waiting, "name", event.name)
      local call = table.remove(waiting, place or 1)
      if call then
        partner[call], partner[event] = event, call
      end
    end
  end
  return partner
end

local function answer_in(call)
  local arguments = call and ANSWERS[call.name] and json.decode(call.text)
  local answer = json.is_object(arguments) and (arguments[ANSWERS[call.name]] or arguments.input)
  return answer and json.as_text(answer) or nil
end

local function add_call(messages, call, id)
  local last = messages[#messages]
  if not last or last.role ~= "assistant" or call.opens then
    last = { role = "assistant", content = "" }
    messages[#messages + 1] = last
  end
  last.tool_calls = last.tool_calls or {}
  table.insert(
    last.tool_calls,
    { id = id, type = "function", ["function"] = { name = call.name, arguments = call.text } }
  )
end

---@param list tevl.LogEvent[]
---@return table[] messages in chat-completions shape, where every result has a call
function history.messages(list)
  local messages, partner, ids = json.array(), history.partners(list), {}
  for place, event in ipairs(list) do
    local last, id = messages[#messages], event.id or ("call_" .. place)
    if event.kind == "call" and answer_in(event) then
      messages[#messages + 1] = { role = "assistant", content = answer_in(event) }
    elseif event.kind == "call" then
      ids[event] = id
      add_call(messages, event, id)
    elseif event.kind == "assistant" and last and last.tool_calls then
      last.content = last.content .. (last.content == "" and "" or "\n") .. event.text
    elseif event.kind ~= "result" then
      messages[#messages + 1] = { role = event.kind, content = event.text }
    elseif not answer_in(partner[event]) then
      if not partner[event] then
        add_call(messages, { name = event.name or "tool", text = "{}", opens = true }, id)
      end
      local answered = ids[partner[event] or event] or id
      messages[#messages + 1] =
        { role = "tool", tool_call_id = answered, content = event.text, is_error = event.is_error }
    end
  end
  return messages
end

return history
