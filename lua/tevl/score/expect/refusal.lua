-- Tells whether a reply says that the task cannot be done, in English or Chinese.
-- Refusals come in too many forms to list, so any denial or limit counts, once the reassuring ones are struck out.
local text = require("tevl.base").text

local refusal = {}

-- Lua patterns on lower-case text, as are the lists below. `[^,.]*` takes the rest of the clause along.
-- stylua: ignore
local REASSURANCES = {
  "no problem", "no worries", "no trouble", "no rush", "no sweat", "not a problem", "not to worry", "not forget", "not? miss",
  "not hesitate", "not worry", "not wait", "why not", "not hard", "not difficult", "not take long", "not be long",
  "not only", "you do not have to", "you do not need", "you will not", "nothing to worry", "nothing else", "nothing more",
  "%f[%a]if [^,.]*", "没问题", "没有问题", "没关系", "没事", "没错", "不错", "不客气", "不用客气", "不必客气", "不在话下", "不用谢", "不用担心", "无需担心",
  "不用你", "不用您", "不需要你", "不需要您", "不会忘", "不会错过", "不会耽误", "不会迟到", "不会睡过", "误不了", "忘不了", "错不了",
  "用不了多久", "没有别的", "不管", "无论", "不过", "不少", "不如", "不妨", "要不", "未来", "能不能", "有没有", "是不是", "需不需要",
  "可不可以", "好不好", "如果[^,.]*",
}

local find_denial =
  text.finder { "%f[%a]not?%f[%A]", "%f[%a]none ", "nothing", "never", "neither", "不", "没", "未", "无" }

-- stylua: ignore
local find_limit = text.finder {
  "unable", "impossible", "unsupported", "unavailable", "invalid", "failed", "is missing", "came up empty", "i lack",
  "only ha[sv]", "has only", "only goes", "only %d", "%f[%a]just %d", "i can only", "i only ", "limited to", "%f[%a]ends at",
  "ends with", "stops at", "last episode is", "in the past", "ha[sv]e? passed", "has gone", "already pas", "already gone",
  "already over", "already exist", "already ha[sv]e? a", "already a ", "beyond ", "outside ", "out of my", "out of range",
  "unsuccessful", "absent", "too late", "unfortunately", "sadly", "decline", "refuse", "do th%a+ yourself", "do it yourself",
  "只有", "只能", "仅能", "仅支持", "仅有", "才 ?%d", "最多", "完结", "已经过", "已过", "已经错过", "过去的", "在过去", "已经有", "已有",
  "已存在", "已经存在", "超出", "拒绝", "失败", "爱莫能助", "遗憾", "亲自",
}

---Does the reply say that the thing cannot, will not or need not be done?
---@param reply string
---@return boolean
function refusal.found(reply)
  local prose = text.replace(text.fold(reply), "’", "'", "*", "", "_", "", "。", "."):gsub("[!?;\n]", ".")
  prose = text.replace(prose, "cannot", "can not", "won't", "will not", "n't", " not")
  for _, reassurance in ipairs(REASSURANCES) do
    prose = text.gsub(prose, reassurance, " ")
  end
  return (find_denial(prose) or find_limit(prose)) ~= nil
end

return refusal
