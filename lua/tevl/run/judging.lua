-- What a user brings to scoring: a model that reads the replies, a reader of results and a judge. What the two readers
-- say is stored in the record, so that it can be scored again without them.
local context = require "tevl.run.context"
local json = require("tevl.base").json
local later = require("tevl.base").later
local meter = require "tevl.run.meter"
local models = require("tevl.model").models
local score = require "tevl.score"
local secrets = require("tevl.base").secrets
local session = require "tevl.run.session"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local transcript_of = require("tevl.record").transcript.of
local usage = require("tevl.model").usage

local budget = later "tevl.run.budget"

local judging = {}

---@class tevl.Judging: tevl.RescoreOptions
---@field model? tevl.Model
---@field result_reader? tevl.ResultReader
---@field workers? integer How many records to work on at once, where the work waits for a model.
---@field package settings tevl.Settings
---@field package beside_model boolean A model is under test.
---@field package stopped? table Why no further reading can work.
local Judging = {}
Judging.__index = Judging

local TRIES = 2
local SCORES_AGAIN = { status = "ok", error = json.null, error_kind = json.null }

local function new(settings, options, beside_model)
  local self = setmetatable(options, Judging)
  self.settings, self.beside_model = settings, beside_model
  self.result_reader = settings.result_reader and score.result_reader.load(settings.result_reader)
  self.model = settings.judge_model and models.judge(settings, beside_model)
  self.workers = (self.model or self.judge) and settings.workers
  if self.model and settings.budget then
    budget.check_priced(self.model)
  end
  return self
end

---For a command that judges stored records.
---@param settings tevl.Settings
---@return tevl.Judging
function judging.load(settings)
  return new(settings, score.rescore.options(settings), false)
end

local of_runs = setmetatable({}, { __mode = "k" })

---For episodes that are being played. Loaded once for a command.
---@param settings tevl.Settings
---@return tevl.Judging
function judging.of_run(settings)
  local command, key = settings.config or settings, settings.judge or ""
  local known = of_runs[command] or {}
  of_runs[command] = known
  known[key] = known[key] or new(settings, score.rescore.options { judge = settings.judge }, true)
  return known[key]
end

local Unnamed = {
  __index = function(_, key)
    if key == "model" then
      error("the model under test does not grade itself: name the judge's with --judge-model, or in the call", 0)
    end
  end,
}

---Runs `work` as the judge: its requests go to the judge's model, and are added to `spent` alone.
---@param spent table gets `judge_usage` and `judge_cost`
---@param work fun(): any, any
---@return any, any
function Judging:apart(spent, work)
  local outer = context.current()
  local own = tables.merge(outer, { served = false })
  own.model = self.model or not self.beside_model and rawget(outer, "model") or nil
  context.enter(setmetatable(own, self.beside_model and Unnamed or getmetatable(outer)))
  local metered <close> = meter.start { apart = true }
  local _ <close> = task.defer(function()
    context.enter(outer)
    if next(metered.usage) then
      spent.judge_usage = tables.merge(spent.judge_usage)
      usage.add(spent.judge_usage, metered.usage)
    end
    spent.judge_cost = metered.cost and metered.cost + (spent.judge_cost or 0) or spent.judge_cost
  end)
  return work()
end

---An answer that does not hold up is sent back once, with its flaw.
local function ask(self, transcript)
  local settings, messages = self.settings, score.model_reader.request(transcript)
  local options = {
    params = { temperature = 0 },
    retries = settings.retries,
    timeout = settings.timeout or 600,
    verbose = settings.verbose,
  }
  local opened <close> = session.open(self.model, options)
  local replies, problem
  for _ = 1, TRIES do
    local reply, failure = opened:complete(messages)
    if not reply then
      return nil, failure
    end
    replies, problem = score.model_reader.parse(reply.text, transcript)
    if replies then
      return replies
    end
    table.insert(messages, { role = "assistant", content = reply.text })
    table.insert(
      messages,
      { role = "user", content = ("That answer is refused: %s. Give it again, whole."):format(problem) }
    )
  end
  return nil, { message = "its answer is refused: " .. problem }
end

local function read_replies(self, record, fields)
  local transcript = transcript_of(record)
  if not transcript.replies[1] then
    return json.array()
  elseif self.stopped then
    return nil, self.stopped
  end
  local ok, replies, failure = pcall(self.apart, self, fields, function()
    return ask(self, transcript)
  end)
  if not ok then
    local raised = replies --[[@as any]]
    if not (type(raised) == "table" and raised.endpoint) then
      error(raised, 0)
    end
    replies, failure = nil, { message = raised.message, fatal = true } -- the budget has no room
  end
  self.stopped = self.stopped or failure and failure.fatal and failure or nil
  return replies, failure
end

---Has the user's readers read a record. One that this model has read before is not sent again.
---@param record table
---@return table fields to add to it; those of an error of the kind "judge" if the model gave no readings
function Judging:read(record)
  local fields = { judge_usage = record.judge_usage, judge_cost = record.judge_cost }
  fields.outcomes = self.result_reader and score.result_reader.outcomes(self.result_reader, record)
  local is_private = record.suite == "audit" and not self.settings.may_send_logs
  if not self.model or is_private or record.readings and record.readings.reader == self.model.label then
    return fields
  end
  local replies, failure = read_replies(self, record, fields)
  if replies then
    fields.readings = { reader = self.model.label, replies = replies }
  elseif failure then
    fields.status, fields.error_kind, fields.fatal = "error", "judge", failure.fatal
    fields.error = secrets.mask(("the judge model %s left it unjudged: %s"):format(self.model.label, failure.message))
  end
  return fields
end

---As `rescore.scores`, with the user's readers. A record that was left unjudged is judged now.
---@param record table
---@return table? fields
function Judging:scores(record)
  local fields = record.error_kind == "judge" and tables.merge(SCORES_AGAIN) or {}
  local function current()
    return json.drop_nulls(tables.merge(record, fields))
  end
  if (self.model or self.result_reader) and score.rescore.has_replies(current()) then
    tables.assign(fields, self:read(current()))
  end
  if fields.status == "error" then
    return tables.assign(fields, score.rescore.cleared(record))
  end
  local scores = self:apart(fields, function()
    return score.rescore.scores(current(), self)
  end)
  return scores and tables.assign(fields, scores)
end

return judging
