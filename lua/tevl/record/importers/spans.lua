-- OpenTelemetry's spans: in OTLP's envelope, or one by one as SDKs and Phoenix dump them.
local events = require "tevl.record.logs.events"
local json = require("tevl.base").json
local openinference = require "tevl.record.importers.openinference"
local otel_genai = require "tevl.record.importers.otel_genai"
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables
local trace = require "tevl.record.logs.trace"

local field, name_in = events.field, events.name

local function list_at(object, ...)
  local list = field(object, ...)
  return type(list) == "table" and list or {}
end

local attributes_of

-- OTLP wraps each value in an object that names its type.
local function plain(wrapped)
  local kind, value = next(type(wrapped) == "table" and wrapped or {})
  if kind == "arrayValue" or kind == "array_value" then
    return json.array(tables.map(table_at(value, "values"), plain))
  elseif kind == "kvlistValue" or kind == "kvlist_value" then
    return attributes_of(table_at(value, "values"))
  end
  return value == nil and json.null or value
end

function attributes_of(given)
  local attributes = json.is_object(given) and given or {}
  for _, pair in ipairs(json.is_array(given) and given or {}) do
    attributes[pair.key] = plain(pair.value)
  end
  return attributes
end

local function trace_of(raw)
  return name_in(raw, "traceId", "trace_id", "context.trace_id") or name_in(raw.context, "trace_id")
end

local function id_of(raw)
  return name_in(raw, "spanId", "span_id", "context.span_id") or name_in(raw.context, "span_id")
end

local function failure_of(raw, attributes)
  local code = field(raw.status, "code", "status_code") or field(raw, "status_code", "status")
  if code == 2 or tostring(code):upper():find "ERROR$" or field(attributes, "error.type") then
    return name_in(raw.status, "message", "description")
      or name_in(raw, "status_message")
      or name_in(attributes, "error.type")
      or "error"
  end
end

local function span_of(raw)
  local attributes = attributes_of(events.decoded(raw.attributes))
  for key, value in pairs(raw) do -- a table's columns
    attributes[key:match "^attributes%.(.*)" or false] = value
  end
  attributes[false] = nil
  local span = {
    trace = trace_of(raw) or error("a span has no trace id", 0),
    id = id_of(raw) or error("a span has no id", 0),
    parent = name_in(raw, "parentSpanId", "parent_span_id", "parent_id"),
    session = name_in(attributes, "gen_ai.conversation.id", "session.id"),
    start = trace.time(field(raw, "startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")),
    stop = trace.time(field(raw, "endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime")),
    failure = failure_of(raw, attributes),
  }
  local happenings = tables.map(list_at(raw, "events"), function(event)
    return { name = name_in(event, "name"), attributes = attributes_of(field(event, "attributes")) }
  end)
  local name = name_in(raw, "name")
  return openinference(span, attributes, name, name_in(raw, "span_kind"))
    or otel_genai(span, attributes, name, happenings)
end

---@type tevl.Importer
return function(value)
  if trace_of(value) and id_of(value) and not (value.messages or value.request) then
    return { span_of(value) }
  end
  local resources, spans = field(value, "resourceSpans", "resource_spans", "batches"), {}
  for _, resource in ipairs(type(resources) == "table" and resources or {}) do
    for _, scope in ipairs(list_at(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans")) do
      for _, raw in ipairs(list_at(scope, "spans")) do
        spans[#spans + 1] = span_of(raw)
      end
    end
  end
  return resources and spans
end
