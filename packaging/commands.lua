-- Every command with its parser, for the manual page and the shell completion, which are made from them.
local commands = require "tevl.cli.commands"
local new_parser = require "tevl.cli.parser"
local run = require "tevl.cli.commands.run"

---@type { name: string?, command: tevl.Command, parser: table }[]
local described = { { command = run, parser = new_parser("tevl", run) } }

for _, entry in ipairs(commands) do
  local parser = new_parser("tevl " .. entry.name, entry.command)
  described[#described + 1] = { name = entry.name, command = entry.command, parser = parser }
end

return described
