-- What an object in a tool's result says as a whole: whether it affirms the call, has an id, or describes a thing.
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local names = require "tevl.tools.names"
local prose = require "tevl.tools.results.prose"
local request = require "tevl.tools.results.request"
local role_of = require "tevl.tools.results.roles"
local text = require("tevl.base").text
local words = require "tevl.tools.results.words"

local survey = {}

-- stylua: ignore start
local UNDER_WAY = text.word_set "processing running open new active"
local GOOD_CODES = { [0] = true, [1] = true, [100] = true, [1000] = true, [10000] = true, [20000] = true, [100000] = true }
local CONTENT = text.word_set "content id deed check wrapper count"
local STATUSES = text.word_set "status substatus code"
-- What becomes of a call, and never of a thing.
local find_own_status = text.finder { "error$", "not.?found", "unauthori", "forbidden", "rate.?limit", "^invalid.", "access.denied", "permission", "^timeout", "unavailable$" }
-- stylua: ignore end

---@param value any a status, such as 404 or "404 Not Found"
---@return number?
function survey.number_in(value)
  return tonumber(type(value) == "string" and value:match "^(%d%d%d) " or value)
end

---@param value any of a field that is named after one of the items that a write was to work on
---@return boolean
function survey.is_failed_item(value)
  return type(value) == "string"
    and (
        value:find "^failed%f[:\0]"
        or value:find "^error: "
        or value:find "^refused%f[%A]"
        or value:find "^bounced$"
      )
      ~= nil
end

local is_asked = memo(function(key)
  return key == "asked" or key:find "^requested" ~= nil or key:find "[_%l][Rr]equested$" ~= nil
end)

---What a status or a code says by itself.
local status_of = memo(function(status)
  local lower, number = status:lower(), survey.number_in(status)
  return {
    is_good = words.GOOD[lower] or number and number // 100 == 2,
    is_under_way = words.DONE[lower] or UNDER_WAY[lower],
    is_state = not number and not find_own_status(lower),
    is_odd_number = number and not GOOD_CODES[number] and number // 100 ~= 2,
    is_symbol = not number and (status:find "%a[._]%a" or status:find "^%u+%-?%d%d%d+$"),
    is_harmless = not number
      and #status < 30
      and not status:find "^%s*[{%[]"
      and (lower:find "^pending" or prose.outcome(status, { kind = "write" }) == "worked"),
  }
end)

---@return any is_harmless
local function note_status(it, role, value)
  if type(value) == "table" then
    it.contents = it.contents + (next(value) and 1 or 0)
  elseif type(value) ~= "boolean" and value ~= json.null then
    local status = status_of(tostring(value):sub(1, 100))
    it.affirmed = it.affirmed or status.is_good
    it.went_ahead = it.went_ahead or role == "status" and status.is_under_way
    it.has_state = it.has_state or role ~= "code" and status.is_state
    it.has_odd_code = it.has_odd_code or status.is_odd_number or role == "code" and status.is_symbol
    return status.is_harmless and not request.opposes(it.call, tostring(value):lower())
  end
end

---What a read found has a state and errors of its own.
local function is_thing(it)
  local asked = names.words(it.call.name or "")
  local last, contents = asked[#asked], it.contents
  return it.has_id and (it.has_state or contents > 2)
    or it.has_state and contents > (last == "status" and 0 or 1)
    or last == "status" and contents > 2
    or (it.is_answer or last == "errors" and contents > 0) and not it.object.error
end

---A reference such as "RM-208" that the call did not send was made by it.
local function is_new_id(value, call)
  return type(value) == "string" and value:find "^%u%u+%-%d%d%d+$" ~= nil and not request.names(call, value)
end

---What an object says as a whole, against which its fields are read; and the keys of those that may tell of a failure.
---@param object table
---@param call tevl.CallMade
---@param depth integer
---@return table whole, string[] keys
function survey.of(object, call, depth)
  local it, keys = { object = object, call = call, depth = depth, writes = call.kind == "write", contents = 0 }, {}
  for key, value in pairs(object) do
    local role, is_harmless = type(key) == "string" and role_of(key) or "aside", false
    if role == "check" and value == false then
      it.is_answer = it.is_answer or key ~= "found" and key ~= "exists"
    elseif (value == json.null or value == false) and role ~= "aside" and request.makes(call, key) then
      it.lacks_product = true
    elseif CONTENT[role] and json.is_given(value) then
      it.contents, it.has_id = it.contents + 1, it.has_id or role == "id" or it.writes and is_new_id(value, call)
      it.has_more_than_zeros = it.has_more_than_zeros or value ~= 0
      it.asked = type(value) == "number" and is_asked(key) and key or it.asked
      it.has_deed = it.has_deed or value == true and (role == "deed" or role == "count" or request.wants(call, key))
      is_harmless = (role == "content" or role == "id")
        and type(value) ~= "table"
        and not survey.is_failed_item(value)
        and value ~= false
    elseif STATUSES[role] then
      is_harmless = note_status(it, role, value)
    elseif role == "flag" and value == true or role == "exit" and value == 0 then
      it.affirmed = true
    elseif role == "remark" then
      it.has_remark = it.has_remark or type(value) == "string" and value ~= ""
    elseif role == "label" then
      is_harmless = type(value) == "string"
        and not (
          value == "E"
          or value == "OperationOutcome"
          or value:find "[Ee]rror"
          or value:find "ERROR"
          or value:find "xception"
          or value:find "xceeded"
        )
    elseif role == "help" then
      it.has_odd_code = true -- a link to the manual comes with an error
    elseif role == "leftover" then
      it.has_leftovers = true
    end
    if not is_harmless and role ~= "aside" and role ~= "trace" then
      keys[#keys + 1] = key
    end
  end
  it.is_thing = keys[1] and not it.writes and is_thing(it)
  return it, keys
end

return survey
