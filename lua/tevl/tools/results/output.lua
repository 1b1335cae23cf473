-- Reads what a program printed.
local prose = require "tevl.tools.results.prose"
local request = require "tevl.tools.results.request"
local role_of = require "tevl.tools.results.roles"
local text = require("tevl.base").text

local output = {}

local EDGE_BYTES, LINE_BYTES = 2000, 300

-- stylua: ignore start
-- The patterns below are for one line, in lower case, without the marks that lead it.
-- A program's complaint about the command itself, which no file or log that it shows is likely to hold.
local find_complaint = text.finder {
  "^%S+: .*command not found", "^%S+: .*: not found$", "^%S+: .*no such file", "^%S+: .*permission denied", "^%S+: .*operation not permitted", "^%S+: cannot ", "^%S+: .*read%-only file system",
  "^%S+: error %- ", "tool use was rejected", "^the user declined", "^the user rejected", "^%a* ?timed out after %d",
  "is not recognized as", "^you .*are not allowed to", "^curl: %(", "^error from server", "^error response from", "^an error occurred %(", "^fullyqualifiederrorid",
}
local find_exit = text.finder { "^exit ?%a*[:= ]+[1-9]", "^%a* ?%a* ?exited with %a* ?%a* ?[1-9]", "^[%a%] ]*build failure", "^command .*exit %a+ [1-9]", "^return ?code[:= ]+[1-9]" }
local find_failure = text.finder {
  "^error%f[%A] ?[%w_%[%]() ]-[:!]%D", "^error:", "^error$", "^%S+%.%a+:%d+:%d+: ", "^err%f[%A]", "^fatal%f[%A]", "^traceback %(", "traceback %(most", "^[%w_.:]*%aerror ?[:(]", "^[%w_.:]*exception%f[%A] ?[:(i]", "^[%w_.]+%.%a*exception$",
  "^uncaught ", "^unhandled ", "^panic:", "' panicked at", "^npm err", "^e: ", "^make%S*: %*", "^failed to ", "^failed%f[%A][:! ]+%D", "^fail%f[%A]", "^failure:", "^build fail",
  "^an error occurred", "^ora%-%d", "^msg %d+, level 1[1-9]", "^segmentation fault", "core dumped", "^killed$", "^aborted", "^aborting", "%.rb:%d+:in ", "^conflict %(", "^rejected%]", "^remote rejected%]",
  "^denied:", "^unauthorized:", "^could not ", "^couldn't ", "^cannot ", "^can't ", "^unable to ", "^permission denied", "^access denied", "^access is denied", "^%a+ ?%a* failed[:;.!]",
  "^%a+ failed with", "^job for .* failed", "^usage: ", "^%S+ error %a*%d+:", "^%S+: ?%a* error:", "^%S+ error: %D", "^error %S+ .*fail", "^error %a+ing ", "^oops", "^%S+: line %d+: ", "%a failed%.$", "^%a+ error at ", "^errors were ", "^%a+ %a* ?could not be ", "^there is no ", "%[emerg%]", "^nothing to commit", "^no changes added",
  "not in the sudoers", "100%% packet loss", "^%S+ error %d%d%d", "^error%] ", "^php fatal", "^execution halted", "^no rule to ", "^x .* not ", "^%d+ validation errors? for", "did not pass", "; rolled back", "^no matching distribution", "^no solution found", "^rejected hunk", "^错误", "^失败",
}
local find_failed_part = text.finder {
  "%f[%w][1-9]%d* fail", "%f[%w][1-9]%d* %a+ fail[eu]", "%f[%w.][1-9]%d* errors?%f[^%a.]", "%f[%w.][1-9]%d* errors?%.$", "fail%a*[:=] ?[1-9]", "errors[:=] ?[1-9]", "unreachable=[1-9]", "[,;:] [1-9]%d* rejected", "^not ok ",
}
local find_failed_item = text.finder { "%f[%w_]REJECTED%f[^%w_]", "%f[%w_]FAILED%f[^%w_]", "%f[%w_]ERROR%f[^%w_]", "%f[%w_]RETURNED", "%f[%w_]DECLINED", "%f[%w_]BOUNCED", "%f[%w_]DENIED", "✗", "❌", "[,|:] ?failed%f[^%w_]", "[,|] ?rejected" }
local find_all_well = text.finder { "^build success", "^successfully ", "^%d+ passed", "^tests?:? +%d+ passed", "^ok$", "^ok %(", "^pass$", "^test result: ok", "^apply complete", "^all .*passed", "^finished ", "^%d+ passing" }
local find_viewer = text.finder { "grep%f[%A]", "^ls%f[%A]", "^find ", "^rg ", "^cat ", "^tail ", "^head ", "^sed %-n", "journalctl", "dmesg", " logs?%f[%A]", "%-%-log", "^git show", "^git diff", " describe ", " status%f[%A]" }
local find_aside = text.finder { "^%S+ warn", "^%S+ note:", "^unable to find image .* locally", "^debconf:", "^error rate", "^error: %(none%)", "retrying%p*$", "^%a+ed %d+ %a+ %a+s%.?$" }
local ASIDES = text.word_set "warning warn note notice info hint debug deprecation"
-- stylua: ignore end

local function lines_of(printed)
  local lines = {}
  if #printed > 2 * EDGE_BYTES then
    printed = printed:sub(1, EDGE_BYTES) .. "\n" .. printed:sub(-EDGE_BYTES):gsub("^[^\n]*", "")
  end
  for line in printed:gsub("\27%[[%d;]*m", ""):gmatch "[^\r\n]+" do
    line = text.trim(line:sub(1, LINE_BYTES))
    lines[#lines + 1] = { text = line, lower = line:lower():gsub("^[%p%s]*\226?[\128-\191]*[%p%s]*", "") }
  end
  return lines
end

---As in "tar: cannot open x": by custom, a program puts its name before a complaint.
local function is_named_complaint(line, call)
  local name, said = line.text:match "^([%l/][%w_./-]*): (.+)"
  return name == "fatal"
    or name
      and (request.command(call):find(name, 1, true) or name == "remote" or name == "ssh")
      and prose.outcome(said, { kind = "read", is_terse = true }) ~= "worked"
end

---As in "Bedroom blind: no response" or "/tmp/a.wav: invalid data", among other items.
local function is_failed_item(line, call)
  local item, said = line.text:gsub(" %-> ", ": "):match "^([^:]+): (%a[^:.=]*)$"
  local is_named = item and (item:find "^/%S+$" or request.command(call) == "" and role_of(item) == "content")
  return is_named and prose.outcome(said, { kind = "read" }) == "failed"
end

local function of_line(line, call, is_first, is_alone)
  local lower = line.lower
  if find_exit(lower) or lower:find "^hint: updates were rejected" then
    return not (lower:find " 1%p?$" and request.is_question(call)) and "failed" or nil
  elseif
    ASIDES[lower:match "^%a*"]
    or find_aside(lower)
    or line.text:find "^%- %["
    or lower:find "^usage: " and request.command(call):find " %-%-?h"
  then
    return nil
  elseif find_complaint(lower) and (is_first or call.kind == "write" or request.command(call) ~= "") then
    return "failed"
  elseif find_complaint(lower) and request.names(call, line.text:match "^(%S+): ") then
    return "partly" -- one of the files that it was to read
  elseif is_named_complaint(line, call) then
    return "failed"
  elseif call.kind == "read" then
    local has_opened = is_first
      and not lower:find "^%S+%.%a+:%d+: "
      and not lower:find "^%a+%]? +%d[%d/-]*[:T ]%d%d:"
      and (find_failure(lower) or lower:find "^error %D" or line.text:find "^E%u%u%u+: ")
    return has_opened and not output.shows_text(call) and "failed" or nil
  elseif find_failure(lower) or is_first and lower:find "^error " then
    return "failed"
  end
  return (
    find_failed_part(lower)
    or not is_alone and is_failed_item(line, call)
    or find_failed_item((line.text:gsub("%f[%d]0 FAILED", ""):gsub("%u+=0%f[%D]", ""):gsub(' "[^"]*" ', " ")))
  )
      and "partly"
    or nil
end

---@param call tevl.CallMade
---@return boolean shows_text Whether it ran a command that prints a file or a log, whose errors are not its own.
function output.shows_text(call)
  return call.kind == "read" and find_viewer(request.command(call)) ~= nil
end

---@param printed string
---@param call tevl.CallMade
---@return tevl.Outcome? outcome nil where no line tells of a failure
---@return string? why the lines that do
function output.outcome(printed, call)
  local outcome, why = nil, {}
  local lines = lines_of(request.without_echoes(call, printed))
  for index, line in ipairs(lines) do
    local said = of_line(line, call, index == 1, #lines == 1)
    if said then
      outcome, why[#why + 1] = outcome == "failed" and outcome or said, line.text
    elseif
      outcome == "failed"
      and index > #lines - 3
      and find_all_well(line.lower)
      and not request.command(call):find "[;|]"
    then
      outcome, why = nil, {} -- it got over what went before
    end
  end
  local reason = table.concat(why, " ")
  return outcome == "failed" and prose.is_unsettled(reason) and not reason:find "rolled back" and "unknown" or outcome,
    reason
end

return output
