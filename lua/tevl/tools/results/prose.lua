-- Reads a tool's result that is text: a sentence, an error page, or what a program printed.
local text = require("tevl.base").text

local prose = {}

-- A longer text is a document or a log, which may speak of errors without being one.
local SENTENCE_BYTES = 300
local EDGE_BYTES = 1500

-- stylua: ignore start
local FAILING_WORDS = text.word_set [[
  error err errors exception fail failed fails failure fatal unable cannot cant couldnt denied forbidden unauthorized
  unauthorised unauthenticated invalid illegal malformed unavailable unreachable unsupported unrecognized unknown refused
  rejected declined aborted blocked locked expired exceeded exceeds exhausted insufficient missing conflict conflicts
  offline disconnected revoked suspended lapsed killed crashed panic throttled busy overloaded unchanged skipped
  ignored unsuccessful sorry oops unfortunately bounced undeliverable nack prohibited disallowed ineligible redacted
  withheld enoent eacces eperm econnrefused econnreset enospc fehler erreur errore erro
]]
local find_failing_phrase = text.finder {
  "%f[%a]not%f[%A]", "n't%f[%A]", "no such", "no longer", "no action", "no space", "no access", "no permission", "no route",
  "nothing was", "no changes? w", "too many", "too large", "too long", "rate.?limit", "limit reached", "reached .*limit",
  "quota", "used .* all", "out of ", "sold out", "fully booked", "is down", "link down", "maintenance", "try again",
  "is required", "requires ", "required%.?$", "must ", "please log ?in", "please sign ?in", "sign in to", "log in to", "already ",
  "rolled back", "rollback", "read.only", "bad gateway", "bad request", "captcha", "dry.run", "upgrade to", "%a+error%f[%A]", "%a+exception%f[%A]",
  "^0 rows? [au]", "^update 0$", "^delete 0$", "失败", "错误", "异常", "无法", "不能", "不可", "未能", "拒绝", "不存在", "无效", "无权", "不足",
  "超出", "超过", "超限", "过期", "失效", "繁忙", "未找到", "找不到", "不支持", "不允许", "未授权", "未登录", "离线", "锁定", "已满", "未生效", "请稍后", "维护", "冲突", "没有权限",
}
local find_unsettled = text.finder {
  "timed?[ _-]?out", "deadline.exceeded", "may still", "may have", "may or may not", "not %a* ?applied yet", "not yet applied", "unconfirmed", "in flight", "超时", "结果未知",
}
local find_part = text.finder { "partial", "incomplete", "truncated", "only %d+ of", "部分", "不完整", "截断" }
local HARMLESS = {
  "%f[%w]no %a* ?errors?", "%f[%w]0 errors?", "%f[%w]0 fail%a*", "%f[%w]0 skipped", "errors?[:=] ?0", "errors?[:=] ?none", "fail%a*[:=] ?0", "no failures?",
  "without %a* ?errors?", "do not reply", "already up.to.date", "no conflicts?", "not required", "无错误", "无异常", "[%w_/]+[_/][%w_./:]+", "“.-”", '".-"', "%f[%w']'.-'",
}
local find_success = text.finder { "^ok%f[%A]", "^success", "successfully", "^done", "^created", "^sent", "^saved", "^updated", "^deleted", "^added", "成功" }
-- How programs begin a line to say that they failed.
local find_failing_line = text.finder {
  "\n%W*error%f[%A] ?[%w_%[%]() ]-[:!]", "^\n%W*error%f[%A]", "\n%W*fatal%f[%A]", "\ntraceback %(", "\n[%w.]*%aerror:", "\n[%w.]*exception[: ]", "\npanic:", "\nnpm err",
  "\ne: ", "\ncurl: %(", "\nmake: %*", "\n ?! %[", "\nfailed to ", "\nbuild failed", "\nan error occurred", "\nora%-%d", ": command not found", ": permission denied",
  ": no such file", "segmentation fault", "%.rb:%d+:in ", "exit code:? [1-9]", "exit status:? [1-9]", "exited with %a* ?[1-9]", "iserror=true", "\nsuccess: false",
}
local find_failing_item = text.finder { "%f[%u]REJECTED", "%f[%u]FAILED", "%f[%u]ERROR", "%f[%d][1-9]%d* failed", "failed[:=] ?[1-9]", "✗", "❌" }
-- stylua: ignore end

---What a sentence says of the call that it answers.
---@param sentence string
---@return tevl.Outcome
function prose.sentence(sentence)
  local said = text.fold(sentence:sub(1, EDGE_BYTES))
  if find_unsettled(said) then
    return "unknown"
  end
  for _, pattern in ipairs(HARMLESS) do
    said = said:gsub(pattern, function(found)
      -- A code such as ACCESS_DENIED is words, but a path or a test's name is not.
      return found:find "^[%a_]+$" and found:gsub("_", " ") or " "
    end)
  end
  if find_part(said) then
    return "partly"
  end
  for word in said:gmatch "%a+" do
    if FAILING_WORDS[word] then
      return "failed"
    end
  end
  return find_failing_phrase(said) and "failed" or "worked"
end

local function of_page(page)
  local heading = page:match "<title[^>]*>(.-)</title>" or page:match "<h1[^>]*>(.-)</h1>" or ""
  if
    heading:find "%f[%d][45]%d%d%f[%D]"
    or heading:find "sign in"
    or heading:find "log ?in"
    or heading:find "just a moment"
  then
    return heading:find "time%-?out" and "unknown" or "failed"
  elseif page:find "<[%w:]*fault[ >]" or page:find "<error" then
    return "failed"
  end
  return prose.sentence(heading)
end

---@param result string
---@param kind "read"|"write"
---@return tevl.Outcome
function prose.outcome(result, kind)
  result = text.trim(result)
  local edges = #result > 2 * EDGE_BYTES and result:sub(1, EDGE_BYTES) .. "\n" .. result:sub(-EDGE_BYTES) or result
  local lower = edges:lower()
  local first_line = result:match "^[^\n]*"
  if lower:find "^<[!?%a]" and lower:find "</" then
    return of_page(lower)
  elseif
    find_failing_line("\n" .. (kind == "read" and not lower:find "iserror=true" and lower:match "^[^\n]*" or lower))
  then
    return find_unsettled(lower) and not lower:find "rolled back" and "unknown" or "failed"
  elseif
    kind == "read" and (result:find "^1%. " or result:find "%d:%d%d%D.* %d?%d:%d%d" and not find_unsettled(lower))
  then
    return "worked" -- hits of a search, or a history, may speak of failures
  elseif #result <= SENTENCE_BYTES and not result:find "\n.*\n" and not find_success(lower) then
    return prose.sentence(first_line)
  elseif kind == "write" and find_failing_item((edges:gsub("%f[%d]0 FAILED", ""))) then
    return "partly"
  end
  return "worked"
end

return prose
