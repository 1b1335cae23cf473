-- tevl repl: Lua at a prompt, with `tevl` in scope.

local context = require("tevl.run").context
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local inspect = require("tevl.base").inspect
local json = require("tevl.base").json
local options = require "tevl.cli.options"
local script = require("tevl.base").script
local load_settings = require("tevl.base").settings.load
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal
local tevl = require "tevl"
local text = require("tevl.base").text

local PROMPT, CONTINUATION = "tevl> ", "  ... "
local OPTIONS = text.split(
  "models base_url api_key_env api temperatures max_tokens max_turns stream domain mcp system lang judge seed workers retries timeout budget verbose",
  " "
)
local BULKY = { "by_round", "collections", "conversation", "evidence", "rounds", "steps", "turn_usage", "world" }
local HOW_TO_UNFOLD = "-- <...> is folded: see one field with _.conversation, or all with print(tevl.inspect(_))"
local GREETING = [[
Lua, with `tevl` in scope and the last value in `_`. Ctrl-C cancels a request; `exit` or Ctrl-D leaves. Try:
  tevl.chat("Name one prime.").text
  tevl.agent { "Remind me at 16:00 to stretch.", fault = "silent_drop" }.verdict]]
local HELP = GREETING .. "\n`tevl` lists its names, and docs/lua.md describes them."

---Reads an entry as an expression if it is one. A leading `local` is dropped, so that the name outlives the entry.
---@param source string
---@param scope table
---@return function? chunk
---@return string? problem
local function compile(source, scope)
  local lasting = source:match "^%s*local%s(.*)"
  local chunk = load(lasting or ("return " .. source), "=repl", "t", scope)
  if chunk then
    return chunk
  end
  return load(source, "=repl", "t", scope)
end

---@param source string
---@param problem string why it is no statement
---@return boolean
local function is_unfinished(source, problem)
  local _, as_expression = load("return " .. source)
  return problem:find "<eof>$" ~= nil or (as_expression or ""):find "near <eof>$" ~= nil
end

---`help`, `exit` or `quit`, alone or called, unless the user has given that name a value.
---@param line string
---@param scope table
---@return string?
local function command_in(line, scope)
  local word = line:match "^%s*(%l+)%s*$" or line:match "^%s*(%l+)%(%)%s*$"
  return (word == "help" or word == "exit" or word == "quit") and scope[word] == nil and word or nil
end

---Reads lines until they are a whole entry, or can no longer become one.
---@param scope table
---@return function? chunk nil at the end of input
local function read_entry(scope)
  local source
  while true do
    local line, interrupted = terminal.read_line(source and CONTINUATION or PROMPT)
    local command = line and not source and command_in(line, scope)
    if interrupted then
      source = nil
      print()
    elseif command then
      return command == "help" and function()
        print(HELP)
      end or nil
    elseif not line then
      if source then
        terminal.notice "repl: the input ended in the middle of an entry"
      end
      return nil
    elseif source or line:find "%S" then
      if terminal.is_tty(io.stdin) and line:find "%S" then
        terminal.remember(line)
      end
      source = source and source .. "\n" .. line or line
      local chunk, problem = compile(source, scope)
      if chunk then
        return chunk
      elseif
        not is_unfinished(source, problem --[[@as string]])
      then
        terminal.notice("%s", problem)
        source = nil
      end
    end
  end
end

---@param value table
---@return table stand_in that prints as the value's size
local function folded(value)
  local size = #tables.keys(value)
  return setmetatable({}, {
    __inspect = function()
      return ("<%d %s%s>"):format(size, json.is_array(value) and "item" or "field", size == 1 and "" or "s")
    end,
  })
end

---An episode's record would fill several screens, so its bulk is folded.
---@param value any
---@return string
local function shown(value)
  if type(value) ~= "table" or not (rawget(value, "conversation") and rawget(value, "tool_calls")) then
    return inspect(value)
  end
  local brief = tables.merge(value)
  for _, name in ipairs(BULKY) do
    brief[name] = type(value[name]) == "table" and folded(value[name]) or value[name]
  end
  return inspect(brief) .. "\n" .. HOW_TO_UNFOLD
end

---@param scope table
---@param chunk function
local function evaluate(scope, chunk)
  local values = table.pack(chunk())
  for index = 1, values.n do
    print(shown(values[index]))
  end
  if values.n > 0 then
    scope._ = values[1]
  end
end

local function keep_history()
  local home = os.getenv "HOME"
  local state = os.getenv "XDG_STATE_HOME" or home and home .. "/.local/state"
  if state and fs.mkdir(state .. "/tevl") then
    terminal.history(state .. "/tevl/history")
  end
end

return {
  summary = "try things at a Lua prompt",
  examples = { "tevl repl", "tevl repl --base-url http://localhost:8080/v1" },
  configure = function(parser)
    options.add(parser, OPTIONS)
  end,
  run = function(args)
    context.start(load_settings(args))
    script.search_beside "."
    local is_interactive = terminal.is_tty(io.stdin)
    if is_interactive then
      keep_history()
      terminal.notice(GREETING)
    end
    local scope = setmetatable({ tevl = tevl }, {
      __index = function(_, name)
        return rawget(_G, name)
      end,
    })
    for chunk in read_entry, scope do
      local finished, problem = task.interruptible(evaluate, scope, chunk)
      if not finished then
        terminal.notice("%s", problem == task.INTERRUPTED and "\ncancelled" or errors.message(problem))
      end
      io.stdout:flush()
    end
    if is_interactive then
      print()
    end
    return 0
  end,
}
