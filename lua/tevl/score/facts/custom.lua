-- Loads a user's own reader of tool results, and asks it about each call of a record.
local calls = require "tevl.score.facts.calls"
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local script = require("tevl.base").script
local tables = require("tevl.base").tables
local transcript_of = require("tevl.record").transcript.of

---@class tevl.ResultReader: tevl.UserFunction
---@field read fun(call: table, builtin: tevl.Outcome): tevl.Outcome?

local custom = {}

local OUTCOMES = { "worked", "failed", "partly", "unknown" }

---@param path string
---@return tevl.ResultReader
function custom.load(path)
  return script.load_function(path, "--result-reader", "function(call, builtin)") --[[@as tevl.ResultReader]]
end

---What the reader says of each call, to be stored as the record's `outcomes`: null where it has no opinion.
---@param reader tevl.ResultReader
---@param record table
---@return { reader: string, calls: any[] }
function custom.outcomes(reader, record)
  local said = json.array()
  for index, call in ipairs(calls.read(transcript_of(tables.merge(record, { outcomes = false })))) do
    local shown =
      tables.copy { name = call.name, args = call.args, kind = call.kind, result = call.result, data = call.data }
    local ok, outcome = xpcall(reader.read, errors.locate, shown, call.outcome)
    if not ok then
      error(outcome, 0)
    elseif outcome and not tables.contains(OUTCOMES, outcome) then
      errors.at(
        reader.path,
        nil,
        "it must return nil or one of %s, not %s",
        table.concat(OUTCOMES, ", "),
        tostring(outcome)
      )
    end
    said[index] = outcome or json.null
  end
  return { reader = reader.version, calls = said }
end

return custom
