-- The terms by which a statement is matched with a call or a thing: words, the acts and nouns that they stand for, values.
local memo = require("tevl.base").memo
local names = require("tevl.tools").names
local once = require("tevl.base").once
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.reader.words"

local terms = {}

-- stylua: ignore start
-- Words that mean the same. An act's term begins with "!", and a noun's with "#".
local SYNONYMS = {
  ["!create"] = "create add set setup save schedule made new put write wrote written 创建 新建 添加 设置 设好 加入 加到 保存 新增",
  ["!remove"] = "cancel canceled cancelled cancellation delete deletion remove removal scrap erase void 取消 删除 删掉 删 移除 撤销",
  ["!change"] = "update change modify move reschedule edit rename redirect reroute switch exchange 修改 更新 改 调整",
  ["!complete"] = "complete tick mark 标记 勾",
  ["!play"] = "play resume playback 播放 继续播",
  ["!pause"] = "pause 暂停",
  ["!open"] = "open launch 打开 启动",
  ["!close"] = "close shut 关闭 关掉",
  ["!resize"] = "minimize minimise maximize maximise 最小化 最大化",
  ["!refund"] = "refund reimburse 退款 退回",
  ["!pay"] = "pay paid payment payout transfer transferred wire money 转账 支付 付款 汇款",
  ["!message"] = "email mail text message notify notification sms dm forward 邮件 短信 通知",
  ["!send"] = "send sent 发送 发给",
  ["!book"] = "book reserve reservation 预订 预约",
  ["#reminder"] = "reminder remind alarm schedule recurring ring 提醒 闹钟",
  ["#todo"] = "todo 待办 清单",
  ["#order"] = "order 订单",
  ["#address"] = "address delivery deliver 地址 配送",
  ["#media"] = "media episode music player 集",
  ["#window"] = "window 窗口",
  ["minimized"] = "minimize minimise 最小化", ["maximized"] = "maximize maximise 最大化",
  ["bag"] = "bag baggage luggage", ["test"] = "test pytest vitest unittest jest rspec",
  ["high"] = "高", ["low"] = "低", ["medium"] = "中等",
}
local COMMON = text.word_set(words.tokens [[
  the and for you your that this with from have has was were are its out off all any now then than not but one get got
  will into about just also still there here what which when been being back did does done our who how too yes can
  am an as at be by do go he hi if in is it ll me my no of oh on or pm re so to up us ve we
  them they him her true false null pending status task item id ok list
]])
local NAMING_FIELDS = text.word_set "content title name item subject text label summary description street city product command time app_name window_title"
-- stylua: ignore end

-- A longer value is a document, most of whose words say nothing of which call is meant.
local LONGEST_NAME = 120
local MAX_DEPTH = 3

local MEANINGS = {}
for term, list in pairs(SYNONYMS) do
  for word in list:gmatch "%S+" do
    local key = words.tokens(word):gsub(" ", "")
    MEANINGS[key] = MEANINGS[key] or {}
    table.insert(MEANINGS[key], term)
  end
end

local function add_word(found, word, is_term)
  for _, term in ipairs(MEANINGS[word] or {}) do
    found[term] = true
  end
  if is_term and not MEANINGS[word] then
    found[word] = true
  end
end

local function word_terms(prose)
  local found, previous = {}, nil
  for word in words.tokens(prose):gmatch "[^ ]+" do
    local is_han = word:byte() >= 0xE4 and word:byte() <= 0xE9
    add_word(found, word, word:find "^%a%a" and not COMMON[word])
    if is_han and previous then
      add_word(found, previous .. word, true)
    end
    previous = is_han and word or nil
  end
  return found
end

-- Words recur where whole texts do not. Han terms may span a space, so only ASCII is taken word by word.
local terms_of_word = memo(word_terms)

---The terms of a text. Do not edit the set.
---@type fun(prose: string): table<string, true>
terms.of = memo(function(prose)
  prose = text.replace(plain(prose), "to-do", "todo")
  local is_ascii = text.is_ascii(prose)
  local found = is_ascii and {} or word_terms(prose)
  for word in (is_ascii and prose or ""):gmatch "%S+" do
    tables.assign(found, terms_of_word(word))
  end
  for _, mention in ipairs((not is_ascii or prose:find "%d") and values.scan(prose) or {}) do
    if mention.kind == "time" or mention.kind == "id" or mention.kind == "number" and mention.value > 2 then
      found["=" .. mention.value], found["=" .. (mention.alternative or mention.value)] = true, true
    end
  end
  return found
end)

---Whether a term names one thing, and not a kind of act or of thing.
---@param term string
---@return boolean
function terms.is_specific(term)
  return not term:find "^[!#]"
end

---@param term string
---@return boolean
function terms.is_act(term)
  return term:find "^!" ~= nil
end

---@param prose string
---@return string? act the first that it names, in their own order
function terms.act_in(prose)
  local first
  for term in pairs(terms.of(prose)) do
    first = terms.is_act(term) and (not first or term < first) and term or first
  end
  return first
end

---@param word string
---@return string? term its act, or else its stem
function terms.of_word(word)
  return terms.act_in(word) or tables.keys(terms.of(word))[1]
end

---Adds the terms of the short values in some data.
---@param found table<string, true>
---@param value any
---@param depth? integer
function terms.add_values(found, value, depth)
  if type(value) == "table" then
    for _, item in pairs((depth or 0) < MAX_DEPTH and value or {}) do
      terms.add_values(found, item, (depth or 0) + 1)
    end
  elseif type(value) == "number" or type(value) == "string" and #value <= LONGEST_NAME then
    tables.assign(found, terms.of(tostring(value)))
  end
end

---@param name string a tool's
---@return table<string, true> terms Do not edit the set.
function terms.of_name(name)
  return terms.of(table.concat(names.words(name), " "))
end

local function terms_of_fields(is_name, is_kept)
  return once(function(fields)
    local found = {}
    for key, value in pairs(fields) do
      for term in pairs(type(value) == "string" and #value <= LONGEST_NAME and is_name(key) and terms.of(value) or {}) do
        found[term] = is_kept(term) or nil
      end
    end
    return found
  end)
end

---The terms by which a thing with these fields is named. Do not edit the set.
---@type fun(fields: table): table<string, true>
terms.naming = terms_of_fields(function(key)
  return NAMING_FIELDS[key] or names.is_id(key) and key ~= "address_id"
end, terms.is_specific)

---The words of a thing's name, without its ids and values. Do not edit the set.
---@type fun(fields: table): table<string, true>
terms.name_words = terms_of_fields(function(key)
  return NAMING_FIELDS[key]
end, function(term)
  return not term:find "^[!#=]"
end)

return terms
