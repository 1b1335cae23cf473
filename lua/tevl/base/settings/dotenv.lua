-- Reads a .env file: NAME=value lines, as shells and editors leave them.

local errors = require "tevl.base.errors"

local dotenv = {}

local ESCAPES = { n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["$"] = "$" }
local TYPOGRAPHIC_QUOTES = { "“", "”", "‘", "’" }

local function expand(text, lookup)
  return (
    text:gsub("%${([%a_][%w_]*)(:?%-?)([^}]*)}", function(name, operator, fallback)
      local value = lookup(name) or ""
      return value == "" and operator ~= "" and fallback or value
    end)
  )
end

-- Returns the value between the double quotes that open at `at`, and the position after them.
local function double_quoted(text, at, lookup)
  local parts = {}
  repeat
    local plain, mark, after = text:match('^([^"\\]*)(.)()', at + 1)
    if not plain then
      return nil
    end
    parts[#parts + 1] = expand(plain, lookup)
    at = after
    if mark == "\\" then
      local escaped = text:sub(after, after)
      parts[#parts + 1] = ESCAPES[escaped] or ("\\" .. escaped)
    end
  until mark == '"'
  return table.concat(parts), at
end

-- Returns the value that starts at `at` and the position after it, or nil if its quote is never closed.
local function read_value(text, at, lookup)
  local first = text:sub(at, at)
  if first == '"' then
    return double_quoted(text, at, lookup)
  elseif first == "'" then
    return text:match("^'([^']*)'()", at)
  end
  local line, after = text:match("^([^\n]*)()", at)
  local comment = (text:sub(at - 1, at - 1) .. line):find("%s#")
  return expand(line:sub(1, comment and comment - 1):match("^.*%S") or "", lookup), after
end

local function assignment(text, at)
  at = text:match("^export[ \t]+()", at) or text:match("^[Ss][Ee][Tt][ \t]+()[%a_]", at) or at
  at = text:match("^%$[Ee]nv:()", at) or at
  return text:match("^([%a_][%w_.-]*)[ \t]*=[ \t]*()", at)
end

---Messages name the line but never quote it, since it may hold a key.
---@param text string
---@param file string
---@param getenv fun(name: string): string? for `${NAME}`
---@return table<string, string>
function dotenv.parse(text, file, getenv)
  text = text:gsub("\r\n?", "\n"):gsub("\u{A0}", " "):gsub("\u{3000}", " ")
  local values, at = {}, 1
  local function lookup(name)
    return getenv(name) or values[name]
  end
  local function refuse(...)
    errors.at(file, select(2, text:sub(1, at):gsub("\n", "")) + 1, ...)
  end
  local function read_assignment()
    local name, start = assignment(text, at)
    if not name then
      local wide = text:match("^[^\n]*", at):find("＝", 1, true)
      refuse("expected NAME=value%s", wide and ", with = and not the full-width ＝" or "")
    end
    for _, quote in ipairs(TYPOGRAPHIC_QUOTES) do
      if text:sub(start, start + #quote - 1) == quote then
        refuse('the value of %s opens with the typographic quote %s; use " or no quotes', name, quote)
      end
    end
    local value, after = read_value(text, start, lookup)
    if not value then
      refuse("the quote that opens the value of %s is never closed", name)
    elseif text:find("^[ \t]*[^%s#]", after) then
      refuse("there is text after the closing quote of %s", name)
    end
    values[name], at = value, assert(after)
  end
  while text:find("%S", at) do
    at = text:find("%S", at) --[[@as integer]]
    if text:sub(at, at) ~= "#" then
      read_assignment()
    end
    at = text:match("^[^\n]*()", at)
  end
  return values
end

return dotenv
