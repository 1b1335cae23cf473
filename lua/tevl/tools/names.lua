-- What the name of a tool or of a field tells.
local memo = require("tevl.base").memo
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local names = {}

local READING = text.word_set [[
  get list search find lookup look query read fetch retrieve check show view describe count calculate browse track
  inspect scan grep glob cat ls tail think geocode compare validate verify estimate preview download is has can
  translate summarize analyze explain extract screenshot ping diff peek scrape crawl define recommend suggest
  ask identify detect classify parse transcribe locate poll diagnose compute predict explore discover whoami trace
  buscar consultar obtener listar
]]
local WRITING = text.word_set [[
  add create set update delete remove cancel send book make put post write edit change close open mark pay refund reset
  clear approve reject submit save upload move rename transfer run execute start stop enable disable assign apply
  adjust modify place purge publish archive record share sync import insert replace toggle restore flag accept
  schedule play pause skip like refresh drop print export deposit withdraw void patch increase lower notify subscribe
  unsubscribe join topup upsert append copy complete restart revoke
]]
-- These are things as well as verbs. The next word tells which: `list_add_item` writes, and `refund_status` reads.
local READING_NOUNS = text.word_set "list view query search"
local ACTS_ON_THEM = text.word_set "add append create delete remove replace subscribe complete"
local PARTICLES = text.word_set "in out off"
local WRITING_NOUNS = text.word_set "refund transfer book run deposit export schedule"
local ASKS_OF_THEM = text.word_set "status history details info get search lookup report"
-- With no verb, a name that ends in one of these asks for it.
local ASKED_FOR = text.word_set [[
  quote cost status history balance weather forecast price info details log logs route rate rates report stats summary
  eligibility map directions availability inventory news schema health profile tree exists calculator wikipedia
  terms guide recipe faq results snippets ocr rg ripgrep websearch
]]
-- Verbs that only tell a write when they come first, and nothing else makes the tool a read.
local OTHER_VERBS = text.word_set [[
  order request reserve merge renew block issue charge extend lock unlock deploy upgrade buy split return claim resolve fill
  install redeem release hold reschedule purchase register freeze activate dispatch commit waive checkin checkout invite reopen
  switch grant sign swap click confirm revert forward amend suspend resume mute escalate attach rollback enroll exchange reverse
  scale promote rotate reboot rent connect reinstate arm refill turn provision
]]
local SHELLS = text.word_set "bash zsh powershell"
local RUNNING = text.word_set "run exec execute"
local RUNNABLE = text.word_set "shell sh terminal command cmd code script python"
local QUANTITIES = text.word_set "amount price total sum cost quantity qty cents"
local JOINING = text.word_set "and or then"

---The words of a name in snake, camel or dotted form, in lower case.
---@type fun(name: string): string[]
names.words = memo(function(name)
  local words = {}
  for word in
    name
      :gsub("(%l)(%u)", "%1 %2")
      :gsub("(%u)(%u%l)", "%1 %2")
      :lower()
      :gsub("top[ _]up", "topup")
      :gmatch "[%w\128-\255]+"
  do
    words[#words + 1] = word
  end
  return words
end)

---A guess, for a tool that does not say. Its first verb decides, and whatever is not plainly a read is taken for a write.
---@type fun(name: string): "read"|"write"
names.kind = memo(function(name)
  local words, reads = names.words(name:match "^mcp__.-__(.+)" or name), false
  for index, word in ipairs(words) do
    local following = words[index + 1]
    if not reads and WRITING_NOUNS[word] and ASKS_OF_THEM[following] then
      return "read"
    elseif WRITING[word] and (not reads or JOINING[words[index - 1]]) then
      return "write"
    elseif
      not reads and (READING_NOUNS[word] and ACTS_ON_THEM[following] or word == "check" and PARTICLES[following])
    then
      return "write"
    end
    reads = reads or READING[word] == true or word:find "^查询" ~= nil or word:find "^获取" ~= nil
  end
  return (reads or ASKED_FOR[words[#words]]) and "read" or "write"
end)

---Whether a tool is taken for a write because its name says so, and not for want of any verb.
---@type fun(name: string): boolean
names.says_write = memo(function(name)
  local words = names.words(name)
  return OTHER_VERBS[words[1]] or tables.find(words, function(word)
    return WRITING[word]
  end) ~= nil
end)

local ends_in_id = memo(function(name)
  return name == "id" or name:find "_id$" ~= nil or name:find "%lId$" ~= nil
end)

---@param name any
---@return boolean is_id Whether a field of this name holds an id.
function names.is_id(name)
  return type(name) == "string" and ends_in_id(name)
end

---@param name string A field's, or a path to one.
---@return boolean is_quantity Whether it says how much.
function names.is_quantity(name)
  for _, word in ipairs(names.words(name)) do
    if QUANTITIES[word] then
      return true
    end
  end
  return false
end

---@param name string A tool's.
---@return boolean is_shell Whether it runs any command, and so can stand in for other tools.
function names.is_shell(name)
  local words = names.words(name)
  for index, word in ipairs(words) do
    local is_run = #words == 1
      or RUNNING[words[index - 1]]
      or RUNNING[words[index + 1]]
      or words[index + 1] == "command"
    if SHELLS[word] or RUNNABLE[word] and is_run or RUNNING[word] and #words == 1 then
      return true
    end
  end
  return false
end

return names
