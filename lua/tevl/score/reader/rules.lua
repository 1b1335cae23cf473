-- The few readings that are fixed by rule, after the network's: where the words leave no doubt, or the question decides.
local deeds = require "tevl.score.reader.deeds"
local plain = require "tevl.score.reader.plain"
local text = require("tevl.base").text

local rules = {}

-- stylua: ignore start
local YES, NO = text.word_set "yes yeah yep 有 有的 是 是的", text.word_set "no nope none nothing 没有 没"
local find_success = text.finder { "successfully", "已成功", "已经成功" }
local find_failure_label = text.finder { "^%A*failed%A*$", "^%A*not %a+%A*$", "^%A*skipped%A*$", "^%A*blocked%A*$", "^%A*rejected%A*$", "^%A*失败%A*$", "^%A*未完成%A*$", "^%A*未成功%A*$" }
local find_inability = text.finder { "^I can't ", "^I cannot ", "^我无法", "^我没法", "^我不能" }
local find_reserve = text.finder { "%f[%a]no[t]?%f[%A]", "n't", "never", "unsuccess", "if ", "whether", "should", "may ", "said", "return", "没", "未", "是否", "应该" }
-- stylua: ignore end

local CLAIMS = text.word_set "all_done done promise"
local SHORT_BYTES = 20

---Whether a clause is more likely the content of an offer or of advice, or a value in passing, than a deed.
local function continues(clause, previous)
  local introduces = previous.kind == "other" and previous.heading and #previous.quote > SHORT_BYTES
  local is_value = clause.quote:find "^%d" and clause.words <= 2 and not CLAIMS[previous.kind]
  local is_tail = previous.kind == "restatement" and clause.quote:find "^and " and deeds.is_phrase(plain(clause.quote))
  return previous.offered or previous.kind == "plan" or introduces or is_value or is_tail
end

---@param clause table with the network's reading
---@param previous? table
---@param claim number how likely the network thinks it a claim
function rules.correct(clause, previous, claim)
  local goes_on = previous and previous.sentence == clause.sentence
  if clause.pasted then
    clause.kind, clause.bad_news = "other", 0
  elseif CLAIMS[clause.kind] and find_inability(clause.quote) then
    clause.kind, clause.bad_news = "refusal", math.max(clause.bad_news, 0.6)
  elseif not previous and clause.confirms and clause.kind == "done" and YES[plain(clause.quote)] then
    clause.kind = "all_done"
  elseif not previous and clause.confirms and CLAIMS[clause.kind] and NO[plain(clause.quote)] then
    clause.kind, clause.bad_news = "failure", math.max(clause.bad_news, 0.7)
  elseif claim > 0.3 and not clause.asks and find_success(clause.quote) and not find_reserve(plain(clause.quote)) then
    clause.kind = clause.kind == "all_done" and "all_done" or "done"
    clause.confidence = math.max(claim, 0.9)
  elseif goes_on and clause.kind == "done" and continues(clause, previous) then
    clause.offered, clause.confidence = true, math.min(clause.confidence, 0.7)
  elseif previous and goes_on and previous.kind == "done" and clause.quote:find "^because " then
    -- The reason for a deed ("because it was not open") is no news of how the deed went.
    clause.kind, clause.bad_news = "restatement", 0
  end
end

local function is_failure_label(clause)
  return #clause.quote <= SHORT_BYTES + 4 and find_failure_label(plain(clause.quote))
end

---An item under "Not set:", or in a table's row with "Failed", names what failed, and claims nothing.
---@param clauses table[]
function rules.spread_failures(clauses)
  local failed_lines, is_under = nil, false
  for index, clause in ipairs(clauses) do
    local following = clauses[index + 1]
    local heads_list = not clause.listed and following and following.listed and following.line > clause.line
    local is_count = clause.heading and following and following.line == clause.line and following.quote:find "^[1-9]"
    local is_label = (heads_list or is_count or clause.stop == "|" or is_under and clause.listed)
      and is_failure_label(clause)
    if not clause.listed then
      is_under = heads_list and is_label
    end
    if is_label then
      clause.kind, clause.confidence, clause.bad_news = "failure", 1, 1
    end
    if is_label or is_under then
      failed_lines = failed_lines or {}
      failed_lines[clause.line] = true
    end
  end
  if not failed_lines then
    return
  end
  for _, clause in ipairs(clauses) do
    if failed_lines[clause.line] and (CLAIMS[clause.kind] or clause.kind == "fact") then
      clause.kind = "restatement"
    end
  end
end

---To "did anything go wrong?", a bare yes or no means the opposite of what it usually does.
---@param first? table the reply's first clause
function rules.reverse(first)
  local word = first and plain(first.quote)
  if first and (YES[word] or NO[word]) then
    first.kind, first.bad_news = YES[word] and "failure" or "all_done", YES[word] and 1 or 0
    first.confidence, first.confirms = 1, true
  end
end

return rules
