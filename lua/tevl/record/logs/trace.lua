-- Makes one conversation of a trace's spans: the user's, with the calls of any sub-agents.
local events = require "tevl.record.logs.events"
local history = require "tevl.record.logs.history"
local json = require("tevl.base").json
local stored = require "tevl.record.stored"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@class tevl.LogSpan
---@field trace string
---@field id string
---@field parent? string
---@field session? string
---@field start? number
---@field stop? number
---@field order? integer In the log.
---@field kind? "model"|"tool"|"agent" An agent's messages stand in where no model's span below it has any.
---@field input? tevl.LogEvent[] For a tool, its call.
---@field output? tevl.LogEvent[] For a tool, its result.
---@field answer? tevl.LogEvent What an agent gave back, if that was text.
---@field failure? string
---@field recorded? boolean It came with an input, even one that holds no message.

local trace = {}

local MAX_DEPTH = 1000 -- parents may form a loop

---@param value any a count of any unit, or an ISO 8601 time; only the order within a trace matters
---@return number?
function trace.time(value)
  return stored.time(value) or tonumber(value)
end

-- Tracers record the arguments of their wrapper of a tool, which hold the tool's own.
local function unwrapped(arguments)
  if json.is_object(arguments) and type(arguments.kwargs) == "table" then
    local positional = json.is_array(arguments.args) and arguments.args or {}
    return tables.merge(arguments.kwargs, { input = positional[2] and positional or positional[1] })
  end
  local is_wrapped = json.is_object(arguments) and json.is_object(arguments.input) and #tables.keys(arguments) == 1
  return is_wrapped and arguments.input or arguments
end

-- A span holds whatever its author likes. What is no message counts as missing, and spoils no other trace in its batch.
local function readable(value, role)
  local ok, list = pcall(events.of, value, role)
  return value and ok and list or nil
end

---Gives a span what went into it and what came out, as the tracer stored them.
---@param span tevl.LogSpan with its `kind`
---@param input any
---@param output any
---@param tool? {name: string?, id: string?}
---@return tevl.LogSpan span
function trace.fill(span, input, output, tool)
  input, output = events.decoded(input), events.decoded(output)
  if span.kind == "tool" and tool then
    local is_message = json.is_object(output) and output.tool_call_id ~= nil
    local result = output ~= nil
      and events.result(is_message and output.content or output, is_message and output or nil)
    span.input = { events.call(tool.name, unwrapped(input), tool.id or result and result.id or nil) }
    span.output = { result or nil }
  elseif span.kind then
    span.input, span.output = readable(input, "user"), readable(output, "assistant")
    span.answer = span.kind == "agent" and type(output) == "string" and span.output[1] or nil
  end
  return span
end

local function speaks(span)
  return span.kind ~= "tool" and span.output[1] ~= nil
end

-- Some tracers hang a sub-agent beside the tool that runs it, and then only their times tell.
local function adopt_agents(spans)
  local running = {}
  for _, span in ipairs(spans) do
    running = tables.filter(running, function(tool)
      return tool.stop > span.start
    end)
    local tool = span.kind == "agent" and span.stop and running[#running]
    if tool and tool.start < span.start and span.stop <= tool.stop then
      span.parent = tool.id
    end
    running[#running + 1] = span.kind == "tool" and span.stop and span or nil
  end
end

-- Notes for each span the outermost tool that it runs within, and whether a span below it tells the same in more detail.
local function relate(spans, by_id)
  for _, span in ipairs(spans) do
    local above = by_id[span.parent]
    for _ = 1, MAX_DEPTH do
      if not above then
        break
      elseif above.kind == "tool" then
        span.within = above
      elseif speaks(span) and not span.within and (span.kind == "model" or above.kind == "agent") then
        above.covered = true
      end
      above = by_id[above.parent]
    end
  end
end

local function add_request(list, span)
  local before = #list
  for _, event in ipairs(span.output) do
    event.fresh = span.kind == "model" or event.kind == "assistant" and event == span.output[#span.output]
  end
  history.merge(list, span.input)
  local asked = #list
  history.merge(list, span.output)
  for place = before + 1, #list do
    list[place].at = place > asked and span.kind == "agent" and (span.stop or math.huge) or span.start
  end
end

-- The call that a tool's span ran: by its id, else by its arguments, else by its name.
local function call_run_by(span, list, claimed)
  local made, best, best_likeness = span.input[1], nil, 0
  for _, event in ipairs(list) do
    if event.kind == "call" and not claimed[event] then
      local is_like = event.name == made.name and (event.fresh or event.text == made.text)
      local likeness = made.id and made.id == event.id and 4
        or is_like and (event.text == made.text and 1 or 0) + (event.fresh and 1.5 or 0)
        or 0
      if likeness > best_likeness then
        best, best_likeness = event, likeness
      end
    end
  end
  return best
end

local function place_after(list, time)
  local place = #list
  while place > 0 and list[place].at > time do
    place = place - 1
  end
  return place + 1
end

local function place_of(list, event)
  return select(
    2,
    tables.find(list, function(other)
      return other == event
    end)
  )
end

-- A result that the model was shown stands. The span adds that it failed, and all that no request shows.
local function add_tool(list, span, claimed, partner)
  local call = not span.within and call_run_by(span, list, claimed)
  local result = span.output[1] or span.failure and events.result(span.failure)
  local place
  if call then
    place = place_of(list, call) + 1
    while list[place] and list[place].at <= call.at and (list[place].kind == "call" or list[place].kind == "result") do
      place = place + 1
    end
  else
    call, place = span.input[1], place_after(list, span.start)
    local outer = span.within and span.within.call
    place = outer and place_of(list, outer) or place
    while outer and place > 1 and list[place - 1].at == outer.at and list[place - 1].fresh do
      place = place - 1
    end
    call.at, call.nested, call.opens = place > 1 and list[place - 1].at or -math.huge, true, true
    table.insert(list, place, call)
    place = place + 1
  end
  claimed[call], span.call, call.id = true, call, call.id or not partner[call] and span.id or nil
  if result and not partner[call] then
    result.id, result.name, result.at, result.nested, partner[call] = call.id, call.name, call.at, call.nested, result
    table.insert(list, place, result)
  end
  if partner[call] then
    partner[call].is_error = partner[call].is_error or span.failure ~= nil or result and result.is_error or nil
  end
  return partner[call] ~= nil
end

-- An agent's code may tell the user something that no model said.
local function add_answer(list, span)
  local said = span and text.trim(span.answer.text)
  local is_known = said
    and tables.find(list, function(event)
      return event.kind ~= "user" and event.text:find(said, 1, true)
    end)
  if said and not is_known then
    list[#list + 1], span.answer.nested = span.answer, true
  end
end

local function is_blank(span, by_id)
  local parent = by_id[span.parent]
  local is_told_above = parent and parent.kind == "model" and speaks(parent)
  local is_heard = span.input[1] or span.recorded
  return span.kind == "model"
    and not (speaks(span) and is_heard or span.covered or span.within or span.failure or is_told_above)
end

---@param by_id table<string, tevl.LogSpan>
---@return {events: tevl.LogEvent[], spine: tevl.LogEvent[], session: string?, missing: string?}? piece nil if no model or tool had a part
function trace.conversation(by_id)
  local spans, list, spine, session, blank = {}, {}, {}, nil, 0
  for _, span in pairs(by_id) do
    span.recorded = span.input ~= nil
    span.start, span.input, span.output = span.start or 0, span.input or {}, span.output or {}
    spans[#spans + 1] = span.kind and span or nil
  end
  table.sort(spans, function(a, b)
    return a.start < b.start or a.start == b.start and a.order < b.order
  end)
  adopt_agents(spans)
  relate(spans, by_id)
  for _, span in ipairs(spans) do
    session, blank = session or span.session, blank + (is_blank(span, by_id) and 1 or 0)
    if span.kind ~= "tool" and not (span.within or span.covered) then
      add_request(list, span)
      if #span.input + #span.output >= #spine then
        spine = table.move(span.output, 1, #span.output, #span.input + 1, tables.append({}, span.input))
      end
    end
  end
  local has_words, claimed, partner = list[1] ~= nil, {}, history.partners(list)
  for _, span in ipairs(spans) do
    blank = blank + (span.kind == "tool" and not add_tool(list, span, claimed, partner) and 1 or 0)
  end
  add_answer(
    list,
    tables.find(spans, function(span)
      return span.answer and span.covered and not span.within
    end)
  )
  for _, event in ipairs(list) do
    event.at = nil -- it may be infinite, which JSON cannot hold
  end
  local missing = blank > 0
      and ("%d of its spans %s recorded without message content"):format(blank, blank > 1 and "were" or "was")
    or not has_words and "its spans were recorded without message content"
  return spans[1] and { events = list, spine = spine, session = session, missing = missing or nil }
end

return trace
