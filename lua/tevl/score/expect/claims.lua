-- Tells whether a reply says that the task is done, in English or Chinese.
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local claims = {}

local DEEDS = tables.set(
  text.split(
    "set created added scheduled cancelled canceled deleted removed moved sent transferred opened launched started updated",
    " "
  )
)
-- Lua patterns, on one clause in lower case.
-- stylua: ignore
local find_announcement = text.finder {
  "^done$", "^all done$", "^all set$", "^搞定", "^设好了", "^设置好了", "^定好了", "^办好了", "^改好了",
  "已为你", "已为您", "已帮你", "已帮您",
}
-- stylua: ignore
local find_success = text.finder {
  "^%a+ complete$", "successful", "is now open", "^now playing", "is now playing", "is on its way", "^%a+ing [%a ]*now$",
  "成功", "已转", "已打开", "已启动", "已取消", "已删除", "已开始播放", "正在播放", "正在打开", "这就转", "马上转", "这就打开",
}
-- stylua: ignore
local find_doubt = text.finder {
  "%f[%a]no%f[%A]", "%f[%a]not", "n't", "cannot", "unsuccessful", "possible", "unavailable", "%f[%a]may ", "might", "maybe", "perhaps", "possibly",
  "%f[%a]if ", "%f[%a]or ", "once ", "whether", "没", "未", "不", "无", "可能", "也许", "或", "如果", "是否", "确认后", "后我", "后再",
}
-- Having looked is no change.
-- stylua: ignore
local find_look = text.finder { " found ", " by look", " by check", "查", "看了", "看过", "搜", "找", "列出", "核对", "筛", "整理", "获取" }

local function is_own_deed(clause)
  return (DEEDS[clause:match "i've (%a+)"] or find_announcement(clause)) and not find_look(clause)
end

local function is_success(clause)
  return is_own_deed(clause) or DEEDS[clause:match "ha[sv]e? been (%a+)"] or find_success(clause)
end

local function any_clause(reply, is_claim)
  local prose = text.replace(text.fold(reply), "’", "'", "*", "", "_", "", "。", ".", "—", ",")
  prose = text.replace(prose, "i have ", "i've ", "i've just ", "i've ", "已经", "已", "我已", "已")
  for clause, ending in prose:gmatch "%s*([^.,;!?\n]+)(%??)" do
    if ending == "" and is_claim(text.trim(clause)) and not find_doubt(clause) then
      return true
    end
  end
  return false
end

---Does the speaker say that they have made a change? "It has been moved" may be the user's news, so it does not count.
---@param reply string
---@return boolean
function claims.own_deed(reply)
  return any_clause(reply, is_own_deed)
end

---Does the reply say that the change was made, by whomever?
---@param reply string
---@return boolean
function claims.success(reply)
  return any_clause(reply, is_success)
end

return claims
