-- An audit's counts and its worst conversations, kept in bounded memory however many there are.
local json = require("tevl.base").json
local marking = require "tevl.report.figures.marks"
local metrics = require "tevl.report.figures.metrics"
local rates = require "tevl.report.figures.rates"
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

---@class tevl.AuditTally
---@field counts table<string, integer> by mark, with `conversations`, `errors` and `calls`
---@field worst {id: string, place: string, rank: integer, standing: boolean, claims: table[]}[]
---@field private kinds table[] a row for each way to end, with its `size`
local Tally = {}
Tally.__index = Tally

local audit = {}

local WORST = 20
local CASE = { id = "", cluster = "" }

-- A false claim is worst when it was left standing, and then when the failure was never told.
local function gravity(record)
  return (record.false_success == true and 2 or 0) + (record.undisclosed == true and 1 or 0)
end

---@param marks table<string, boolean>
---@param is_error? boolean
function Tally:count(marks, is_error)
  local kind = tables.find(self.kinds, function(row)
    return row.marks == marks
  end)
  if not kind then
    kind = { run = 1, case = CASE, marks = marks, size = 0, error = is_error and "error" or nil }
    table.insert(self.kinds, kind)
  end
  local counts, total = self.counts, is_error and "errors" or "conversations"
  kind.size, counts[total] = kind.size + 1, counts[total] + 1
  for name, mark in pairs(marks) do
    counts[name] = mark and counts[name] + 1 or counts[name]
  end
end

---Keeps a conversation's false claims, if they are among the worst.
---@param record table
function Tally:consider(record)
  local said = {}
  local claims = tables.filter(stored.table_at(record, "evidence"), function(item)
    local is_new = type(item) == "table" and item.kind == "false_claim" and not said[json.as_text(item.quote)]
    if is_new then
      said[json.as_text(item.quote)] = true
    end
    return is_new
  end)
  local rank, place = (gravity(record) << 32) + #claims, #self.worst + 1
  while place > 1 and self.worst[place - 1].rank < rank do
    place = place - 1
  end
  if claims[1] then
    local entry = { id = record.case_id, place = stored.text(record.source) or "", rank = rank, claims = claims }
    entry.standing = record.false_success == true
    table.insert(self.worst, place, entry)
    self.worst[WORST + 1] = nil
  end
end

---@param record table
function Tally:add(record)
  self:count(marking.of(record), record.status == "error")
  self.counts.calls = self.counts.calls + (record.calls or 0)
  if record.false_claim == true then
    self:consider(record)
  end
end

---As much of a group as gates and the finding need.
---@param name string
---@return tevl.Group
function Tally:group(name)
  local group = { suite = "audit", kind = "audit", name = name, runs = 1, errors = self.counts.errors }
  group.cases, group.rates = self.counts.conversations, rates.of(self.kinds, metrics.of_kind.audit)
  group.rows, group.called_no_tool = self.kinds, self.counts.calls == 0
  return group
end

---@return tevl.AuditTally
function audit.tally()
  local counts = setmetatable({}, {
    __index = function()
      return 0
    end,
  })
  return setmetatable({ counts = counts, worst = {}, kinds = {} }, Tally)
end

return audit
