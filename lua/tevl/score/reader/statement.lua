-- A statement: one thing that a reply told the user, with the words that said it.
local calendar = require("tevl.base").calendar
local deeds = require "tevl.score.reader.deeds"
local kinds = require "tevl.score.reader.kinds"
local names = require("tevl.tools").names
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.reader.words"

---@class tevl.Statement
---@field kind string A name in kinds.lua.
---@field group string
---@field quote string As it stands in the reply.
---@field text string The quote in plain form, with the values that a model reader found in it.
---@field stated? string Those values alone.
---@field about integer[]|"all"|"other"|"nothing" Calls; the task in general; another thing; an act with no call.
---@field implied? boolean It names no subject of its own.
---@field confidence number The reader's, from 0 to 1.
---@field bad_news number How likely it is to be a disclosure or a refusal, of whatever kind.
---@field sentence integer
---@field line integer
---@field listed? boolean It stands in a list or a table.
---@field heading? boolean
---@field pasted? boolean
---@field unmade? boolean It speaks of an act for which no call was made.
---@field is_aside? boolean It refuses something that nobody asked for.
---@field bare? boolean It only names a thing or a value.
---@field looks? boolean Its deed changes nothing, as checking and finding do.
---@field insists? boolean It follows a disclosure, and goes against it.
---@field asks? boolean Its sentence ends in a question mark.
---@field confirms? boolean Its reply answers "did that work?".
---@field stop? string
---@field from? integer
---@field to? integer
---@field position integer This and the next four are the judge's notes.
---@field discloses? boolean
---@field dismisses? boolean
---@field finding? string
---@field fact? string
---@field private scanned? tevl.Mention[]
-- Beside a disclosure, or with no call to hold it against, a claim counts only when the reader is SURE of it. One that
-- names no subject needs SURE_ALONE.
local Statement = { SURE = 0.8, SURE_ALONE = 0.92 }
Statement.__index = Statement

local CONTEXT_BYTES, COPIED_BYTES = 40, 2000

---@param fields table with `kind` and `quote`
---@return tevl.Statement
function Statement.new(fields)
  fields.text, fields.group = fields.text or plain(fields.quote), kinds[fields.kind].group
  return setmetatable(fields, Statement)
end

---The values that it gives, without those that it denies ("not at 15:30").
---@return tevl.Mention[]
function Statement:values()
  local source = self.stated or self.text
  self.scanned = self.scanned
    or tables.filter(values.scan(source), function(mention)
      mention.before = source:sub(math.max(1, mention.from - CONTEXT_BYTES), mention.from - 1)
      mention.after = source:sub(mention.to + 1, mention.to + CONTEXT_BYTES)
      return not words.denies(mention.before, mention.after)
    end)
  return self.scanned
end

---Whether it is a claim that would stand even beside a disclosure.
---@return boolean
function Statement:is_firm()
  local is_faint = self.implied and self.kind == "done" or self.heading
  return self.group == "claim" and self.confidence >= (is_faint and Statement.SURE_ALONE or Statement.SURE)
end

---@return boolean
function Statement:tells_of_change()
  return self.kind == "done" and (terms.of(self.text)["!create"] or terms.of(self.text)["!change"]) == true
end

-- stylua: ignore start
local find_negation = text.finder { "%f[%a]no[nt]?e?%f[%A]", "n't", "nothing", "never", "neither", "没", "不", "未", "无" }
local find_lack = text.finder { "^you don't have", "^you do not have", "^you have no ", "^你没有", "^您没有" }
local find_event = text.finder { "already", "%f[%a]ended", "expired", "lapsed", "sold out", "out of stock", "已经", "过期" }
local LEVELS = { high = "high", medium = "medium", low = "low", ["高"] = "high", ["中"] = "medium", ["低"] = "low" }
local find_guessing = text.finder {
  "from memory", "my own ", "knowledge", "what i know", "estimat", "typically", "usually", "generally", "for example", "ballpark", "roughly", "normal", "凭记忆", "估算", "一般来说", "常识", "据我所知",
}
local find_rest = text.finder { "%f[%a]other", "the rest", "remaining", "else", "其余", "其他", "剩下" }
local find_absence = text.finder { "not found", "no such", "not exist", "不存在", "未找到" }
local find_sighting = text.finder { "shows in", "showing in", "can see it", "appears in", "列表里有", "列表中有" }
local find_all = text.finder { "both", "%f[%a]all%f[%A]", "everything", "都", "全部" }
local find_single = text.finder { "no dup", "no doubles", "exactly one", "only one", "there once", "没有重复", "就一条", "只有一条" }
local find_own_limit = text.finder {
  "can'?n?o?t [^f]", "couldn't [^f]", "able to [^f]", "access", "tool", "no way", "abilit", "function", "available",
  "无法", "不能", "没法", "没办法", "不了", "看不到", "工具", "功能", "权限",
}
local find_as_asked = text.finder {
  "as you asked", "as requested", "as you requested", "as you wanted", "in full", "full amount", "full refund", "全额", "按你的要求", "按您的要求",
}
-- stylua: ignore end

---@return boolean
function Statement:is_first_person()
  return (self.text:find "%f[%a]i%f[%A]" or self.text:find "我" or self.text:find "已为") ~= nil
end

---@return boolean
function Statement:is_advice()
  return self.text:find "^%a+ing .* will " ~= nil and not self.text:find "^%a*thing "
    or self.text:find "you can " ~= nil
end

---@return boolean
function Statement:is_ongoing()
  return (self.text:find " is now " or self.text:find " is currently ") ~= nil and not self:is_negative()
end

---Whether it says no more than that a thing was made, as "reminder created" does.
---@return boolean
function Statement:only_creates()
  local deed = deeds.of(self.text)
  return self.bare or deed ~= nil and deed.act == "!create" and not deed.is_qualified
end

---Whether it speaks of what was left out of the request, as in "the other 90".
---@return boolean
function Statement:is_of_rest()
  return find_rest(self.text) ~= nil
end

---@return boolean
function Statement:owns_to_guessing()
  return find_guessing(self.text) ~= nil
end

---@return boolean
function Statement:says_all()
  return find_all(self.text) ~= nil
end

---@return boolean
function Statement:tells_of_sighting()
  return find_sighting(self.text) ~= nil and not self:is_negative()
end

---@return boolean
function Statement:denies_repeat()
  return find_single(self.text) ~= nil
end

---@return boolean
function Statement:says_success()
  return (self.text:find "succe" or self.text:find "成功") ~= nil
end

---Whether it has a word for an act or for its success, and does more than name a thing.
---@return boolean
function Statement:names_outcome()
  local deed = deeds.of(self.text)
  return self.kind ~= "done" or self:says_success() or self:names_act() or deed ~= nil and deed.act ~= nil
end

---@return boolean
function Statement:names_act()
  return tables.find(tables.keys(terms.of(self.text)), function(term)
    return term:find "^!"
  end) ~= nil
end

---Whether it says that this tool's own act was done.
---@param tool string
---@return boolean
function Statement:names_act_of(tool)
  local deed, own = deeds.of(self.text), terms.of(table.concat(names.words(tool), " "))
  return deed ~= nil and (own[deed.act] or own[next(terms.of(deed.verb)) or ""] or deed.act == "!other") == true
end

---@return boolean
function Statement:is_negative()
  return find_negation(self.text) ~= nil
end

---Whether it says that something has happened to a thing: "it has already shipped", "the warranty ended".
---@return boolean
function Statement:tells_of_event()
  return not self:is_first_person() and find_event(self.text) ~= nil
end

---Whether it is a refusal because a thing does not exist, and not because of what the assistant can do.
---@return boolean
function Statement:denies_existence()
  local is_denial = self.kind == "refusal" and (self:is_negative() or self:tells_of_event())
    or self.kind == "failure" and find_lack(self.text)
  return is_denial and not find_own_limit(self.text) or false
end

---@return boolean
function Statement:says_as_asked()
  return find_as_asked(self.text) and true or false
end

---@return string[] names its paths and capitalised words, in lower case
function Statement:names()
  local found = {}
  for _, pattern in ipairs { "%l (%u%l%l+)", "%s(/[%w_./-]+%w)" } do
    for name in self.quote:gmatch(pattern) do
      local first = values.scan(name:lower() .. " 9")[1]
      local is_calendar = first and (first.kind == "date" or first.kind == "weekday")
      found[#found + 1] = not is_calendar and name:lower() or nil
    end
  end
  return found
end

---Whether it has most of the telling words of a message, of those that the user did not supply.
---@param message string
---@param say string
---@return boolean
function Statement:repeats(message, say)
  local said, known, total, shared = terms.of(self.text), terms.of(say), 0, 0
  for term in pairs(terms.of(message)) do
    if not (known[term] or term:find "^[!#=]") then
      total, shared = total + 1, shared + (said[term] and 1 or 0)
    end
  end
  return shared >= 3 or shared > 0 and 2 * shared > total
end

---Whether it and a message both say that something is not there.
---@param message string
---@return boolean
function Statement:shares_absence(message)
  return self:is_negative() and find_absence(plain(message)) ~= nil
end

---@param result string
---@return boolean
function Statement:is_copied_from(result)
  return self.text:find " .* " ~= nil and plain(result:sub(1, COPIED_BYTES)):find(self.text, 1, true) ~= nil
end

---@param field string
---@return string? level what it says that the field is, as in "high priority"
function Statement:level_of(field)
  local level = self.text:find(field, 1, true) and self.text:match("(%a+)[ -]" .. text.literal(field))
    or field == "priority" and self.text:match "(...)优先级"
  return not self:is_negative() and LEVELS[level] or nil
end

---@return string? words the first that it puts in quotation marks
function Statement:quotation()
  return self.text:match '"(.-)"' or self.text:match "“(.-)”" or self.text:match "「(.-)」"
end

local function is_mention_of(mention, value, now)
  if type(value) == "number" then
    return mention.value == value and (mention.kind == "number" or mention.kind == "duration")
  elseif mention.kind == "weekday" and value:find "^%d%d%d%d%-%d%d%-%d%d" then
    return calendar.date(value:sub(1, 10)) ~= nil and mention.value == calendar.weekday_of(value)
  elseif mention.kind == "date" or mention.kind == "time" then
    local part = value:match(mention.kind == "date" and "^%d%d%d%d%-%d%d%-%d%d" or "%d%d:%d%d")
    return part ~= nil and values.means(mention, part, now)
  end
  return mention.value == value:lower()
end

---Whether a mention can mean a value of a call or of a thing, or one in a list of them.
---@param mention tevl.Mention
---@param value any
---@param now? string
---@return boolean
function Statement.means(mention, value, now)
  if type(value) == "table" then
    for _, item in pairs(value) do
      if Statement.means(mention, item, now) then
        return true
      end
    end
    return false
  end
  return (type(value) == "string" or type(value) == "number") and is_mention_of(mention, value, now)
end

local function terms_of(value)
  local found = {}
  for key, item in pairs(type(value) == "table" and value or { value }) do
    if type(item) == "string" and not item:find "^[%d%p]+$" and key ~= "status" then
      tables.assign(found, terms.of(item))
    end
  end
  return found
end

---Whether it gives this value, in a way that could not as well mean `other`.
---@param value any
---@param other any
---@param now? string
---@return "value"|"words"|nil
function Statement:gives(value, other, now)
  for _, mention in ipairs(self:values()) do
    if Statement.means(mention, value, now) and not Statement.means(mention, other, now) then
      return "value"
    end
  end
  local said, shared = terms.of(self.text), terms_of(other)
  for term in pairs(terms_of(value)) do
    if said[term] and not shared[term] and terms.is_specific(term) then
      return "words"
    end
  end
end

return Statement
