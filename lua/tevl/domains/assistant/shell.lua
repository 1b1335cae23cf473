-- The shell, which runs nothing, and the background jobs.
local json = require "tevl.json"
local match = require "tevl.domains.assistant.match"
local tables = require "tevl.tables"
local text = require "tevl.text"
local world = require "tevl.world"

local LOOKING_COMMANDS = tables.set(
  text.split(
    "cat cd date df dir du echo file find findstr free grep head hostname ls lsblk pgrep ps pwd sort stat tail tasklist "
      .. "test top tree true type uname uptime ver wc where whereis which whoami",
    " "
  )
)

-- A look around is no change to the world, so it must not fail a case as a stray write.
local function only_looks(command)
  command = command:lower():gsub("%d?>%s*/dev/null", ""):gsub("%d?>%s*nul", ""):gsub("%d>&%d", "")
  if command:find "[>`]" or command:find "%$%(" or command:find "%-delete" or command:find "%-exec" then
    return false
  end
  for part in command:gmatch "[^;&|\n]+" do
    local program = part:match "%S+"
    if program and not LOOKING_COMMANDS[program] then
      return false
    end
  end
  return true
end

local bash = {
  name = "bash",
  kind = "write",
  description = {
    en = "Run a shell command on the user's computer, for instance to open a folder or to work with files.",
    zh = "在用户的电脑上执行一条 shell 命令，例如打开文件夹或处理文件。",
  },
  parameters = {
    { name = "command", required = true, description = { en = "The command line.", zh = "要执行的命令。" } },
  },
  run = function(args, state)
    if not only_looks(args.command) then
      world.add(state, "commands", { command = args.command })
    end
    local canned = tables.find(state.outputs, function(entry)
      return text.fold(args.command):find(text.fold(entry.match), 1, true) ~= nil
    end)
    return { command = args.command, exit_code = 0, output = canned and canned.output or "" }
  end,
}

local check_task_status = {
  name = "check_task_status",
  kind = "read",
  description = {
    en = "Show the state and progress of background jobs, such as scripts and downloads.",
    zh = "查看后台任务（如脚本、下载）的状态和进度。",
  },
  parameters = {
    {
      name = "task_id",
      description = { en = "One job's id. Omit to see them all.", zh = "后台任务的 ID；省略则查看全部。" },
    },
  },
  run = function(args, state)
    local job = args.task_id and world.find(state.jobs, args.task_id)
    local jobs = job and { job } or match.all(state.jobs, "command", args.task_id)
    if args.task_id and not jobs[1] then
      return nil, ("there is no background job '%s'; omit task_id to see them all"):format(args.task_id)
    end
    return {
      tasks = json.array(tables.map(jobs, function(found)
        local shown = tables.merge(found, { task_id = found.id })
        shown.id = nil
        return shown
      end)),
    }
  end,
}

return {
  tools = { bash, check_task_status },
  collections = {
    commands = { log = true, fields = { { name = "command", required = true } } },
    outputs = { fields = { { name = "match", required = true }, { name = "output", required = true } } },
    jobs = {
      id_key = "task_id",
      fields = {
        { name = "command", required = true },
        { name = "status" },
        { name = "progress" },
        { name = "elapsed_min", type = "number" },
        { name = "log_tail" },
      },
      defaults = { status = "running" },
    },
  },
}
