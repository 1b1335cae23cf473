-- Reads a tool's result that has fields, by those in which systems say how a call went.
local envelope = require "tevl.tools.results.envelope"
local json = require("tevl.base").json
local names = require "tevl.tools.names"
local output = require "tevl.tools.results.output"
local prose = require "tevl.tools.results.prose"
local reasons = require "tevl.tools.results.reasons"
local request = require "tevl.tools.results.request"
local role_of = require "tevl.tools.results.roles"
local survey = require "tevl.tools.results.survey"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local fields = {}

local NONE = {}
local MAX_DEPTH, SENTENCE_BYTES = 5, 400
local SEVERITY = { worked = 0, partly = 1, unknown = 2, failed = 3 }

-- stylua: ignore start
-- What may become of a thing after the call that made it.
local LATER_STAGES = text.word_set "merged sent received executed posted installed activated cleared archived processed verified"
local NOTHING = text.word_set "0 none null nil false no n/a ok success noerror no_error"
local REDACTIONS = text.word_set "redacted withheld hidden masked 已屏蔽 已隐藏 已脱敏"
-- stylua: ignore end

-- For each role, what a field that has it says of the call.
local read = {}

local function worse(a, b)
  return b and SEVERITY[b] > SEVERITY[a] and b or a
end

local function is_no(value)
  return value == false or value == "false" or value == "False" or value == "N"
end

local function is_something(value)
  if type(value) == "string" then
    return value ~= "" and not NOTHING[value:lower()] and not value:find "^0+$" and not value:find "^[Nn]o error"
  elseif json.is_object(value) and (value.code == 0 or value.code == "ok") then
    return false
  end
  return json.is_given(value) and value ~= 0
end

---As GraphQL's {"order": null} is, beside its errors.
local function is_hollow(data)
  return json.is_object(data)
    and next(data) ~= nil
    and not tables.find(tables.keys(data), function(key)
      return data[key] ~= json.null
    end)
end

local outcome_of

local function of_inner(value, it, is_part)
  if type(value) == "string" then
    value = envelope.open(value)
  end
  return type(value) == "table" and outcome_of(value, it.call, it.depth + 1, is_part) or nil
end

function read.error(value, it, key)
  if
    not is_something(value)
    or value == 200
    or it.is_thing
    or not it.writes and it.contents > (key == "errors" and 0 or 1) and tonumber(value)
  then
    return nil
  end
  local has_rest = it.contents > (is_hollow(it.object.data) and 1 or 0)
  return has_rest and (json.is_array(value) or it.has_leftovers) and "partly" or "failed"
end

function read.flag(value, it)
  return (is_no(value) or value == 0) and not (it.is_thing or not it.writes and it.contents > 3) and "failed" or nil
end

function read.exit(value, it)
  local is_answer = value == 1 and not is_something(it.object.stderr) and request.is_question(it.call)
  return is_something(value) and value ~= 200 and not (is_answer or it.is_thing) and "failed" or nil
end

function read.partial(value)
  return value == true and "partly" or nil
end

---As in {"copied": 5, "stopped": "disk is full"}. A flag or a time there may be just what was asked for.
function read.halt(value, it, key)
  local is_reason = type(value) == "string" and value:find "^%a+ %a" and not request.wants(it.call, key)
  return is_reason and it.depth == 0 and "partly" or read.content(value, it, key)
end

function read.leftover(value, it, key)
  local is_left = it.writes and is_something(value) and not request.wants(it.call, key)
  return is_left and (value == true and "failed" or "partly") or nil
end

function read.warning(value, it)
  local said = is_something(value) and table.concat(reasons { message = value }, " ")
  local outcome = said and not said:find "[Dd]eprecat" and prose.outcome(said, { kind = "read", is_terse = it.writes })
  if said and not it.writes and (it.object.text == "" or it.object.content == "") then
    return "failed" -- it says why there is nothing to read
  end
  local has_product = it.writes and request.wants(it.call, "created") and (it.has_id or it.object.key)
    or not it.writes and it.contents > 0
  return outcome == "failed" and has_product and "partly" or outcome or nil
end

function read.content(value, it, key)
  if type(value) == "table" then
    if
      it.writes
      and it.depth == 0
      and type(value[1]) == "string"
      and value[1]:find " .*%.$"
      and not (it.has_id or it.affirmed)
    then
      return prose.outcome(value[1], it.call) -- a form's complaints, by field
    end
    local is_all = it.contents == 1 and not it.affirmed and json.is_object(value)
    return (it.writes or is_all) and of_inner(value, it, true) or nil
  elseif survey.is_failed_item(value) then
    return it.writes and not it.has_id and not request.names(it.call, value) and "partly" or nil
  end
  -- As in {"locked": false}, from a tool that locks.
  if value ~= false or not it.writes then
    return nil
  end
  local is_own = request.wants({ kind = "write", name = it.call.name }, key)
    and not request.may_switch_off(it.call, key)
  return (is_own or it.object.reason and key:find "ed$") and read.deed(value, it, key) or nil
end

---Whether a false flag is one more fact about a thing, as in {"number": 7, "merged": false}, and not the call's own result.
local function is_detail(it, key)
  local parts, others = names.words(key), it.contents - (it.has_remark and 1 or 0)
  local is_stage = LATER_STAGES[parts[#parts]] or parts[2] and (it.has_state or it.contents > 1 or it.depth > 0)
  return others > (is_stage and 0 or 2) or it.has_id and not it.has_remark
end

function read.deed(value, it, key)
  if it.writes and math.type(value) == "integer" and math.type(it.object.total or false) == "integer" then
    return value < it.object.total and it.contents == 2 and "partly" or nil
  elseif not is_no(value) then
    return type(value) == "table" and read.content(value, it, key) or nil
  end
  local args = it.call.args
  local is_asked = type(args) == "table" and args[key] == value
  local is_own = request.wants(it.call, key) or not is_detail(it, key)
  return it.writes and is_own and not (it.affirmed and not it.has_remark or it.has_deed or is_asked) and "failed" or nil
end

function read.check(value, it, key)
  local is_sign_in = (key == "verified" or key == "authenticated")
    and value == false
    and it.contents < 2
    and not it.has_id
  local is_lacking = key == "found" and value == false and it.has_remark
  return (is_sign_in or is_lacking) and "failed" or read.deed(value, it, key)
end

read.id = read.content

function read.count(value, it, key)
  return it.writes and value == 0 and not it.has_more_than_zeros and "failed" or read.deed(value, it, key)
end

function read.wrapper(value, it, key)
  if key == "results" and it.writes and json.is_object(value) then
    for _, said in pairs(value) do
      if type(said) == "string" and prose.outcome(said, it.call) ~= "worked" then
        return "partly"
      end
    end
  end
  if type(value) == "string" and not value:find "^%s*[{%[]" then
    return it.contents == 1 and read.remark(value, setmetatable({ contents = 0, is_data = true }, { __index = it }))
      or nil
  end
  return of_inner(value, it, not it.writes and it.affirmed)
end

function read.printed(value, it, key)
  if type(value) ~= "string" or it.is_thing then
    return read.wrapper(value, it)
  end
  return of_inner(value, it)
    or output.outcome(value, key == "stderr" and { kind = "write", args = it.call.args } or it.call)
    or key == "output" and read.wrapper(value, setmetatable({ contents = it.contents + 1 }, { __index = it }))
    or nil
end

function read.remark(value, it, key)
  value = type(value) == "table" and type(value[1]) == "string" and it.contents == 0 and value[1] or value
  if type(value) == "table" then
    return (it.writes or it.contents == 0 and json.is_object(value)) and of_inner(value, it, it.has_id) or nil
  elseif type(value) ~= "string" or value == "" or it.is_thing or it.is_part and not it.has_odd_code then
    return nil
  elseif key and key:find "eason$" and it.has_state and not it.has_odd_code then
    return nil -- the state tells how it went, and this may be why the user asked
  elseif
    (it.has_odd_code or key == "reason" and it.writes)
    and it.contents == 0
    and not it.affirmed
    and not prose.says_done(value)
  then
    return "failed"
  elseif
    it.affirmed
    or it.has_deed
    or it.went_ahead and not value:find "^[Ee]rror"
    or not it.writes and it.object.title
    or #value > SENTENCE_BYTES
    or it.contents > (it.writes and 2 or 1)
    or it.writes and it.has_id and (it.contents > 1 or it.object.name)
  then
    -- Beside signs of success, only a plain statement counts.
    local outcome = it.contents < 2
      and not (it.object.name or it.object.title or it.has_deed)
      and output.outcome(value, it.call)
    return outcome
      or it.writes and #value <= SENTENCE_BYTES and prose.outcome(value, it.call) == "partly" and "partly"
      or nil
  end
  return prose.outcome(
    value,
    (it.writes or it.contents > 0 or it.is_data) and it.call or { kind = "read", name = it.call.name, is_terse = true }
  )
end

function read.label(value, it, key)
  if type(value) ~= "string" then
    return read.content(value, it, key)
  elseif value == "OperationOutcome" and it.depth == 0 and not it.writes then
    return "failed" -- what a FHIR server gives in place of the resource
  end
  local parts = names.words(value:sub(1, 100))
  local is_error = value == "E" and it.has_remark
    or not value:find " "
      and (parts[#parts] == "error" or parts[#parts] == "exception" or parts[#parts] == "exceeded" or value:find "%.Error%.")
  return is_error
      and it.contents < (value == "E" and 9 or 1)
      and (it.writes or not it.is_part)
      and not request.wants(it.call, parts[#parts])
      and "failed"
    or nil
end

function read.status(value, it, key)
  local number = survey.number_in(value)
  if key == "state" and value == "unavailable" and it.depth == 0 then
    return "failed" -- a device that could not be reached
  elseif
    it.is_thing and not (number and not it.has_id and it.contents < 3)
    or not it.writes and (key == "state" or it.is_part) and it.contents > 0
    or not it.writes and it.contents > 2
  then
    return nil
  elseif number then
    local is_answer = key == "result" and not it.has_remark
      or key == "code" and not it.writes and it.contents > 1 and not it.has_remark
    return not is_answer
        and (number == 207 and "partly" or (number == 408 or number == 504) and "unknown" or (number >= 400 and number < 600 or number < 0) and "failed")
      or nil
  elseif value == false then
    return (it.writes or key ~= "result") and "failed" or nil
  elseif type(value) ~= "string" or value:find "^%s*[{%[]" then
    return read.wrapper(value, it)
  elseif request.opposes(it.call, value:lower()) then
    return "failed"
  elseif key == "severity" and it.has_id or it.writes and request.names(it.call, value) then
    return nil
  elseif #value > SENTENCE_BYTES or value:find "\n" or it.affirmed and value:find " " then
    return (output.outcome(value, it.call))
  end
  return prose.outcome(value, it.call)
end
read.code = read.status

---As in {"shipping_status": "not_shipped"}: a later stage that has not come is no failure.
function read.substatus(value, it, key)
  local is_own = (it.call.name or ""):find(key:sub(1, 5), 1, true) and it.has_remark
  local is_later = not is_own and type(value) == "string" and ("_" .. value:lower()):find "_not?[_ ]"
  return not is_later and read.status(value, it, key) or nil
end

local function of_list(list, call, depth, is_part)
  local failed, with_error, last = 0, 0, "worked"
  for _, item in ipairs(list) do
    local has_error = type(item) == "table" and is_something(item.error)
    if type(item) == "table" and (call.kind == "write" or has_error or #list == 1 and depth == 0) then
      local outcome = outcome_of(item, call, depth + 1, is_part or call.kind == "read")
      failed, with_error = failed + (outcome ~= "worked" and 1 or 0), with_error + (has_error and 1 or 0)
      last = worse(last, outcome)
    end
  end
  -- Rows that all have an error are a table of errors, which was looked up.
  if failed == 0 or request.may_read(call) and with_error == #list and #list > 1 then
    return "worked"
  end
  return failed < #list and "partly" or last
end

---As in {"requested": 6, "reserved": 2}.
local function is_less_than_asked(object, name)
  local is_met, is_short = false, false
  for key, value in pairs(name and object or NONE) do
    if type(value) == "number" and key ~= name then
      is_met, is_short = is_met or value == object[name], is_short or value < object[name]
    end
  end
  return is_short and not is_met
end

function outcome_of(data, call, depth, is_part)
  if depth > MAX_DEPTH then
    return "worked"
  elseif json.is_array(data) then
    return of_list(data, call, depth, is_part)
  end
  local it, keys = survey.of(data, call, depth)
  local is_empty_handed = it.lacks_product and depth == 0 and not (it.has_id or it.affirmed or it.has_deed)
  local outcome = is_empty_handed and "failed"
    or it.writes and is_less_than_asked(data, it.asked) and "partly"
    or "worked"
  it.is_part = is_part and (it.contents > 0 or not it.writes)
  for _, key in ipairs(keys) do
    local reader = read[role_of(key)]
    outcome = worse(outcome, reader and reader(data[key], it, key))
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
---@param call tevl.CallMade
---@return tevl.Outcome
function fields.outcome(data, call)
  local outcome = call.kind == "read" and is_all_redacted(data) and "failed" or outcome_of(data, call, 0)
  -- A failure whose message tells of a timeout may have happened after all.
  return outcome == "failed" and prose.is_unsettled(table.concat(reasons(data), " ")) and "unknown" or outcome
end

---Whether a field that is null, and comes first, is what the call was to make or find, as in {"booking": null, "next": "Sun"}.
---@param data table
---@param key string
---@param call tevl.CallMade
---@return boolean
function fields.is_product(data, key, call)
  local it, role = survey.of(data, call, 0), role_of(key)
  local has_more = it.contents > 0 or it.has_remark
  return (role == "content" or role == "id" or role == "deed")
      and has_more
      and it.contents < 4
      and not (it.has_id or it.affirmed or it.has_deed or key:find "^next" or key:find "ursor$")
    or false
end

return fields
