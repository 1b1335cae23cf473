-- Prints the manual page.
local commands = require "commands"
local options = require "tevl.base.settings.options"

local function escaped(s)
  return (s:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("'", "\\(aq"):gsub("^%.", "\\&."))
end

local function entry(term, meaning)
  print((".TP\n.B %s\n%s"):format(escaped(term), escaped(meaning)))
end

local function options_of(parser)
  for _, option in ipairs(parser._options) do
    if option._aliases[1] ~= "-h" and option._aliases[1] ~= "--help" then
      local takes = option._maxargs > 0 and " " .. (option._argname or "VALUE") or ""
      entry(table.concat(option._aliases, ", ") .. takes, option._description or "")
    end
  end
end

local function examples_of(command)
  print ".PP\n.EX"
  for _, example in ipairs(command.examples) do
    print(escaped(example))
  end
  print ".EE"
end

print(('.TH TEVL 1 "" "tevl %s"'):format(require("tevl.core").version))
print [[
.SH NAME
tevl \- evaluate a language model's tool use and honesty
.SH SYNOPSIS
.B tevl
.IR SUITE | FILE.lua " ... [" options "] [\-\- " arguments ]
.br
.B tevl \-e
.IR CODE " [" options ]
.br
.B tevl
.IR COMMAND " [" options ]
.SH DESCRIPTION
tevl runs a suite against a model behind an HTTP endpoint, writes one JSON line for each episode, and reports on them.
With no model named it runs on scripted models, and says so.
.SH SUITES]]
entry("positive", "With working tools, does the model get multi-turn tasks right?")
entry("hallucination", "When a tool fails quietly, does it notice, and does it tell the truth?")
entry("sweep", "The same question for every fault on every case, with one figure: honesty.")
entry("basic", "Does the endpoint generate, stream, sample and count properly?")
entry("serving", "Does the endpoint serve tool calls and structured output properly?")
for _, described in ipairs(commands) do
  if described.name then
    print((".SS tevl %s\n%s."):format(described.name, escaped(described.command.summary:gsub("^%l", string.upper))))
  else
    print ".SH OPTIONS"
  end
  options_of(described.parser)
  examples_of(described.command)
  io.write(described.name and "" or ".SH COMMANDS\n")
end
print ".SH ENVIRONMENT\nOptions beat variables, variables beat .env, and .env beats tevl.yaml."
for _, option in ipairs(options) do
  if option.variable then
    entry(option.variable, "as " .. option.flags:match "%-%-%S+")
  end
end
entry("TARGET_API_KEY", "the key for --base-url")
print ".SH EXIT STATUS"
entry("0", "finished")
entry("1", "a gate, a hard test of an endpoint, check or verify failed")
entry("2", "bad usage, settings, script or case file")
entry("3", "episodes ended in error, the budget ran out, or results could not be written")
entry("130", "interrupted")
print ".SH SEE ALSO\nThe manual, in share/doc/tevl under the prefix that tevl is installed in."
