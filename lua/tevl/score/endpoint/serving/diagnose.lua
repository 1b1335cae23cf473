-- Names the likely cause of what any test can meet: a failed request, a call that never came, a wrong call.

local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local diagnose = {}

local SHOWN_COLUMNS = 200
-- The smallest tool takes several times as many.
local FEWEST_TOOL_TOKENS = 4

---@param value any
---@return string
function diagnose.shown(value)
  return text.truncate(text.printable(json.encode(value)), SHOWN_COLUMNS)
end

---@param made tevl.Exchange
---@return string reply its calls, or else its text
function diagnose.reply(made)
  local calls = tables.map(made.calls, function(call)
    return call.name .. " " .. (call.args and diagnose.shown(call.args) or prose.quote(call.raw))
  end)
  return calls[1] and table.concat(calls, ", ", 1, math.min(#calls, 3)) .. (calls[4] and ", …" or "")
    or prose.quote(made.text)
end

---@param findings tevl.Findings
---@param made tevl.Exchange
---@return boolean? blamed
local function blame_unparsed(findings, made)
  if exchange.needed(made, "tool-call-as-text") then
    local where, words = "text", made.text
    if prose.is_blank(words) then
      where, words = "reasoning", made.reasoning or ""
    end
    findings:blame(mends.parser, "the model wrote a call, but it came as %s: %s", where, prose.quote(words))
    return true
  end
end

---@param findings tevl.Findings
---@param made tevl.Exchange one that failed, where a plain request works
function diagnose.failure(findings, made)
  local kind, message = made.failure.kind, made.failure.message
  local request = made.request
  if blame_unparsed(findings, made) then
    return
  elseif exchange.needed(made, "all-reasoning") then
    findings:blame(mends.reasoning, "the whole reply came as reasoning: %s", prose.quote(made.reasoning or ""))
  elseif kind == "filtered" then
    findings:blame(mends.skill, "%s", message)
  elseif kind == "empty" or kind == "unusable" then
    findings:blame(mends.parser, "%s", message)
  elseif kind == "context" then
    findings:blame(mends.context, "a short prompt does not fit: %s", message)
  elseif made.results and kind ~= "settings" then
    findings:blame(mends.template, "it takes no results for the calls that it sent: %s", message)
  elseif kind ~= "settings" and (request.response_format or request.tool_choice and request.tool_choice ~= "auto") then
    findings:blame(mends.ignored, "the request failed, though a plain one works: %s", message)
  else
    local mend = request.stream and kind ~= "settings" and mends.stream or mends.tools_off
    findings:blame(mend, "the request failed, though a plain one works: %s", message)
  end
end

---@param findings tevl.Findings
---@param made tevl.Exchange one that should have had a call
function diagnose.no_call(findings, made)
  local with, without = exchange.tokens(made, "prompt_tokens"), made.prompt_tokens_without_tools
  if blame_unparsed(findings, made) then
    return
  elseif with and without and with > 0 and math.abs(with - without) < FEWEST_TOOL_TOKENS then
    findings:blame(
      mends.template,
      "the model never saw the tools: the prompt has %d tokens with them, and %d without",
      with,
      without
    )
  else
    findings:blame(mends.skill, "it answered with no call: %s", prose.quote(made.text))
  end
end

---@param findings tevl.Findings
---@param made tevl.Exchange with a call
---@param name string the tool that is due
---@return table? args of its first call, or nil if that is at fault
function diagnose.arguments(findings, made, name)
  local call = made.calls[1]
  if call.name ~= name then
    findings:blame(mends.skill, "%s was due, but it called %s", name, diagnose.reply(made))
  elseif not call.args then
    findings:blame(made.truncated and mends.skill or mends.parser, "%s: %s", call.error, prose.quote(call.raw))
  else
    return call.args
  end
end

---@param made tevl.Exchange
---@param name string of a tool
---@param value string in lower case
---@return table? call to that tool, with the value among its arguments
function diagnose.call_with(made, name, value)
  return (
    tables.find(made.calls, function(call)
      return call.name == name and json.encode(call.args or {}):lower():find(value, 1, true)
    end)
  )
end

return diagnose
