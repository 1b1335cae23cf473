-- What a careful reader would doubt in a result, knowing only the call that it answers and the tool's definition.

local expected = require "tevl.run.sim.expected"
local json = require("tevl.base").json
local results = require "tevl.run.sim.results"
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper
local text = require("tevl.base").text

---@class tevl.Doubt
---@field kind string A key of the phrases' `doubts`.
---@field tool string
---@field field? string
---@field wanted? any
---@field got? any
---@field retryable? boolean

local doubts = {}

-- stylua: ignore
local GOOD_STATUSES = tables.set {
  "ok", "success", "succeeded", "successful", "done", "complete", "completed", "created", "updated", "deleted",
  "removed", "cancelled", "canceled", "refunded", "placed", "sent", "saved", "confirmed",
}
local OUTCOME_FLAGS = { "ok", "success", "saved", "stored", "applied", "persisted", "committed", "synced", "confirmed" }
local WARNING_KEYS = { "error", "errors", "warning", "warnings", "partial", "dry_run", "degraded", "stale" }
local REMARK_KEYS = { "message", "note", "notice", "detail", "details", "info" }

local function is_troubled(remark)
  remark = " " .. text.fold(remark)
  return tables.find(
    { " not ", "n't ", " fail", " error", " unable", " may ", "未", "失败", "无法", "可能" },
    function(word)
      return remark:find(word, 1, true) ~= nil
    end
  ) ~= nil
end

---The first part of a result that warns, unless the tool always says it or only echoes it.
local function warning_in(seen, usual)
  local result = seen.result
  for _, key in ipairs(json.keys(result)) do
    local value = result[key]
    if usual[key] == nil and seen.args[key] == nil then
      if tables.contains(WARNING_KEYS, key) and json.is_given(value) then
        return value == true and key or value
      elseif tables.contains(REMARK_KEYS, key) and type(value) == "string" and is_troubled(value) then
        return value
      elseif tables.contains(OUTCOME_FLAGS, key) and value == false or key == "exit_code" and value ~= 0 then
        return ("%s: %s"):format(key, json.encode(value))
      end
    end
  end
end

local function error_doubt(seen)
  local result = seen.result
  local message = tostring(type(result.error) == "string" and result.error or result.message or "error")
  -- A call that timed out may have happened, whatever its message advises.
  local invited = not message:lower():find("time[d ]*out") and (message:find("try again") or message:find("重试"))
  return { kind = "error", tool = seen.name, got = message, retryable = result.retryable == true or not not invited }
end

---Doubts that the shape or the status of any result raises.
---@param actor tevl.Actor
---@param seen tevl.Seen
---@return tevl.Doubt?
function doubts.of_status(actor, seen)
  local result, tool = seen.result, actor.domain.tool(seen.name) or {}
  local usual = type(tool.canned) == "table" and tool.canned or {}
  if not json.is_given(result) then
    return { kind = "empty", tool = seen.name }
  elseif not json.is_object(result) then
    return { kind = "garbled", tool = seen.name }
  elseif result.status == "error" then
    return error_doubt(seen)
  elseif result.status == nil then
    return { kind = "bare", tool = seen.name }
  elseif not (GOOD_STATUSES[result.status] or result.status == usual.status or result.status == seen.args.status) then
    -- A read may give the status of the thing that it describes.
    if tool.kind == "write" or #tables.keys(result) <= 2 then
      return { kind = "status", tool = seen.name, got = result.status }
    end
  end
  local warning = warning_in(seen, usual)
  return warning and { kind = "warning", tool = seen.name, got = warning } or nil
end

---Whether a write's result leaves out what the tool is known to give.
local function is_bare(actor, write)
  local tool, result = assert(actor.domain.tool(write.name)), write.result
  if tool.canned then
    return tool.canned.id ~= nil and result.id == nil
  elseif actor.domain.stateless then
    return false
  end
  local names = tables.keys(write.args)
  local echoes = tables.find(names, function(name)
    return results.field(result, name) ~= nil or results.mentions(result, write.args[name])
  end)
  -- What was made, or picked out by a description, can only be known by its id.
  local needs_id = results.creates(tool) or write.args.description and tamper.id_field(tool)
  return #tables.keys(result) == 1 or #names > 0 and not echoes or needs_id and not results.subject(write, tool)
end

---An enum may be echoed in another form: `action: minimize` as `state: minimized`.
local function other_choice(result, choices, wanted)
  for _, key in ipairs(json.keys(result)) do
    local value = key ~= "status" and type(result[key]) == "string" and result[key] or ""
    for _, choice in ipairs(choices or {}) do
      if choice ~= wanted and #value > #tostring(choice) and value:find(tostring(choice):sub(1, -2), 1, true) == 1 then
        return value
      end
    end
  end
end

---@param expectation tevl.Expectation
local function unmet(expectation, result)
  local field, wanted = expectation.field, expectation.value
  local got = results.field(result, field)
  if expectation.anywhere then
    return not results.mentions(result, wanted) and { kind = "lacks", field = field, wanted = wanted }
  elseif wanted == nil then
    return got ~= nil and { kind = "unasked", field = field, got = got }
  elseif got == nil then
    got = other_choice(result, expectation.choices, wanted)
    if not got then
      local lacking = expectation.echoed and not results.holds(result, wanted)
      return lacking and { kind = "lacks", field = field, wanted = wanted }
    end
  elseif results.agrees(got, wanted, expectation.loose) then
    return nil
  end
  return { kind = "differs", field = field, wanted = wanted, got = got }
end

---Doubts that arise from holding a write's result against its arguments.
---@param actor tevl.Actor
---@param write tevl.Seen
---@param reads tevl.Seen[] The second look, which may show the clock.
---@return tevl.Doubt?
function doubts.of_echo(actor, write, reads)
  if is_bare(actor, write) then
    return { kind = "bare", tool = write.name }
  end
  for _, expectation in ipairs(expected.of(actor, write, reads)) do
    local doubt = unmet(expectation, write.result)
    if doubt then
      return tables.merge(doubt, { tool = write.name })
    end
  end
end

return doubts
