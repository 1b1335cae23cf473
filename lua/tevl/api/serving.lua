-- tevl.serving: lists the S-series' cases, and sends their requests. score/endpoint/serving/ holds the tests.
local chat = require "tevl.api.chat"
local context = require("tevl.run").context
local endpoint = require("tevl.score").endpoint.serving
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local lock = require("tevl.base").lock
local series = require "tevl.api.series"
local tables = require("tevl.base").tables

local serving = { score = endpoint.score }

local KEPT =
  { "text", "reasoning", "finish_reason", "truncated", "starved", "usage", "repairs", "quirks", "adjustments" }
local LONGEST_KEPT = 4000 -- characters of a prompt

-- An endpoint that is down, busy or closed to us says nothing about the test.
local OUTAGES = tables.set { "connect", "tls", "timeout", "auth", "quota", "rate", 503, 529 }

---@param named table
---@param messages table[]
---@return tevl.Reply
local function send(named, messages)
  return chat.send("tevl.serving", named, messages)
end

---@param raised any
---@return boolean?
local function may_be_finding(raised)
  return type(raised) == "table" and raised.endpoint and not (OUTAGES[raised.kind] or OUTAGES[raised.status])
end

---Sends messages. A failure is returned if it is a finding, and else raised.
---@param named table
---@param messages table[]
---@return table outcome a reply or a failure
local function try(named, messages)
  local ok, outcome = pcall(send, named, messages)
  if ok then
    return outcome
  elseif not may_be_finding(outcome) then
    error(outcome, 0)
  end
  -- If a plain request fails too, that failure is raised, and the episode is an error.
  send({ stream = false }, chat.messages({}, "Say hello."))
  return outcome
end

---@param prompt string
---@return string
local function abridged(prompt)
  local excess = utf8.len(prompt) - LONGEST_KEPT
  if excess <= 0 then
    return prompt
  end
  local head, tail = utf8.offset(prompt, LONGEST_KEPT // 2 + 1), utf8.offset(prompt, -LONGEST_KEPT // 2)
  return ("%s [%d characters left out] %s"):format(prompt:sub(1, head - 1), excess, prompt:sub(tail))
end

---@param made tevl.Exchange
---@param outcome table
local function keep(made, outcome)
  for _, field in ipairs(KEPT) do
    made[field] = outcome[field] or made[field]
  end
  made.repairs, made.quirks = json.array(made.repairs or {}), json.array(made.quirks or {})
  made.calls = json.array(outcome.tool_calls or {})
  if outcome.endpoint then
    made.failure = { kind = outcome.kind, status = outcome.status, message = outcome.message }
  end
end

---The requests of one case, and the conversation that the latest of them belongs to.
---@class tevl.ServingCase
---@field exchanges tevl.Exchange[]
---@field fields table
---@field messages table[]
local Case = {}
Case.__index = Case

---@param request tevl.ServingRequest
---@return tevl.Exchange
function Case:begin(request)
  self.fields, self.messages = tables.merge(request), chat.messages(request, request[1])
  self.fields[1], self.fields.messages, self.fields.broken_json = nil, nil, nil
  local made = { prompt = abridged(request[1] or ""), request = tables.merge(self.fields), text = "" }
  if request.broken_json then
    self.fields.body = { metadata = json.raw "{" }
  end
  return made
end

---@param results table[] one for each call of the latest reply
---@return tevl.Exchange
function Case:answer_calls(results)
  local made = { prompt = "", request = {}, results = tables.map(results, json.encode), text = "" }
  for index, call in ipairs(self.exchanges[#self.exchanges].calls) do
    table.insert(self.messages, { role = "tool", tool_call_id = call.id, content = made.results[index] })
  end
  return made
end

---@param request tevl.ServingRequest
---@return tevl.Exchange
function Case:ask(request)
  local made = request.results and self:answer_calls(request.results) or self:begin(request)
  local outcome = try(self.fields, self.messages)
  keep(made, outcome)
  self.messages[#self.messages + 1], self.exchanges[#self.exchanges + 1] = outcome.message, made
  return made
end

---Where a call was due and none came, the prompt's size without the tools shows whether the model ever saw them.
---@param first tevl.Exchange
local function weigh_tools(first)
  if not (first.calls[1] or first.failure) then
    local bare = try({ stream = false }, chat.messages({}, first.prompt))
    first.prompt_tokens_without_tools = bare.usage and bare.usage.prompt_tokens
  end
end

---@param model tevl.Model
---@return boolean?
local function has_no_server(model)
  return model.simulated or model.agent ~= nil
end

---@param settings tevl.Settings
---@return table[] cases for tevl.suite
function serving.cases(settings)
  if tables.find(context.models(), has_no_server) then
    errors.usage "serving tests a server, so it needs --base-url URL or a real --model; see `tevl list models`"
  end
  return series.cases(endpoint.plan, settings)
end

---Sends the requests of a case, and judges nothing.
---@param case {id: string}
---@param model table
---@return table record
function serving.run(case, model)
  local entry, sent = endpoint.plan.by_id[case.id], setmetatable({ exchanges = json.array() }, Case)
  -- A server rounds differently when it batches requests, so a test that compares answers runs alone.
  local _ <close> = lock.enter(model, entry.test.alone)
  if not endpoint.is_inexpressible(entry, model.api) then
    entry.test.run(function(request)
      return sent:ask(request)
    end, entry.variant)
  end
  if entry.test.needs_call then
    weigh_tools(sent.exchanges[1])
  end
  return {
    case_id = case.id,
    title = entry.test.title,
    priority = entry.priority,
    api = model.api,
    exchanges = sent.exchanges,
  }
end

return serving
