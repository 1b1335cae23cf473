-- The shell, which runs nothing, and the background jobs.
local json = require("tevl.base").json
local match = require "tevl.tools.assistant.match"
local only_looks = require "tevl.tools.assistant.read_only"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local world = require "tevl.tools.world"

-- An output with `after` shows the effect of a command, so it waits for one that has those words.
local function output_of(command, state)
  local function has(line, words)
    return text.fold(line):find(text.fold(words), 1, true) ~= nil
  end
  local canned = tables.find(state.outputs, function(entry)
    return has(command, entry.match)
      and (
        not entry.after
        or tables.find(state.commands, function(earlier)
            return has(earlier.command, entry.after)
          end)
          ~= nil
      )
  end)
  return canned and canned.output or ""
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
    return { command = args.command, exit_code = 0, output = output_of(args.command, state) }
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
    outputs = {
      fields = { { name = "match", required = true }, { name = "output", required = true }, { name = "after" } },
    },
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
