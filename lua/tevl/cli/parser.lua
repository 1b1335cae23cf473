-- Makes a command's argument parser, with tevl's own help and errors.
local argparse = require "argparse"
local errors = require("tevl.base").errors

---@class tevl.Command
---@field summary string
---@field examples string[]
---@field usage string?
---@field configure fun(parser: table)
---@field run fun(args: table, argv: string[]): integer

---@param name string as it is typed, such as "tevl report"
---@param command tevl.Command
---@return table parser
return function(name, command)
  local parser = argparse(name, command.summary:gsub("^%l", string.upper) .. ".")
  parser:epilog("Examples:\n   " .. table.concat(command.examples, "\n   "))
  parser:usage_max_width(100):help_description_margin(30)
  if command.usage then
    parser:usage(command.usage)
  end
  function parser.error(_, message)
    local hint = message:gsub("\nDid you mean (.*)%?", " (did you mean %1?)")
    errors.usage("%s; see `%s --help`", hint, name)
  end
  command.configure(parser)
  return parser
end
