-- What a call asked for. A result that only repeats it says nothing of how the call went.
local json = require("tevl.base").json
local names = require "tevl.tools.names"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@class tevl.CallMade
---@field kind "read"|"write"
---@field args? any
---@field name? string the tool's
---@field is_query? boolean whether it sends a statement to a database
---@field defines? boolean whether that statement changes no rows when it works
---@field is_terse? boolean whether the text stands where a read's data should, and so describes no thing
---@field texts? string[] the strings among the arguments, once they are needed

local request = {}

local MAX_DEPTH, MAX_TEXTS = 4, 50

local OPPOSITES = { open = "close", closed = "open", unlocked = "lock", disarmed = "arm" }
local SQL_VERBS = text.word_set "select insert update delete alter create drop grant truncate"
local SWITCHING = text.word_set "set toggle stop disable"
-- The states that a verb brings about, other than its own regular participle.
local STATES = {
  freeze = text.word_set "frozen blocked locked",
  hold = text.word_set "held",
  deny = text.word_set "denied",
  cancel = text.word_set "aborted",
  block = text.word_set "rejected frozen locked",
}
-- stylua: ignore
local find_question = text.finder { "grep [^|;&]*$", "^rg [^|;&]*$", "^diff ", "^git diff", "^cmp ", "^test ", "^which " }

local function gather(value, texts, depth)
  if type(value) == "string" and #value > 3 then
    texts[#texts + 1] = value
    for _, quoted in value:sub(1, 500):gmatch " (['\"])(.-)%1" do
      texts[#texts + 1] = quoted -- as a commit's message is, in a command
    end
  elseif type(value) == "table" and depth < MAX_DEPTH then
    for _, inner in pairs(value) do
      gather(inner, texts, depth + 1)
    end
  end
  return texts
end

local function texts_of(call)
  if not call.texts then
    call.texts = gather(call.args, {}, 0)
    table.sort(call.texts, function(a, b)
      return #a > #b or #a == #b and a < b
    end)
  end
  return call.texts
end

---@param call tevl.CallMade
---@param said string
---@return string said Without the phrases that the call sent. One word alone may be there by chance, and stays.
function request.without_echoes(call, said)
  for index, sent in ipairs(texts_of(call)) do
    if index <= MAX_TEXTS and sent:find "[ \128-\255]" then
      said = text.replace(said, sent, "_")
    end
  end
  return said
end

---@param call tevl.CallMade
---@param word string in lower case
---@return boolean wanted Whether a write asked for this state: "blocked", of `block_user` or of `{action: "block"}`.
function request.wants(call, word)
  if call.kind ~= "write" then
    return false
  end
  local function is_in(name)
    for _, asked in ipairs(#name < 60 and not name:find " " and names.words(name) or {}) do
      local stem = asked:gsub("[ey]$", "")
      if
        asked == word
        or asked == word .. "s"
        or #asked > 2 and word:find("^" .. stem .. ".?ed$")
        or STATES[asked] and STATES[asked][word]
      then
        return true
      end
    end
  end
  for _, sent in ipairs(texts_of(call)) do
    if word ~= "error" and is_in(sent) then
      return true
    end
  end
  return not word:find "^error" and not word:find "^fail" and is_in(call.name or "") or false
end

---@param call tevl.CallMade
---@param name string?
---@return boolean
function request.names(call, name)
  return tables.contains(texts_of(call), name)
end

---@param call tevl.CallMade
---@param key string a field's name
---@return boolean is_its_product Whether it is named after the tool's own act, as "redemption" is after `redeem_points`.
function request.makes(call, key)
  local verb = names.words(call.name or "")[1] or ""
  local is_named = #verb > 3 and key:lower():sub(1, 4) == verb:sub(1, 4)
  return call.kind == "write" and is_named and ((names.words(key)[2] or "id") == "id" or key:find "ed$" ~= nil)
end

---@param call tevl.CallMade
---@param key string a field's name
---@return boolean may_switch_off Whether false may be the very state that it asked for, as after `stop_charging`.
function request.may_switch_off(call, key)
  return not key:find "e[dn]$"
    and (
      not key:find "ing$"
      or tables.find(names.words(call.name or ""), function(word)
        return SWITCHING[word]
      end) ~= nil
    )
end

---@param call tevl.CallMade
---@param state string in lower case
---@return boolean is_opposite Whether it is the state that a write was to end, as "open" is for `close_gate`.
function request.opposes(call, state)
  return call.kind == "write"
    and OPPOSITES[state] ~= nil
    and tables.contains(names.words(call.name or ""), OPPOSITES[state])
end

---@param call tevl.CallMade
---@return string command The shell command that it ran, or nothing.
function request.command(call)
  local args = type(call.args) == "table" and call.args or {}
  local command = args.command or args.cmd or args.script
  return type(command) == "string" and command
    or type(command) == "table" and json.as_text(command):gsub('[%[%]",]+', " "):sub(2)
    or ""
end

---@param call tevl.CallMade
---@return boolean is_question Whether it ran a command that exits with 1 to answer "no".
function request.is_question(call)
  return find_question(request.command(call)) ~= nil
end

---@param call tevl.CallMade
---@return boolean may_read Whether it is a read, or only taken for a write because its name has no verb.
function request.may_read(call)
  return call.kind == "read" or call.name ~= nil and not call.is_query and not names.says_write(call.name)
end

local function verb_of(args)
  local query = type(args) == "table" and (args.sql or args.query or args.statement)
  return type(query) == "string" and query:sub(1, 20):lower():match "^%s*(%a+)%s"
end

---@param args any
---@return "read"|"write"|nil kind That of the statement for a database which they hold. A `query` may be a search's words.
function request.kind_of_statement(args)
  local verb = verb_of(args)
  return verb == "select" and "read" or SQL_VERBS[verb] and not args.query and "write" or nil
end

---@param kind "read"|"write"
---@param args any
---@param name string?
---@return tevl.CallMade
function request.new(kind, args, name)
  local verb = verb_of(args)
  return {
    kind = verb == "select" and "read" or kind,
    args = args,
    name = name,
    is_query = SQL_VERBS[verb],
    defines = verb == "alter" or verb == "create" or verb == "drop" or verb == "grant",
  }
end

return request
