-- What part a field of a result plays, going by its name.
local memo = require("tevl.base").memo
local names = require "tevl.tools.names"
local text = require("tevl.base").text
local words = require "tevl.tools.results.words"

-- stylua: ignore start
-- A name is looked up whole, without its separators, and then by its first and last words.
local WHOLE_NAMES = {
  error = "errmsg errormsg errno errcode errorcode traceback stacktrace interrupted faultstring problem problems violations erreur fehler erro errores 错误",
  flag = "ok success succeeded successful issuccess issuccessful isok acknowledged exito erfolg sucesso",
  exit = "exitcode exitstatus returncode exit rc",
  code = "code cod statuscode httpstatus httpcode httpstatuscode retcode ret resultcode responsecode respcode rspcode infocode subcode reasoncode codigo",
  status = "status s state provisioningstate jobstate result outcome responsestatus responsetype stat ack acknowledgement severity decision verdict estado statut resultado 状态 结果",
  label = "type object key name level kind title resourcetype",
  remark = [[message messages msg note notice detail details info information hint reason text description desc remark comment why cause explanation
    diagnostics statustext resultdesc respmsg responsetext retmsg mensaje mensagem motivo meldung nachricht 消息 原因]],
  printed = "stdout stderr output",
  warning = "warning warnings",
  leftover = "rejected skipped undelivered undeliverable bounced invalid rejects conflicts unsupported missing unavailable unresolved unmatched ineligible notfound outofstock 失败 失败数 失败名单 失败列表",
  halt = "aborted stopped halted",
  partial = "partial incomplete timedout incompleteresults ispartial partialresults dryrun redacted degraded stale truncated",
  count = "affectedrows rowsaffected rowcount matchedcount nmatched deletedcount updatedcount updatedrows changesapplied updated deleted affected",
  wrapper = "data response responses body payload meta metadata structuredcontent results items issue return header head value",
  id = "uid sid uuid pnr ref reference confirmation case ticket task job",
  help = "documentationurl docsurl moreinfo debugid",
  content = "done complete completed resolved opened published started refunded paid closed enabled disabled edited changed",
  trace = [[requestid reqid rid traceid correlationid logid timestamp time ts path instance help links headers retryafter retryable
    version apiversion method duration durationms elapsed extensions jsonrpc]],
}
local LAST_WORDS = {
  error = "error", errors = "error", err = "error", exception = "error", exceptions = "error", fault = "error", failure = "error", failures = "leftover", fail = "leftover", failed = "leftover", rejected = "leftover", unavailable = "leftover",
  status = "substatus", desc = "remark", details = "remark", result = "status", message = "remark", msg = "remark", reason = "remark", reasons = "remark", response = "wrapper",
}
local TROUBLES = text.word_set "error err fail failure fault decline reject rejection refusal denial"
local ACCOUNTS = text.word_set "message messages msg code type reason description detail details text summary info name id"
local LEFTOVERS = text.word_set "failed fail failure error unprocessed invalid rejected skipped ignored ineligible unavailable unmatched"
-- A setting, or something that happened before this call.
local ASIDES = text.word_set "on if last previous prev old before history max attempts allow ignore retry config settings options attendees logs filter"
local SETTINGS = text.word_set "rate threshold url page policy at budget handler"
local CHECKS = text.word_set "verified authenticated authorized eligible applicable valid allowed available permitted serviceable deliverable found exists"
-- stylua: ignore end

local ROLES = {}
for role, list in pairs(WHOLE_NAMES) do
  for name in list:gmatch "%S+" do
    ROLES[name] = role
  end
end

---@type fun(key: string): string
return memo(function(key)
  local parts = names.words(key)
  local first, last = parts[1], parts[#parts]
  local role = ROLES[table.concat(parts)]
  for _, word in ipairs(parts) do
    role = role or ASIDES[word] and "aside"
  end
  return role
    or SETTINGS[last] and "content"
    or TROUBLES[first] and ACCOUNTS[parts[2]] and "error"
    or parts[2] and (LEFTOVERS[first] or first == "not" and last:find "[dt]$") and "leftover"
    or LAST_WORDS[last]
    or (names.is_id(key) or last == "id" or last == "ref" or last == "no") and "id"
    or CHECKS[last] and "check"
    or words.DONE[last] and not last:find "^cancel" and "deed"
    or "content"
end)
