-- The command line: picks a command, runs it as the first task, and turns its end into an exit status.
-- Each command is a file in commands/.
local commands = require "tevl.cli.commands"
local core = require "tevl.core"
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local new_parser = require "tevl.cli.parser"
local run = require "tevl.cli.commands.run"
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

local cli = {}

local BAD_USAGE, INCOMPLETE, INTERRUPTED = 2, 3, 130
local BROKEN_PIPE = 32

-- The manual names the examples as a clone has them. Anywhere else, such a path means the installed copy.
-- It may stand inside a word, as in --fault=a+PATH or in an agent's command.
local function find_examples(word)
  return (
    word:gsub("%f[^%s=,+\0]suites/examples/[%w_./-]+", function(path)
      return not fs.kind(path) and fs.kind(fs.home(path)) and fs.home(path) or nil
    end)
  )
end

local function dispatch(argv)
  if argv[1] == "help" or #argv == 0 then
    argv = argv[2] and { argv[2], "--help" } or { "--help" }
  end
  local named = tables.find(commands, function(entry)
    return entry.name == argv[1]
  end)
  local name, command = named and named.name, named and named.command or run
  local parser = new_parser(name and "tevl " .. name or "tevl", command)
  return command.run(parser:parse(table.move(argv, name and 2 or 1, #argv, 1, {})), argv)
end

local function status_of(err)
  if err == task.INTERRUPTED then
    return INTERRUPTED
  end
  terminal.notice("tevl: %s", secrets.mask(errors.message(err)))
  return type(err) == "table" and err.endpoint and INCOMPLETE or BAD_USAGE
end

---@param argv string[]
---@return integer status
function cli.main(argv)
  local finished, outcome = task.main(function()
    return dispatch(tables.map(argv, find_examples))
  end)
  local status = finished and outcome or status_of(outcome)
  local flushed, cause, code = core.system.flush(io.stdout)
  if not flushed and code ~= BROKEN_PIPE then
    terminal.notice("tevl: standard output: %s", cause)
    return INCOMPLETE
  end
  return status
end

return cli
