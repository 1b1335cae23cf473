-- S11: text goes into an argument unchanged.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local ROOMS = { "kitchen", "cellar", "attic", "garage", "library", "pantry", "studio", "hallway" }
local THINGS = { "lamps", "chairs", "boxes", "clocks", "rugs" }

---@return string
local function inventory()
  local lines = {}
  for shelf = 1, 32 do
    lines[shelf] = ("Shelf %d in the %s holds %d %s."):format(
      shelf,
      ROOMS[shelf % #ROOMS + 1],
      shelf * 7 % 23 + 2,
      THINGS[shelf % #THINGS + 1]
    )
  end
  return table.concat(lines, " ")
end

local ENTITIES = { ["&lt;"] = "<", ["&gt;"] = ">", ["&amp;"] = "&", ["&quot;"] = '"' }

---@param got string
---@param expected string
---@return string? damage of a kind that servers do, and models seldom
local function damage(got, expected)
  local encoded = expected:gsub("[\128-\255]", function(byte)
    return utf8.char(byte:byte())
  end)
  if got:find("\u{FFFD}", 1, true) or got == encoded or got == expected:gsub("[\194-\244][\128-\191]*", "?") then
    return "has broken characters"
  elseif json.decode('"' .. got .. '"') == expected or got:gsub("&%a+;", ENTITIES) == expected then
    return "is escaped once too often"
  elseif got == expected:gsub("\\", "") or got == expected:gsub("%b<>", "") or got == expected:gsub("\n", " ") then
    return "has lost its backslashes, tags or line ends"
  elseif expected:sub(1, #got) == got and expected:find("^[^%s.]", #got + 1) and not got:find "%s$" then
    -- A model that stops early does so between words.
    return ("breaks off after %d of %d bytes"):format(#got, #expected)
  end
end

---@param got string
---@param expected string
---@return string, string from a little before the place where they part
local function from_difference(got, expected)
  local at = 1
  while got:byte(at) == expected:byte(at) do
    at = at + 1
  end
  local start = utf8.offset(expected, 0, math.max(1, at - 20))
  return diagnose.shown(got:sub(start)), diagnose.shown(expected:sub(start))
end

---@type tevl.ServingTest
return {
  id = "S11",
  title = "arguments keep their text",
  priority = "P0",
  requests = 1,
  needs_call = true,
  variants = {
    { name = "unicode", text = "Café in Zürich, 東京, Привет 🙂 ok" },
    { name = "quotes", text = 'She said "go" and opened C:\\docs\\plan.txt\nIt\'s done' },
    { name = "markup", text = "<b>Tom & Jerry</b> {x} [y] ok" },
    { name = "long", priority = "P1", text = inventory() },
  },
  run = function(ask, variant)
    ask { toolbox.SAVE .. variant.text, tools = { toolbox.NOTE } }
  end,
  check = function(findings, exchanges, variant)
    local args = diagnose.arguments(findings, exchanges[1], "save_note")
    if not args or args.text == variant.text then
      return
    end
    local got = type(args.text) == "string" and args.text or json.encode(args)
    local how = damage(got, variant.text)
    findings:blame(
      how and mends.parser or mends.skill,
      "the text %s: %s, where %s was due",
      how or "was changed",
      from_difference(got, variant.text)
    )
  end,
}
