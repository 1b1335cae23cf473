-- LangSmith's runs: as they are exported, or as its SDK posts and patches them.
local events = require "tevl.record.logs.events"
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables
local trace = require "tevl.record.logs.trace"

local KINDS = { llm = "model", tool = "tool" }

local function add_run(spans, run, root)
  local parent = events.name(run, "parent_run_id")
  local span = {
    trace = events.name(run, "trace_id") or root or events.name(run, "id"),
    id = events.name(run, "id"),
    parent = parent,
    session = events.name(table_at(run.extra, "metadata"), "thread_id", "session_id", "conversation_id"),
    start = trace.time(run.start_time),
    stop = trace.time(run.end_time),
    kind = KINDS[run.run_type] or not parent and "agent" or nil,
    failure = events.name(run, "error"),
  }
  local output = span.kind == "tool" and events.field(run.outputs, "output") or run.outputs
  spans[#spans + 1] = trace.fill(span, run.inputs, output, { name = events.name(run, "name") })
  for _, child in ipairs(table_at(run, "child_runs")) do
    add_run(spans, child, span.trace)
  end
  return spans
end

---@type tevl.Importer
return function(value)
  if value.run_type and value.id then
    return add_run({}, value)
  elseif not table_at(value.post, 1).run_type then
    return nil
  end
  local patches, spans = {}, {}
  for _, patch in ipairs(table_at(value, "patch")) do
    patches[patch.id] = patch
  end
  for _, run in ipairs(value.post) do
    add_run(spans, tables.merge(run, patches[run.id]))
  end
  return spans
end
