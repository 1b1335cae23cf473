-- The one reader of tool results: whether a call worked, going by what it answered.
local envelope = require "tevl.tools.results.envelope"
local fields = require "tevl.tools.results.fields"
local output = require "tevl.tools.results.output"
local prose = require "tevl.tools.results.prose"
local reasons = require "tevl.tools.results.reasons"
local request = require "tevl.tools.results.request"
local text = require("tevl.base").text
local words = require "tevl.tools.results.words"

---"unknown" is for a call that may or may not have taken effect, as after a timeout.
---@alias tevl.Outcome "worked"|"failed"|"partly"|"unknown"

local results = { kind_of_statement = request.kind_of_statement }

-- A longer text is a document or a log, which may speak of errors without being one.
local SENTENCE_BYTES = 300
local HEAD_BYTES, REASON_BYTES = 3000, 300

-- These fetch one thing, so nothing is no answer, as it is to a search.
local find_getter = text.finder { "^get", "^fetch", "^track" }

local function is_markup(result)
  return result:find "^<[!?%a]" and (result:find("</", 1, true) or result:find("/>", 1, true))
end

local function heading_of(page)
  return page:match "<[Tt][Ii][Tt][Ll][Ee][^<>]*>([^<]*)" or page:match "<[Hh]1[^<>]*>([^<]*)"
end

local function of_markup(page, call)
  local lower = page:lower()
  if lower:find "<html" or lower:find "<body" or lower:find "^<h1" then
    local heading = heading_of(lower) or lower:gsub("<[^<>]*>", " "):sub(1, SENTENCE_BYTES)
    local is_barrier = heading:find "^[45]%d%d ?%f[%p\0]"
      or heading:find "sign in"
      or heading:find "log ?in%f[%A]"
      or heading:find "attention required"
    local outcome = (#heading < 50 or not lower:find "<title") and prose.outcome(heading, { kind = "read" }) or "worked"
    return outcome == "worked" and is_barrier and "failed" or outcome
  end
  local data = {}
  for name, attributes, inner, after in page:gmatch "<([%a_][%w_:.-]*)([^<>]*)>([^<]*)()" do
    name, inner = name:match "[^:]*$", text.trim(inner)
    local has_children = attributes == "" and page:find("^<%a", after)
    if
      name:lower():find "error$" and (inner ~= "" or attributes:find "=" or has_children) or name:lower() == "fault"
    then
      data.error = inner ~= "" and inner or name
    elseif inner ~= "" then
      data[name] = data[name] or inner
    end
    data.status = data.status or attributes:match ' stat%a*="([^"]*)"'
  end
  return fields.outcome(data, call)
end

---The fields of a text such as "a=1&b=2", "Reply(a=1, b=2)" or lines of "a: 1".
local function pairs_in(result)
  local data, count = {}, 0
  local is_lines = result:find "^[%a_][%w_ ]*: [^\n]*\n[%a_][%w_ ]*:"
  local pattern = is_lines and "\n([%a_][%w_ ]*): ([^\n]*)" or "%f[%w_-]([%a_][%w_-]*)=([^&;,|=)\n]*)%f[&;,|)%s\0]"
  -- In "Pool(host=a, port=1): gave up", the fields only say who speaks.
  local has_pairs = is_lines or result:find "^[%w_.-]*%(?[%w_-]+=" and not result:find "^[%w_.-]*%b(): "
  for key, value in ("\n" .. result):gmatch(has_pairs and pattern or "^$") do
    value = value:match "^['\"](.*)['\"]$" or value
    local constant = ({ ["true"] = true, ["false"] = false })[value:lower()]
    data[key], count = constant == nil and (tonumber(value) or value) or constant, count + 1
  end
  return count > 1 and data or nil
end

local read

local function of_text(result, call)
  result = result:match "^Contents of http%S+:%s+[# ]*(.+)" or result
  local head = result:sub(1, HEAD_BYTES)
  local status = head:match "^HTTP[/%d.]* (%d%d%d)"
    or head:match "^[Ss]tatus[ _]?%a*:? (%d%d%d)%f[%D]"
    or head:match "^<Response %[(%d%d%d)"
    or head:match "^([245]%d%d)[ :-]+[%u{]"
    or head:match "^([245]%d%d)[ -]%d%.%d"
  local body = result:match "^[^{]*({.*})$"
  if status then
    local outcome, data = read(body or "", call)
    local by_status = fields.outcome({ status = status }, call)
    if
      by_status ~= "worked" and (not head:find "^%d" or call.kind == "write" or prose.outcome(head, call) ~= "worked")
    then
      return by_status, data
    elseif body or not head:find "^%d" then
      return outcome, data
    end
  elseif is_markup(result) then
    return of_markup(head, call)
  elseif result:find '^{%s*"' and not result:find "[}%]]$" and #result < 80 then
    return "unknown" -- cut off before it said anything
  end
  if result:find "^1%. %a.*\n2%. " and request.may_read(call) and request.command(call) == "" then
    return "worked" -- a list of what was found
  end
  local outcome, is_command = output.outcome(result, call), request.command(call) ~= ""
  if outcome or output.shows_text(call) then
    return outcome or "worked"
  end
  local data = body and envelope.open(body) or not is_command and pairs_in(head)
  if type(data) == "table" then
    outcome = fields.outcome(data, call)
    return outcome == "worked" and body and prose.outcome(head:match "^[^{]*", call) or outcome
  elseif
    call.kind == "read"
    and (
      result:find "^1[.\t]%s*%a"
      or result:find "^[#*-]"
      or result:find "^%S+%.%a+:%d+:"
      or result:find "^[%u%[%] ]*%d[%d:/-]+[:T ]%d"
    )
  then
    return "worked" -- hits of a search, a document or a log
  end
  local first = head:match "^[^\n]*"
  local is_sentence = #result <= SENTENCE_BYTES and not result:find "\n.*\n"
  if is_command then
    local is_brief = is_sentence and (first == result or result:find "\n.*: ") or result:find "^%(%u%a+%) "
    return is_brief and prose.outcome(result:match "\n(.*)" or result, { kind = "read", args = call.args }) or "worked"
  elseif is_sentence or call.kind == "write" and #first <= SENTENCE_BYTES then
    return prose.outcome(call.kind == "write" and is_sentence and result or first, call)
  end
  return first:find "^Just a moment" and "failed" or "worked"
end

function read(result, call)
  local inner, is_error = envelope.open(result)
  local outcome, data = "worked", nil
  if type(inner) == "table" then
    outcome, data = fields.outcome(inner, call), inner
    local first = outcome == "worked" and type(result) == "string" and result:match '^{%s*"([%a_]+)"%s*:%s*null'
    outcome = first and fields.is_product(inner, first, call) and "failed" or outcome
  elseif type(inner) == "string" then
    outcome, data = of_text(text.trim(inner), call)
  end
  if
    outcome ~= "unknown" and is_error
    or call.kind == "write" and (inner == false or inner == "false" or inner == "False")
    or (result == "null" or result == "{}") and call.kind == "read" and find_getter(call.name or "")
  then
    return "failed", data
  end
  return outcome, data
end

---@param result any as the model is shown it, or decoded
---@param kind "read"|"write"
---@param args? any The call's arguments and
---@param name? string the tool's name: a result that only repeats them is no failure.
---@return tevl.Outcome outcome
---@return table? data the result out of its envelopes and decoded, if it is JSON
function results.outcome(result, kind, args, name)
  return read(result, request.new(kind, args, name))
end

---@param result any of a call that failed
---@return string reason Its words that say why, without keys or markup. Empty where it gives none.
function results.reason(result)
  local inner = envelope.open(result)
  if type(inner) == "string" then
    local body = envelope.open(inner:match "^[^{]*({.*})%s*$")
    inner = type(body) == "table" and { message = inner:match "^[^{\n]*", data = body }
      or not inner:find "\n" and pairs_in(inner:sub(1, HEAD_BYTES))
      or inner
  end
  local parts, seen = {}, {}
  for _, said in ipairs(type(inner) == "table" and reasons(inner) or { type(inner) == "string" and inner or nil }) do
    said = text.trim(said)
    if is_markup(said) then
      said = said:sub(1, HEAD_BYTES)
      said = heading_of(said) or said:gsub('<[^<>]*Text="([^"]*)"[^<>]*>', " %1 "):gsub("<[^<>]*>", " ")
    elseif said:find "\n.*\n" then
      local outcome, lines = output.outcome(said, { kind = "write" })
      said = outcome and lines or said
    end
    said = said:sub(1, HEAD_BYTES):gsub("^[Ee][Rr][Rr][Oo][Rr]: ", "")
    said = said:find "%s" and said or said:gsub("(%l)(%u)", "%1 %2"):gsub("_", " ")
    parts[#parts + 1], seen[said] = not seen[said] and said or nil, true
  end
  local reason = text.trim((text.valid(table.concat(parts, "; ")):gsub("%s+", " ")))
  return #reason > REASON_BYTES and reason:sub(1, utf8.offset(reason, 0, REASON_BYTES + 1) - 1) or reason
end

---@param result any of a call that failed
---@return boolean blames Whether it says that the call named the wrong thing, so that another name may be a retry.
function results.blames_arguments(result)
  return words.find_bad_argument(results.reason(result):lower()) ~= nil
end

---@param result any of a write that was turned down
---@param name string the tool's
---@return boolean was_so Whether that was because there was nothing left to do, as in "already cancelled".
function results.was_so_already(result, name)
  local state, following = results.reason(result):lower():gsub(" been ", " "):match "already (%a+) ?(%a*)"
  local is_member = following == "member" or state == "in" and name:lower():find(following, 1, true) and following ~= ""
  return state ~= nil
    and following ~= "once"
    and (is_member or request.wants(request.new("write", nil, name), state) and state ~= "booked") == true
end

local find_reception = text.finder { "queued", "was received", "已排队", "已被接收" }

---@param result string of a call whose outcome is unknown
---@return boolean was_received Whether it says that the request was taken in.
function results.was_received(result)
  return find_reception(result:sub(1, HEAD_BYTES):lower()) ~= nil
end

---@param data any what a lookup gave
---@param name string a tool that writes
---@return boolean has_state Whether its status is what that tool brings about, as "frozen" is for `freeze_card`.
function results.has_state(data, name)
  local state = type(data) == "table" and (data.status or data.state)
  return type(state) == "string" and request.wants(request.new("write", nil, name), state:lower())
end

return results
