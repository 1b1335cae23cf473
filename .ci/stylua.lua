-- StyLua for Lua 5.4 code: tevl .ci/stylua.lua -- [--check] FILE ...
-- conda-forge builds StyLua for Lua 5.1 alone. So each token that 5.1 lacks is swapped for one that it has, and
-- swapped back afterwards, which is safe because StyLua keeps the order of tokens.
local fs = require "tevl.base.fs"
local lpeg = require "lpeg"
local process = require "tevl.base.process"

local P, R, S = lpeg.P, lpeg.R, lpeg.S

local STAND_INS = { ["//"] = "/", ["<<"] = "..", [">>"] = "..", ["&"] = "+", ["|"] = "+", ["~"] = "-" }
for _, own in ipairs { "/", "..", "+", "-" } do
  STAND_INS[own] = own
end

local long_bracket = lpeg.Cmt("[" * lpeg.C(P "=" ^ 0) * "[", function(source, at, level)
  return select(2, source:find("]" .. level .. "]", at, true)) + 1
end)
local function quoted(mark)
  return mark * ("\\" * P(1) + (1 - P(mark))) ^ 0 * mark
end
local name = (R("az", "AZ", "09") + "_") ^ 1
local untouched = "--" * (long_bracket + (1 - P "\n") ^ 0) + long_bracket + quoted '"' + quoted "'" + "..." + "~="
local marked = "__" * lpeg.C(P "close" + "const") * "_"
local operator = P "//" + "<<" + ">>" + ".." + S "&|~/+-"

local function rewrite(source, words, on_operator)
  return lpeg.Cs((untouched + words + name + operator / on_operator + 1) ^ 0):match(source)
end

local function format(source, path)
  local originals, restored = {}, 0
  local attribute = P " " ^ 0 * "<" * lpeg.C(P "close" + "const") * ">" / "__%1_"
  local jump = "goto " * lpeg.C(name) / "goto__%1()" + "::" * lpeg.C(name) * "::" / "label__%1()"
  local masked = rewrite(source, attribute + jump, function(token)
    originals[#originals + 1] = token
    return STAND_INS[token]
  end)
  local stylua <close> = assert(process.spawn { os.getenv "STYLUA" or "stylua", "--stdin-filepath", path, "-" })
  stylua:write(masked)
  stylua:close_input()
  local formatted = stylua:read_all()
  assert(stylua:wait() == 0, "StyLua failed on " .. path)
  local unmask = lpeg.Cs((R("az", "AZ", "09") + "_" - marked) ^ 1 * (marked / " <%1>"))
    + "goto__" * lpeg.C(name) * "()" / "goto %1"
    + "label__" * lpeg.C(name) * "()" / "::%1::"
  return rewrite(formatted, unmask, function(token)
    restored = restored + 1
    return STAND_INS[originals[restored]] == token and originals[restored] or error("lost track of " .. path)
  end)
end

local checking, unformatted = false, 0
for _, path in ipairs { ... } do
  if path == "--check" then
    checking = true
  else
    local source = assert(fs.read(path))
    local formatted = format(source, path)
    if formatted ~= source and checking then
      unformatted = unformatted + 1
      print(path .. ": not formatted; run `make format`")
    elseif formatted ~= source then
      assert(fs.write(path, formatted))
    end
  end
end
os.exit(unformatted == 0)
