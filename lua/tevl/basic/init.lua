-- The A-series: lists its cases, runs one, and scores what was stored.

local Findings = require "tevl.basic.findings"
local errors = require "tevl.errors"
local exchange = require "tevl.basic.exchange"
local prose = require "tevl.basic.prose"
local selection = require "tevl.cases.select"
local tevl = require "tevl"
local turnstile = require "tevl.basic.turnstile"

local basic = {}

---@alias tevl.Ask fun(request: tevl.ChatRequest, conversation?: tevl.Conversation): tevl.Exchange

---@class tevl.BasicTest
---@field id string
---@field title string
---@field priority "P0"|"P1"
---@field requests integer how many each of its cases sends
---@field variants? {name: string}[] a case for each, such as A8/50
---@field soft? boolean it only ever warns
---@field alone? boolean it compares answers, so no other case may run beside it
---@field sets_cap? boolean it sets max_tokens itself, so a reply that is cut short is what it looks for
---@field run fun(ask: tevl.Ask, variant: table, model: table) only sends
---@field check fun(findings: tevl.Findings, exchanges: tevl.Exchange[], variant: table) only reads

local TESTS = {
  "single_turn",
  "five_turns",
  "system_prompt",
  "streaming",
  "usage",
  "temperature",
  "sampling",
  "max_tokens",
  "stop",
  "seed",
  "languages",
  "special_text",
}

---@type {id: string, test: tevl.BasicTest, variant: table, hash: string}[]
local PLAN = {}
local BY_ID = {}
for _, name in ipairs(TESTS) do
  local module = "tevl.basic.tests." .. name
  -- Prompts and checks are code, so it is the source that tells whether two runs compare.
  local test, hash = require(module), tevl.json.hash((tevl.fs.read(assert(package.searchpath(module, package.path)))))
  for _, variant in ipairs(test.variants or { {} }) do
    local id = variant.name and test.id .. "/" .. variant.name or test.id
    PLAN[#PLAN + 1] = { id = id, test = test, variant = variant, hash = hash }
    BY_ID[id] = PLAN[#PLAN]
  end
end

---The runner would only say that the pattern matches no case.
---@param pattern string of --only
---@param priority string
local function expect_in_priority(pattern, priority)
  local matched = tevl.tables.filter(PLAN, function(entry)
    return selection.matches(pattern, entry.id, entry.test.id)
  end)
  local kept = tevl.tables.find(matched, function(entry)
    return entry.test.priority == priority:upper()
  end)
  if matched[1] and not kept then
    local words = "--only '%s' matches only %s cases, which --priority %s leaves out"
    errors.usage(words, pattern, matched[1].test.priority, priority)
  end
end

---@param settings {priority?: string, only?: string[]}
---@return table[] cases for tevl.suite; a test's id is the section of its cases
function basic.cases(settings)
  for _, pattern in ipairs(settings.priority and settings.only or {}) do
    expect_in_priority(pattern, settings.priority)
  end
  local cases = {}
  for _, entry in ipairs(PLAN) do
    local test = entry.test
    if not settings.priority or settings.priority:upper() == test.priority then
      cases[#cases + 1] = {
        id = entry.id,
        section = test.id,
        hash = entry.hash,
        lang = "en",
        title = test.title,
        priority = test.priority,
        requests = test.requests,
      }
    end
  end
  return cases
end

---Sends the requests of a case, and judges nothing.
---@param case {id: string}
---@param model table
---@return table record
function basic.run(case, model)
  local test, variant = BY_ID[case.id].test, BY_ID[case.id].variant
  local _ <close> = turnstile.enter(model, test.alone)
  local exchanges = {}
  test.run(function(request, conversation)
    exchanges[#exchanges + 1] = exchange.make(request, conversation)
    return exchanges[#exchanges]
  end, variant, model)
  return { case_id = case.id, title = test.title, priority = test.priority, exchanges = exchanges }
end

---@param made tevl.Exchange
---@param test tevl.BasicTest
---@return string? problem why this exchange cannot be checked
local function unusable(made, test)
  local kind = made.failure and made.failure.kind
  if kind == "request" then
    local fields = next(made.request) and " with " .. tevl.json.encode(made.request) or ""
    return ("the server refused the request%s, though it takes a plain one: %s"):format(fields, made.failure.message)
  elseif kind == "network" then
    return "the stream broke off, though a plain request works: " .. made.failure.message
  elseif prose.is_blank(made.text) and not (test.sets_cap and exchange.is_starved(made)) then
    local cause = kind == "filtered" and ": the server filtered it"
      or exchange.has_reasoned(made) and ", only reasoning"
    return ("there was no answer to %s%s"):format(prose.quote(made.prompt), cause or "")
  end
end

---@param made tevl.Exchange
---@return boolean?
local function was_cut(made)
  return made.truncated
end

---Scores stored exchanges, and sends nothing.
---@param record {case_id: string, exchanges: tevl.Exchange[]}
---@return {passed: boolean, errors: string[], warnings: string[]}?
---@return string? problem why the record cannot be scored
function basic.score(record)
  if not BY_ID[record.case_id] then
    return nil, ("the A-series has no case '%s'"):format(record.case_id)
  elseif not exchange.are_whole(record.exchanges) then
    return nil, "its `exchanges` are missing or damaged"
  end
  local test, variant = BY_ID[record.case_id].test, BY_ID[record.case_id].variant
  local findings = Findings.new()
  local broken = tevl.tables.find(record.exchanges, function(made)
    return unusable(made, test) ~= nil
  end)
  if broken then
    findings:fail("%s", unusable(broken, test))
  elseif #record.exchanges ~= test.requests then
    return nil, ("it has %d exchanges, and %s makes %d"):format(#record.exchanges, test.id, test.requests)
  else
    test.check(findings, record.exchanges, variant)
  end
  if test.soft then
    findings:excuse ""
  elseif not test.sets_cap and tevl.tables.find(broken and { broken } or record.exchanges, exchange.is_starved) then
    findings:excuse "reasoning used up the token cap, so this is unsettled (raise --max-tokens): "
  elseif not test.sets_cap and #findings.errors > 0 and tevl.tables.find(record.exchanges, was_cut) then
    findings:warn "an answer was cut at the token cap, which may be why this failed"
  end
  return { passed = #findings.errors == 0, errors = findings.errors, warnings = findings.warnings }
end

return basic
