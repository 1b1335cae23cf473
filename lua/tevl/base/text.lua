-- Text by characters and columns, not by bytes.
local core = require("tevl.core").text

local text = {}

---NFKC with letter case folded: the form in which to compare.
---@type fun(s: string): string
text.fold = core.fold

---NFKC, which also turns full-width digits and signs into plain ones.
---@type fun(s: string): string
text.normalize = core.normalize

---With U+FFFD for each byte that is not UTF-8.
---@type fun(s: string): string
text.valid = core.valid

---With U+FFFD for every control character but newline and tab.
---@type fun(s: string): string
text.printable = core.printable

---The edits, in characters, that turn one into the other.
---@type fun(a: string, b: string): integer
text.distance = core.distance

---@param s string
---@return integer columns
function text.width(s)
  return (core.width(s))
end

---@param s string
---@param width integer
---@param align? "left"|"right" where the text stands; left by default
---@return string
function text.pad(s, width, align)
  local space = (" "):rep(width - core.width(s))
  return align == "right" and space .. s or s .. space
end

---Cuts to at most `width` columns, the last of which is then an ellipsis.
---@param s string
---@param width integer
---@return string
function text.truncate(s, width)
  if select(2, core.width(s, width)) == #s then
    return s
  end
  return s:sub(1, (select(2, core.width(s, width - 1)))) .. "…"
end

---@type fun(s: string): string
text.trim = core.trim

---@type fun(s: string): boolean
text.is_ascii = core.is_ascii

---Takes pairs of plain texts, not patterns. For each pair in turn, every `old` becomes `new`.
---@type fun(s: string, old: string, new: string, ...: string): string
text.replace = core.replace

---@param s string
---@param separator string plain text, not a pattern
---@return string[]
function text.split(s, separator)
  if separator == "" then
    error("text.split: the separator is empty", 2)
  end
  local parts, from = {}, 1
  while true do
    local first, last = s:find(separator, from, true)
    parts[#parts + 1] = s:sub(from, first and first - 1)
    if not last then
      return parts
    end
    from = last + 1
  end
end

---@param words string with white space between
---@return table<string, true>
function text.word_set(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

---A Lua pattern that matches just this text.
---@param s string
---@return string
function text.literal(s)
  return (s:gsub("%p", "%%%0"))
end

---The capture of the first of these patterns that gives more than white space, trimmed.
---@param s string
---@param patterns string[]
---@return string?
function text.first_capture(s, patterns)
  for _, pattern in ipairs(patterns) do
    local found = s:match(pattern)
    if found and text.trim(found) ~= "" then
      return text.trim(found)
    end
  end
end

-- Plain text that every match of a pattern holds: its longest run of characters that stand for themselves.
local function required_text(pattern)
  local bare = pattern:gsub("%%b..", "."):gsub("%%%W", "."):gsub("%b[]", "."):gsub("%%%w", "."):gsub(".[*?-]", ".")
  local longest = ""
  for run in (bare:find "[%[%]]" and "" or bare):gmatch "[^.+^$()]+" do
    longest = #run > #longest and run or longest
  end
  return longest
end

---A search for any of these Lua patterns.
---@param patterns string[]
---@return fun(s: string): integer? # Where the first pattern in the list that matches does so.
function text.finder(patterns)
  local required, find = {}, string.find
  for index, pattern in ipairs(patterns) do
    required[index] = required_text(pattern)
  end
  return function(s)
    for index = 1, #patterns do
      -- A plain search is many times quicker, and rules nearly all out.
      local at = find(s, required[index], 1, true) and find(s, patterns[index])
      if at then
        return at
      end
    end
  end
end

---@param word any
---@param candidates string[]
---@return string hint " (did you mean 'x'?)", or nothing when no candidate is near
function text.suggest(word, candidates)
  local folded = text.fold(tostring(word):sub(1, 200))
  local best, nearest = nil, math.max(2, #folded // 3) + 1
  for _, candidate in ipairs(candidates) do
    local distance = text.distance(folded, text.fold(candidate))
    if distance < nearest and distance < math.max(#folded, #candidate) then
      best, nearest = candidate, distance
    end
  end
  return best and (" (did you mean '%s'?)"):format(best) or ""
end

---Words as a line for a POSIX shell, each quoted if it needs to be.
---@param words string[]
---@return string
function text.shell_words(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = word:find "^[%w_@%%+=:,./-]+$" and word or "'" .. word:gsub("'", "'\\''") .. "'"
  end
  return table.concat(quoted, " ")
end

return text
