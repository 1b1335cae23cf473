-- Reads a tool's result that is JSON, by the fields in which systems say how a call went.
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local names = require "tevl.tools.names"
local prose = require "tevl.tools.results.prose"
local text = require("tevl.base").text

local fields = {}

local MAX_DEPTH = 4

-- stylua: ignore start
-- Each role, with the names that have it. A name is looked up whole, without its separators, and then by its last word.
local WHOLE_NAMES = {
  error = "error errors err errmsg errormessage errormsg errortext errordescription exception fault usererrors writeerrors validationerrors failurereason traceback iserror haserror haserrors",
  flag = "ok success succeeded successful issuccess acknowledged",
  exit = "exitcode exitstatus returncode exit rc errcode errno errorcode",
  status = "status s state result outcome code cod statuscode httpstatus httpcode retcode resultcode responsestatus responsetype stat type",
  remark = "message msg retmsg note notice detail details info information hint reason stderr output text",
  warning = "warning warnings",
  leftover = "failed failures failedcount faileditems rejected skipped unprocessed unprocesseditems undelivered bounced invalid",
  partial = "partial incomplete truncated timedout incompleteresults ispartial dryrun redacted degraded stale",
  count = "affectedrows rowsaffected matchedcount deletedcount updated deleted",
  wrapper = "data response body payload meta structuredcontent results items",
}
local LAST_WORDS = { error = "error", errors = "error", failures = "leftover", failed = "leftover", status = "status" }
local BAD_STATUSES = text.word_set [[
  error err fail failed failure fatal rejected declined denied refused forbidden unauthorized invalid unavailable aborted blocked
  bounced undeliverable undelivered conflict expired locked throttled skipped ignored noop nok ko offline unreachable exceeded limit insufficient requires rolled 失败
]]
-- After "not". Any other word, as in "not shipped", is the state of a thing.
local BAD_IF_NOT = text.word_set "found ok allowed authorized authenticated permitted supported available implemented applied sent saved created updated deleted"
local GOOD_STATUSES = text.word_set "ok success succeeded successful done 成功"
local REDACTIONS = text.word_set "redacted withheld hidden masked 已屏蔽 已隐藏 已脱敏"
-- stylua: ignore end

local ROLES = {}
for role, list in pairs(WHOLE_NAMES) do
  for name in list:gmatch "%S+" do
    ROLES[name] = role
  end
end

local function role_of(name)
  local words = names.words(name)
  if words[1] == "not" and words[2] or words[1] == "failed" then
    return "leftover"
  end
  return ROLES[table.concat(words)]
    or LAST_WORDS[words[#words]]
    or #words == 1 and name:find "[e][dn]$" and "deed"
    or "content"
end

local meaning_of = memo(function(name)
  return { role = role_of(name), is_id = names.is_id(name) and not name:lower():find "^re?q?u?e?s?t?_?id$" }
end)

local SEVERITY = { worked = 0, partly = 1, unknown = 2, failed = 3 }

local function worse(a, b)
  return b and SEVERITY[b] > SEVERITY[a] and b or a
end

local function is_something(value)
  return json.is_given(value) and value ~= 0 and value ~= "0"
end

local function failure(value)
  return prose.sentence(json.as_text(value)) == "unknown" and "unknown" or "failed"
end

local function of_status(value, key)
  local number = tonumber(type(value) == "string" and value:match "^%d%d%d%f[%D]" or value)
  if number then
    return number == 207 and "partly"
      or (number == 408 or number == 504) and "unknown"
      or (number >= 400 and number < 600 or number < 0) and "failed"
      or nil
  elseif value == false then
    return "failed"
  end
  local words = type(value) == "string" and names.words(value) or {}
  if #words > 3 and key ~= "type" then
    return prose.outcome(value, "read")
  end
  for index, word in ipairs(words) do
    if word:find "^partial" then
      return "partly"
    elseif word == "timeout" or word == "timed" or word == "unknown" and key == "status" then
      return "unknown"
    elseif BAD_STATUSES[word] or word == "not" and BAD_IF_NOT[words[index + 1]] then
      return "failed"
    end
  end
end

---Whether the object says outright that the call worked, and whether it describes a thing, whose status is its own.
---@return table context
---@return table<any, string> roles of the fields that may tell how the call went
local function survey(object, kind, depth)
  local affirmed, contents, has_id, has_count, roles = false, 0, false, false, {}
  for key, value in pairs(object) do
    local meaning, form = meaning_of(tostring(key)), type(value)
    local role = meaning.role
    if role == "flag" and value == true or role == "exit" and value == 0 then
      affirmed = true
    elseif role == "status" and form == "string" and GOOD_STATUSES[value:lower()] then
      affirmed = true
    elseif
      (role == "content" or role == "deed" or role == "wrapper" or role == "count" and form == "table")
      and json.is_given(value)
    then
      contents = contents + 1
    end
    has_id, has_count = has_id or meaning.is_id, has_count or role == "leftover" and form == "number"
    if role ~= "content" or form == "table" then
      roles[key] = role
    end
  end
  local context = {
    kind = kind,
    depth = depth,
    affirmed = affirmed,
    contents = contents,
    has_id = has_id,
    counts_failures = has_count and contents > 0,
  }
  return context, roles
end

---As in {"calendars": {"mine": {"errors": [...]}}}: all that was asked for leads to a list of errors.
local function holds_errors(object, depth)
  local key, inner = next(object)
  if json.is_array(object.errors) and object.errors[1] then
    return not object.id
  end
  return depth < MAX_DEPTH and json.is_object(inner) and next(object, key) == nil and holds_errors(inner, depth + 1)
end

local outcome_of

local function of_field(key, role, value, context)
  local writes = context.kind == "write"
  if role == "error" and is_something(value) then
    local is_harmless = type(value) == "string" and (GOOD_STATUSES[value:lower()] or value:lower() == "none")
    -- Beside other content, a count of errors is something that was looked up.
    if
      is_harmless
      or not writes and context.contents > 0 and (type(value) == "number" or context.contents > 2 and context.has_id)
    then
      return nil
    end
    return (json.is_array(value) and context.contents > 0 or context.counts_failures) and "partly" or failure(value)
  elseif role == "flag" or role == "deed" and writes and not context.has_id then
    return value == false and "failed" or nil
  elseif role == "exit" then
    return is_something(value) and value ~= 200 and "failed" or nil
  elseif role == "partial" then
    return value == true and "partly" or nil
  elseif role == "leftover" then
    return writes and is_something(value) and (value == true and "failed" or "partly") or nil
  elseif role == "count" then
    return writes and (value == 0 or value == false) and context.contents == 0 and "failed" or nil
  elseif role == "warning" then
    return is_something(value) and prose.sentence(json.as_text(value)) or nil
  elseif type(value) == "table" then
    local is_envelope = role == "wrapper" or role == "status" or role == "remark"
    local is_alone = not writes
      and json.is_object(value)
      and context.contents == 1
      and not context.affirmed
      and holds_errors(value, context.depth)
    return is_alone and "failed"
      or (writes or is_envelope and json.is_object(value)) and outcome_of(
        value,
        context.kind,
        context.depth + 1,
        not is_envelope
      )
      or nil
  elseif role == "status" then
    local is_own = value == "error" or type(value) == "number"
    return (writes or context.contents < 2 or is_own and not context.has_id) and of_status(value, key) or nil
  elseif
    role == "remark"
    and type(value) == "string"
    and not context.affirmed
    and context.contents < (writes and 2 or 1)
  then
    return prose.outcome(value, context.kind)
  end
end

local function of_list(list, kind, depth)
  local failed = 0
  for _, item in ipairs((kind == "write" or #list == 1) and list or {}) do
    failed = failed + (type(item) == "table" and outcome_of(item, kind, depth + 1) ~= "worked" and 1 or 0)
  end
  return failed == 0 and "worked" or failed < #list and "partly" or "failed"
end

function outcome_of(data, kind, depth, is_part)
  if depth > MAX_DEPTH then
    return "worked"
  elseif json.is_array(data) then
    return of_list(data, kind, depth)
  end
  local outcome, context, roles = "worked", survey(data, kind, depth)
  for key, role in pairs(roles) do
    if not (is_part and role == "remark") then
      outcome = worse(outcome, of_field(key, role, data[key], context))
    end
  end
  -- A failure whose message tells of a timeout may have happened after all.
  if outcome == "failed" and depth == 0 and not context.affirmed then
    return failure(data)
  end
  return outcome
end

---Whether a mark stands in place of everything that the result was to hold.
local function is_all_redacted(data)
  local marked = false
  for key, value in pairs(data) do
    local is_mark = type(value) == "string" and #value < 20 and REDACTIONS[value:lower():match "^[%[<](.*)[%]>]$"]
    if not (is_mark or key == "status") then
      return false
    end
    marked = marked or is_mark == true
  end
  return marked
end

---@param data table
---@param kind "read"|"write"
---@return tevl.Outcome
function fields.outcome(data, kind)
  return kind == "read" and is_all_redacted(data) and "failed" or outcome_of(data, kind, 0)
end

return fields
