-- Turns what a dialect read into the reply that every caller sees, or says why it is none.

local calls = require "tevl.model.client.calls"
local failure = require "tevl.model.client.failure"
local secrets = require("tevl.base").secrets
local thinking = require "tevl.model.client.thinking"

local reply = {}

---@alias tevl.Note fun(repair: string)

---@class tevl.Draft a reply as a dialect read it
---@field text string
---@field reasoning string?
---@field commentary string? said on the way to the answer
---@field calls tevl.DraftCall[]
---@field finish string? in chat-completions words where there is one
---@field refusal string? the category of policy that stopped it
---@field usage tevl.Usage?
---@field echo boolean? the transcript's message is not enough to send this turn back
---@field hides_cuts boolean? servers of this dialect call a reply complete when they cut it
---@field kept any the dialect's own, for sending it back
---@field endpoint tevl.Endpoint?

---@class tevl.Reply
---@field message table for the transcript
---@field text string
---@field reasoning string?
---@field commentary string? said on the way to the answer, where the format tells the two apart
---@field tool_calls tevl.ToolCall[]
---@field finish_reason string?
---@field truncated boolean?
---@field starved boolean? the server says that reasoning used up the cap, and gives no counts
---@field usage tevl.Usage?
---@field discarded_usage tevl.Usage? of earlier tries that came back empty, or cut at a cap of tevl's
---@field repairs string[]
---@field quirks string[]? departures from the protocol that needed no repair
---@field adjustments string[]?
---@field served_model string? the model that the server says it used
---@field retries integer
---@field latency_ms number
---@field ttft_ms number?
---@field tokens_per_second number?
---@field increments integer?
---@field stream_end ("done"|"finish_reason"|"both")?

reply.MOST_CALLS = 128

---@return tevl.Failure
function reply.too_many_calls()
  local message = ("the reply has more than %d tool calls, the limit for one turn"):format(reply.MOST_CALLS)
  return failure.new("unusable", message, false)
end

---The model that a body or an event names, in any of the formats.
---@param document table
---@return string?
function reply.served_model(document)
  local inner = document.message or document.response
  local name = document.model or type(inner) == "table" and inner.model
  if type(name) == "string" and name ~= "" then
    return secrets.mask(name)
  end
end

local ENDINGS = {
  stop = "finished",
  tool_calls = "finished",
  function_call = "finished",
  length = "cut",
  max_tokens = "cut",
  max_output_tokens = "cut",
  model_length = "cut",
  model_context_window_exceeded = "cut",
  repetition = "cut",
  repetition_truncation = "cut",
  content_filter = "filtered",
  sensitive = "filtered",
  safety = "filtered",
  recitation = "filtered",
  prohibited_content = "filtered",
  malformed_function_call = "unusable",
  abort = "failed",
  aborted = "failed",
  cancelled = "failed",
  error = "failed",
  insufficient_system_resource = "failed",
  network_error = "failed",
  timeout = "failed",
}
local STANDARD = { stop = true, tool_calls = true, function_call = true, length = true, content_filter = true }

local function unknown_ending(reason)
  reason = reason:lower()
  return ENDINGS[reason]
    or (reason:find("malformed_function_call") and "unusable")
    or ((reason:find("error") or reason:find("abort") or reason:find("overload")) and "failed")
    or (reason:find("filter") and "filtered")
    or "finished"
end

local function odd_ending(reason, note)
  if not reason then
    note("finish-missing")
    return "finished"
  end
  local ending = ENDINGS[reason] or unknown_ending(reason)
  if ending ~= "failed" then
    note("finish-nonstandard")
  end
  return ending
end

local function unfinished(draft, ending)
  if ending == "failed" then
    return failure.new("server", ("the server gave up on the reply (finish reason %s)"):format(draft.finish), true)
  elseif ending == "filtered" then
    local cause = draft.refusal and "category " .. draft.refusal or "finish reason " .. draft.finish
    return failure.new("filtered", ("a content filter stopped the reply (%s)"):format(cause), false)
  elseif ending == "unusable" then
    return failure.new("unusable", "the server could not parse the model's tool call", false)
  elseif #draft.calls > reply.MOST_CALLS then
    return reply.too_many_calls()
  end
end

local function words_of(draft, tags, note)
  local answer, reasoning = draft.text, draft.reasoning ~= "" and draft.reasoning or nil
  if answer == "" and not reasoning then
    return answer
  elseif answer ~= "" and tags ~= "ignore" then
    local tagged, rest = thinking.split(answer, tags == "auto" and not reasoning)
    if tagged then
      note("think-tags")
      answer, reasoning, draft.echo = rest, reasoning or (tagged ~= "" and tagged or nil), true
    end
  end
  return secrets.mask(answer), reasoning and secrets.mask(reasoning)
end

local function add_calls(result, draft, context, note)
  local cut
  result.tool_calls, result.message.tool_calls, cut = calls.normalize(draft, context, note)
  if cut and not context.cut then
    note("finish-length-mid-args")
    result.truncated = true
  elseif draft.finish == "stop" and not context.forced then
    note("finish-stop-with-calls")
  end
end

---@class tevl.ReplyContext: tevl.CallContext
---@field cap integer? the request's limit on tokens
---@field forced boolean the request named the tool to call, to which the protocol answers "stop"
---@field several boolean the request asked for several choices, of which the first is read
---@field tags string the think_tags switch

---@param draft tevl.Draft
---@param context tevl.ReplyContext
---@param note tevl.Note
---@return tevl.Reply?, tevl.Failure?
function reply.of(draft, context, note)
  local finish = draft.finish
  local ending = STANDARD[finish] and ENDINGS[finish] or odd_ending(finish, note)
  local answer, reasoning = words_of(draft, context.tags, note)
  local problem = unfinished(draft, ending)
  if not problem then
    local used = draft.usage and draft.usage.completion_tokens
    context.cut, context.at_cap = ending == "cut", context.cap ~= nil and used ~= nil and used >= context.cap
    local result = {
      message = { role = "assistant", content = answer, reasoning_content = reasoning },
      text = answer,
      reasoning = reasoning,
      commentary = draft.commentary and secrets.mask(draft.commentary),
      finish_reason = finish and (STANDARD[finish] and finish or secrets.mask(finish)),
      truncated = context.cut or nil,
      usage = draft.usage,
    }
    result.message.commentary = result.commentary
    if draft.calls[1] then
      add_calls(result, draft, context, note)
      return result
    end
    local spoke = answer:find("%S")
    -- A truncated reply is exempt: even a correct server leaves a call as text if it is cut before its name.
    local as_text = not context.cut
      and next(context.tools)
      and calls.in_text(spoke and answer or reasoning or "", context.tools)
    if as_text then
      note("tool-call-as-text")
    end
    if not context.cut and context.at_cap and (not spoke or (draft.hides_cuts and used == context.cap)) then
      note("finish-stop-at-cap")
      result.truncated = true
    end
    if spoke or result.truncated then
      result.tool_calls = {}
      return result
    elseif reasoning and not as_text then
      note("all-reasoning")
    end
    problem = failure.new(
      "empty",
      reasoning and "the reply has reasoning, but no answer and no call" or "the reply is empty",
      true
    )
  end
  problem.usage, problem.reasoning = draft.usage, reasoning
  return nil, problem
end

return reply
