-- Every command with its parser, for the manual page and the shell completion, which are made from them.
local new_parser = require "tevl.cli.parser"

---@type { name: string?, command: tevl.Command, parser: table }[]
local described = {}

for index, name in ipairs { "run", table.unpack(require "tevl.cli.commands") } do
  local command = require("tevl.cli." .. name)
  local parser = new_parser(index > 1 and "tevl " .. name or "tevl", command)
  described[index] = { name = index > 1 and name or nil, command = command, parser = parser }
end

return described
