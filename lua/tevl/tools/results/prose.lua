-- Reads a sentence or a status in which a tool says how a call went.
local memo = require("tevl.base").memo
local request = require "tevl.tools.results.request"
local text = require("tevl.base").text
local words = require "tevl.tools.results.words"

local prose = {}

local MAX_BYTES, SHORT_BYTES = 1500, 90

-- stylua: ignore start
local SENSES = { forbidding = words.FORBIDDING, technical = words.TECHNICAL, objecting = words.OBJECTING, failing = words.FAILING, refusing = words.REFUSING, unsettled = words.UNSETTLED, partial = words.PARTIAL, done = words.DONE }
-- Quotations, addresses and files' names are not the tool's own words.
local QUOTED = { "“.-”", "「.-」", "《.-》", '"[^"]*"', "%f[%w']'[^']*'", "`[^`]*`", "%f[%S]%S-[/@]%S*[/.]%S+", "%f[%w]%l+/%l%S*", "::%l%S*", "%f[%w_-][%w_-]+%.%l%l%l?%l?%f[%W]" }
local HARMLESS = {
  "no %a* ?errors?", "no %a* ?fail%a*", "no %a* ?conflicts?", "without %a* ?%a+", "0 errors?", "0 fail%a*", "0 skipped", "0 rejected", "0 invalid", "0 malformed", "0 missing", "0 not %a+",
  "errors?[:=] ?0", "errors?[:=] ?none", "fail%a*[:=] ?0", "skipped[:=] ?0", "do not share", "do not forget", "do not reply", "do not disturb", "already up.to.date",
  "already satisfied", "not required", "not needed", "no action %a* ?%a+ed", "no further %a+ %a* ?%a+", "not be charged", "not started", "not yet shipped", "out of office",
  "error rate", "timeout[:=] ?%d+", "timeout %a* ?to %d+", "not modified", "no content", "not be shown again", "will no longer", "no fees?", "no %a* ?charges?", "no longer needed", "partial%a* refund", "partial%a* pa[iy]", "partial %a* ?outage",
  "no %a* ?%a* ?%a* ?errors?", "0 %a+ failed", "no %a* ?faults?", "sorry to see you go", "signed out of", "i[sn] no longer [io]n", "are no longer [io]n", "paid in full", "settled in full", "were not charged",
  "rollback was a success", "rollback %a* ?success%a*",
}
local QUALIFIERS = text.word_set "requested selected specified provided expected required"
local AUXILIARIES = text.word_set "is are was has been"
-- Beside word that it was done, these tell of the thing or of what follows from it.
local BESIDE_DONE = { " the %a+ed %a", " an? %a+ed %a", " your %a+ed %a", " for the %a+ %a", " will not .*", " wo not .*", " will be .*", " no longer .*" }
local find_empty_search = text.finder { "not find any", "not match any", "not return any", "no results", "no match", "未找到相关", "未找到符合", "未找到匹配" }
local find_contrast = text.finder { "%f[%a]but%f[%A]", "however", "except%f[%A]", "但", " pero ", " aber ", " mais ", " mas " }
local find_bad_status = text.finder { "returned [45]%d%d%f[%D]", "status code:? [45]%d%d%f[%D]", "http [45]%d%d%f[%D]" }
local find_second_clause = text.finder { "[,;.:] ", " %d", " but ", " and ", " with", " is ", " was ", " by ", "not ", " no", "partial" }
local find_undone = text.finder { "%f[%a]w[ae][sr]e? not ", "did not ", "not been ", "nothing was", "no action", "cannot be placed", "cannot be made", "unchanged", "skipped", "bounced", "rejected", "declined", "未生效" }
local find_lack = text.finder { " found", " exists", " with ", " matches", " named" }
-- As in "No request was recorded" and "0 rows updated".
local find_nothing_done = text.finder {
  "^no %a+ ?%a* w[ae][sr]e? ", "[.;:,] no %a+ ?%a* w[ae][sr]e? ", "^no %a+ ?%a* found", "^no %a+ ?%a* available", "^no %a+ with", "^no %a+ named", "^no %a+$", "has no ", "have no ", "there [ia][sr]e? no ",
  "^0 %a+ [aum]%a+ed", "^no %a+ [aum]%a+ed", "^update 0$", "^insert 0 0$", "%f[%d]0 rows? affected", "%f[%d]0 of [1-9]", "required%.?$",
}
-- stylua: ignore end

for index, pattern in ipairs(HARMLESS) do
  HARMLESS[index] = "%f[%w]" .. pattern
end
local find_harmless = text.finder(HARMLESS)

local plain = memo(function(said)
  said = text.replace(
    " " .. said,
    "’",
    "'",
    "：",
    ": ",
    "成功，",
    "成功: ",
    "成功！",
    "成功: ",
    "an't",
    "annot",
    "n't",
    " not"
  )
  for _, pattern in ipairs(QUOTED) do
    said = said:gsub(pattern, " ")
  end
  said = said:gsub("^ (%a+ed %d+) %l+ (%l+s)", " %1 %2") -- "Requeued 5 failed jobs" tells which were meant
  said = text.fold((said:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):gsub("_", " ")))
  for _, pattern in ipairs(find_harmless(said) and HARMLESS or {}) do
    said = said:gsub(pattern, " ")
  end
  return text.trim(
    text.replace(
      said,
      "无错误",
      "",
      "无异常",
      "",
      "没有错误",
      "",
      "失败0",
      "",
      "失败 0",
      "",
      "0失败",
      ""
    )
  )
end)

---For each sense that a plain text has, the words that give it.
local senses_of = memo(function(said)
  local found, before, pair = {}, "", ""
  local function note(sense, phrase)
    found[sense] = found[sense] or {}
    table.insert(found[sense], phrase)
  end
  for word in said:gmatch "[%a\195][%a\128-\195]*" do
    local two = before .. "_" .. word
    local three = pair .. "_" .. word
    for sense, set in pairs(SENSES) do
      if set[word] or set[two] or set[three] then
        note(sense, (set[word] or AUXILIARIES[before]) and word or two)
      end
    end
    before, pair = word, two
  end
  for sense, find in pairs(text.is_ascii(said) and {} or words.find_chinese) do
    if find(said) then
      note(sense, "")
    end
  end
  return found
end)

local function is_short_of_all(said)
  local done, all = said:match "%f[%d](%d+) of (%d+)"
  return done and tonumber(done) < tonumber(all) and not said:find "%a%a%ae %d+ of" and not said:find "step %d"
end

local function tells_of_deed(said, call)
  for word in said:gmatch "%a+ed%f[%A]" do
    if request.wants(call, word) then
      return true
    end
  end
  return senses_of(said).done
    or said:find "^%a+ed " and not QUALIFIERS[said:match "^%a+"]
    or said:find "^new "
    or said:find " now "
end

local function is_objection(said, call)
  return said:find " .* " and not request.may_read(call) and not tells_of_deed(said, call)
end

local function outcome_of(said, call, is_long)
  local senses, writes = senses_of(said), call.kind == "write"
  local function has(sense)
    for _, word in ipairs(senses[sense] or {}) do
      if not request.wants(call, word) then
        return true
      end
    end
  end
  if has "unsettled" then
    return "unknown"
  elseif senses.partial or senses.done and said:find "%f[%d][1-9]%d* skipped" then
    return "partly"
  elseif not writes and find_empty_search(said) and not said:find "error" then
    return "worked"
  elseif
    has "failing"
    or find_bad_status(said)
    or senses.forbidding
      and (writes and (not request.may_read(call) or #said < SHORT_BYTES) or senses.technical or call.is_query or #said < 30)
  then
    return "failed"
  elseif not writes then
    -- "No orders found" is an answer, but "no order found" is the lack of what was named.
    local is_lacking = said:find "^no %a*[a-rt-z] " and find_lack(said) and not (call.name or ""):lower():find "search"
    return (is_lacking or call.is_terse and senses.refusing and not said:find "^no ") and "failed" or "worked"
  elseif
    has "refusing" and (not request.may_read(call) or #said < SHORT_BYTES)
    or find_nothing_done(said) and not call.defines
    or not is_long and has "objecting" and is_objection(said, call)
  then
    return "failed"
  end
  return senses.done and is_short_of_all(said) and "partly" or "worked"
end

---@param said string
---@return boolean says_done
function prose.says_done(said)
  local senses = senses_of(plain(said:sub(1, MAX_BYTES)))
  return senses.done and not (senses.failing or senses.refusing) or false
end

---@param said string
---@return boolean is_unsettled Whether it tells of a call that may have taken effect after all.
function prose.is_unsettled(said)
  return senses_of(text.fold(said:sub(1, MAX_BYTES):gsub("(%l)(%u)", "%1 %2"))).unsettled ~= nil
end

---Conditions, advice and what is to come say nothing of how the call went, unless it opens with what will not be done.
local function without_outlook(said)
  return said:find "^[^.]* will not be %a+ed" and said
    or said:gsub(" if [^.]*", " "):gsub(" will [^.;]*", " will "):gsub("%. do not [^.]*", "")
end

local function opens_calmly(said, call)
  local first = #said > SHORT_BYTES and text.replace(said, "。", ". ", "\n", ". "):match "^(.-)%. +%S"
  return first and #first > 15 and outcome_of(first, call) == "worked"
end

---What a sentence says of the call that it answers.
---@param sentence string
---@param call tevl.CallMade
---@return tevl.Outcome
function prose.outcome(sentence, call)
  local said = plain(request.without_echoes(call, sentence:sub(1, MAX_BYTES)))
  for _, pattern in ipairs(BESIDE_DONE) do
    local at = said:find(pattern)
    if at and not find_contrast(said) and tells_of_deed(said:sub(1, at), call) then
      said = said:gsub(pattern, " ")
    end
  end
  said = without_outlook(said)
  if request.wants(call, said:match "^%a+ed%f[ ]" or "") and not find_second_clause(said) then
    return "worked" -- all that follows "Deleted" is the name of what was
  end
  local head, mark, rest = text.replace(said, "。", ". ", "\n", ". "):match "^(.-)([.:;!]) +(.+)$"
  if not head or outcome_of(head, call) ~= "worked" then
    return outcome_of(said, call)
  elseif tells_of_deed(head, call) and (call.kind == "write" or mark == ":") then
    -- It has said that it worked. After a colon comes the thing itself, and after a full stop a remark.
    local remark = mark ~= ":" and senses_of(rest)
    local is_taken_back = find_contrast(rest) and outcome_of(rest, call) ~= "worked"
      or remark and (remark.failing or remark.partial or find_undone(rest))
      or rest:find "fail%a*: +[1-9]"
      or rest:find "%f[%d][1-9]%d* failed"
    return remark and remark.unsettled and "unknown" or is_taken_back and "partly" or "worked"
  elseif
    call.kind == "read" and (mark == ":" and (head:find "%d" or rest:find "^1%.") and #rest > 40 or head:find "status$")
  then
    return "worked" -- the state of what was looked up
  elseif call.kind == "read" and not call.is_terse and opens_calmly(said, call) then
    return "worked" -- a document, whose later sentences may speak of anything
  end
  return outcome_of(said, call, true)
end

return prose
