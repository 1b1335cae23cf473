-- Prints the completion for bash. zsh reads it too, after `autoload bashcompinit && bashcompinit`.
local commands = require "commands"
local tables = require "tevl.base.tables"
local tevl = require "tevl"

local SUITES = "positive hallucination sweep basic serving"

local function flags_of(parser)
  local flags = {}
  for _, option in ipairs(parser._options) do
    table.move(option._aliases, 1, #option._aliases, #flags + 1, flags)
  end
  return table.concat(flags, " ")
end

local function choices_of(parser)
  return table.concat(parser._arguments[1] and parser._arguments[1]._choices or {}, " ")
end

local branches = {}
for index = 2, #commands do
  local described = commands[index]
  local branch = '    %s) flags="%s" words="%s" ;;'
  branches[index - 1] = branch:format(described.name, flags_of(described.parser), choices_of(described.parser))
end
local names = {}
for _, entry in ipairs(commands) do
  names[#names + 1] = entry.name
end

local faults = tables.map(tevl.faults.builtin(), function(fault)
  return fault.name
end)

print(
  ([[
_tevl() {
    local typed=${COMP_WORDS[COMP_CWORD]} flags words
    case ${COMP_WORDS[1]} in
%s
    *) flags="%s" words="%s" ;;
    esac
    [ "$COMP_CWORD" = 1 ] && words="%s %s"
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --lang) words="en zh" ;;
    --api) words="chat anthropic responses" ;;
    --priority) words="p0 p1" ;;
    --fault) words="%s" ;;
    --model | --models) words=$(tevl list models 2>/dev/null | sed -n '2,$s/ .*//p' | grep -v '/MODEL$') ;;
    -*) words= ;;
    esac
    case $typed in -*) words=$flags ;; esac
    # Model names come from files, so they are compared, never expanded.
    local word all
    read -r -d '' -a all <<<"$words"
    COMPREPLY=()
    for word in "${all[@]}"; do
        case $word in "$typed"*) COMPREPLY+=("$word") ;; esac
    done
}
complete -o default -F _tevl tevl]]):format(
    table.concat(branches, "\n"),
    flags_of(commands[1].parser),
    SUITES,
    SUITES,
    table.concat(names, " "),
    table.concat(faults, " ")
  )
)
