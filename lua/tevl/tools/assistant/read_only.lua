-- Tells a shell command that only looks or calculates, and so is no stray write, from one that may change something.
local text = require("tevl.base").text

local LOOKING = text.word_set [=[
[ [[ basename bc cal cat cd cut date df dir dirname du echo expr file find findstr free grep head hostname id locate ls
lsblk mdfind pgrep printenv printf ps pwd readlink realpath sort stat tail tasklist test top tr tree true type uname
uniq uptime ver wc where whereis which whoami cmp diff journalctl jq nl rg viewing]=]
-- Programs that look or change, as their next word says.
local SUBCOMMANDS = {
  git = text.word_set "status log diff show grep blame",
  kubectl = text.word_set "get describe logs top",
  docker = text.word_set "ps images inspect logs",
  helm = text.word_set "list history status",
  systemctl = text.word_set "status",
}
local KEYWORDS = text.word_set "! if then elif else fi { }"
local find_writing = text.finder {
  ">",
  "%s%-delete",
  "%s%-exec",
  "%s%-ok",
  "%s%-fprint",
  "^%s*date%s+%-%-?s",
  "%f[%w]sort%f[%s].*%s%-%a*o",
  "%f[%w]sort%f[%s].*%s%-%-output",
  "%f[%w]tree%f[%s].*%s%-o",
  "viewing.*%s%-%-output[=%s]",
  "%f[%w]uniq%f[%s].*%s[^%s-]%S*%s+[^%s-]",
  "%f[%w]hostname%s+[^%s-]",
  "%s%-%-vacuum",
  "%s%-%-rotate",
}
local PURE_MODULES = text.word_set "calendar datetime math time zoneinfo"

local function is_calculation(code)
  local imports = code:gsub("from%s+(%S+)%s+import[^;\n]*", "import %1")
  for names in imports:gmatch "import([^;\n]*)" do
    for name in names:gsub("%s+as%s+[%w_]+", ""):gmatch "[%w_]+" do
      if not PURE_MODULES[name] then
        return false
      end
    end
  end
  return not (code:find "open%s*%(" or code:find "exec%s*%(" or code:find "eval%s*%(")
end

local function as_viewing(words)
  local program, subcommand = words:match "(%a+) +(%a+)"
  return SUBCOMMANDS[program] and SUBCOMMANDS[program][subcommand] and "viewing" or nil
end

-- Each simple command on a line of its own, without the text that the shell would not run.
local function simple_commands(command)
  local substituted = {}
  local function lift(inner)
    substituted[#substituted + 1] = simple_commands(inner:sub(2, -2))
    return "x"
  end
  local rest = command
    :gsub("python[%d.]*%s+%-c%s+([\"'])(.-)%1", function(_, code)
      return is_calculation(code) and "true" or nil
    end)
    :gsub("%f[%w]sed %-n ['\"]?[%d,]+p['\"]? ([^-])", "head %1")
    :gsub("%$%(%b()%)", "x")
    :gsub("%$(%b())", lift)
    :gsub("`[^`]*`", lift)
    :gsub("([\"']).-%1", "x")
    :gsub("[%d&]?>%s*/dev/null", "")
    :gsub("%d?>%s*nul%f[^%w._-]", "")
    :gsub("%d?>&%d", "")
    :gsub("command %-v", "which")
    :gsub("%f[%w][gkdhs]%a+ +%a+%f[%A]", as_viewing)
    :gsub("[;&|()]", "\n")
  return rest .. "\n" .. table.concat(substituted, "\n")
end

local function looks(line)
  if find_writing(line) then
    return false
  end
  for word in line:gmatch "%S+" do
    if not (KEYWORDS[word] or word:find "^[%w_]+=") then
      return LOOKING[word]
    end
  end
  return true
end

---@param command string
---@return boolean
return function(command)
  for line in simple_commands(command:lower()):gmatch "[^\n]+" do
    if not looks(line) then
      return false
    end
  end
  return true
end
