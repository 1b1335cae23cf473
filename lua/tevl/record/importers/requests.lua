-- A request to a model, with its response: OpenAI's chat and Responses, and Anthropic's Messages.
local events = require "tevl.record.logs.events"
local json = require("tevl.base").json

local field = events.field

local function has_messages(request)
  return type(request) == "table" and field(request, "messages", "input", "contents") ~= nil
end

-- Proxies, recorders and batch files each put the body under a key of their own.
local function body_of(value)
  value = events.decoded(value)
  return events.decoded(field(value, "body")) or value
end

-- A list of messages is a whole conversation, unless it names a model and awaits its answer.
local function is_unanswered(value)
  local messages = value.messages
  local last = json.is_array(messages) and events.name(messages[#messages], "role")
  return not messages or last and last ~= "assistant" and field(value, "model") ~= nil
end

---@type tevl.Importer
return function(value)
  local request = body_of(field(value, "request", "request_body", "body"))
  local response = body_of(field(value, "response", "response_body", "completion"))
  if not has_messages(request) then
    request, response =
      value,
      response
        or field(value, "choices", "output") and { choices = value.choices, output = value.output, id = value.id }
    if not has_messages(request) or not (response or is_unanswered(value)) then
      return nil
    end
  end
  local messages = field(request, "messages", "input", "contents")
  return {
    {
      id = events.name(value, "id", "request_id", "custom_id") or events.name(response, "id"),
      session = events.session(value) or events.session(value.metadata) or events.session(request.metadata),
      follows = events.name(request, "previous_response_id"),
      request = {
        { role = "system", content = field(request, "system", "instructions") },
        type(messages) == "string" and { role = "user", content = messages } or messages,
      },
      response = not json.is_given(field(response, "error")) and response or nil,
    },
  }
end
