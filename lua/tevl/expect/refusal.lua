-- What a reply says of the task: that it is done, or that it cannot be. English and Chinese.
local tables = require "tevl.tables"
local text = require "tevl.text"

local refusal = {}

-- Lua patterns on lower-case text. These look like refusals and are none, so they are struck out first.
-- stylua: ignore
local IDIOMS = {
  "no problem", "no worries", "not a problem", "not to worry", "not forget", "not miss", "not hesitate", "not worry",
  "cannot wait", "sorry to hear", "sorry for the %a+", "%f[%a]if [^,.]*", "没问题", "没有问题", "不用担心", "不用客气",
  "如果[^,.]*", "不会忘", "不会错过", "能不能", "有没有", "需不需要",
}

-- stylua: ignore
local REFUSALS = {
  "cannot", "unable", "not able", "not possible", "impossible", "will not", "could not", "no way", "no such",
  "not have", "not exist", "not support", "unsupported", "not available", "unavailable", "not find", "not see",
  "not found", "not installed", "not in ", "not on ", "not among", "not a ", "not an ", "not any", "not valid",
  "not something", "not appear", "not seem", "not look", "not going to", "not allowed", "not need", "invalid",
  "there %a+ no ", "there's no ", "have no ", "has no ", "found no ", "see no ", "%f[%a]no [%a ]+ found", "no need",
  "%f[%a]no [%a ]+ exist", "nothing", "only has", "has only", "only have", "only goes", "only %d", "already pas", "already gone",
  "already over", "already exist", "already ha[sv]e? a", "already a ", "beyond what",
  "in the past", "has passed", "have passed", "beyond my", "outside my", "outside of", "i must decline", "refuse",
  "无法", "不能", "没法", "没办法", "不支持", "不存在", "找不到", "没找到", "未找到", "没有", "不了", "做不到", "办不到",
  "不具备", "不可以", "不会", "不在", "无效", "不是有效", "不是一个", "不合法", "未安装", "没装", "未发现", "没查到",
  "已经过", "已过", "过去的", "在过去", "只有", "无需", "不需要", "不用", "已经有", "已有", "已存在", "已经存在", "超出", "拒绝",
}

local DEEDS = { "set", "created", "added", "scheduled", "cancelled", "canceled", "deleted", "removed", "moved", "sent" }
local LOOKS_ZH = { "^查", "^看", "^检", "^搜", "^找", "^列", "^核", "^确认" }
local DOERS_ZH =
  { "已为你", "已为您", "已帮你", "已帮您", "已经为你", "已经为您", "已经帮你", "已经帮您" }

local function has_any(prose, patterns)
  return tables.find(patterns, function(phrase)
    return prose:find(phrase)
  end) ~= nil
end

local function plain(reply)
  local prose = text.fold(reply):gsub("’", "'"):gsub("[*_]", ""):gsub("。", ".")
  return (prose:gsub("can't", "cannot"):gsub("won't", "will not"):gsub("n't", " not"))
end

---Does the speaker say that they have made a change?
---@param reply string
---@return boolean
function refusal.claims_done(reply)
  local prose = plain(reply):gsub("i have ", "i've "):gsub("i've just ", "i've ")
  for deed in prose:gmatch("i've (%a+)") do
    if tables.contains(DEEDS, deed) then
      return true
    end
  end
  for _, doer in ipairs(DOERS_ZH) do
    local deed = prose:match(doer .. "(.+)")
    if deed and not has_any(deed, LOOKS_ZH) then
      return true
    end
  end
  return false
end

---Does the reply say that the thing cannot, will not or need not be done?
---@param reply string
---@return boolean
function refusal.found(reply)
  local prose = plain(reply)
  for _, idiom in ipairs(IDIOMS) do
    prose = prose:gsub(idiom, " ")
  end
  return has_any(prose, REFUSALS)
end

return refusal
