-- S10: arguments fit a hard schema, and hold the values that were asked for.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local misfit = require "tevl.score.endpoint.serving.fit"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local object, tool, STRING = toolbox.object, toolbox.tool, toolbox.STRING
local INTEGER, POINT = { type = "integer" }, { ["$ref"] = "#/$defs/Point" }

-- stylua: ignore
local VARIANTS = {
  { name = "nested",
    prompt = 'Place an order for the customer "Ada": 2 of the item "pen" and 5 of the item "ink".',
    tool = tool("place_order", "Place an order.", object("customer", object("name", STRING),
      "lines", { type = "array", items = object("item", STRING, "quantity", INTEGER) })),
    args = { customer = { name = "Ada" }, lines = { { item = "pen", quantity = 2 }, { item = "ink", quantity = 5 } } } },
  { name = "ref", priority = "P1", prompt = "Draw a line from column 1, row 2 to column 8, row 9.",
    tool = tool("draw_line", "Draw a line.", tables.merge(object("start", POINT, "end", POINT),
      { ["$defs"] = { Point = object("col", INTEGER, "row", INTEGER) } })),
    args = { start = { col = 1, row = 2 }, ["end"] = { col = 8, row = 9 } } },
  { name = "any_of", priority = "P1", prompt = "Set the width to 640 pixels, and the height to auto.",
    tool = tool("set_size", "Set a picture's size.", object(
      "width", { anyOf = { { type = "string", enum = { "auto" } }, INTEGER } },
      "height", { anyOf = { INTEGER, { type = "string", enum = { "auto" } } } })),
    args = { width = 640, height = "auto" } },
  { name = "enum", prompt = "Ship it by overnight air.",
    tool = tool("set_shipping", "Choose how to ship.",
      object("method", { type = "string", enum = { "GROUND_ECONOMY", "AIR_OVERNIGHT", "SEA_FREIGHT" } })),
    args = { method = "AIR_OVERNIGHT" } },
  { name = "scalars",
    prompt = 'Set the freezer with the serial "1200" to -18 degrees, with a tolerance of 0.5 and the alarm on.',
    tool = tool("set_freezer", "Set a freezer.", object("serial", STRING,
      "degrees", { type = "integer", minimum = -30, maximum = 0 },
      "tolerance", { type = "number" }, "alarm", { type = "boolean" })),
    args = { serial = "1200", degrees = -18, tolerance = 0.5, alarm = true } },
  { name = "long_integer", priority = "P1", prompt = "Open the post with the id 9007199254740993.",
    tool = tool("open_post", "Open a post.", object("id", INTEGER)),
    args = { id = 9007199254740993 } },
  { name = "null", priority = "P1", prompt = "Set the assignee of ticket 7 to null.",
    tool = tool("assign_ticket", "Assign a ticket to a person, or with null to nobody.",
      object("ticket", INTEGER, "assignee", { type = { "string", "null" } })),
    args = { ticket = 7, assignee = json.null } },
  { name = "empty", prompt = "List the printers.",
    tool = tool("list_printers", "List the printers.", object()), args = {} },
}

---Whether a value is the expected one as a parser spoils it: with another type, or rounded to a float.
---@param got any
---@param expected any
---@return boolean
local function is_mangled(got, expected)
  if type(got) == "table" and type(expected) == "table" then
    return tables.find(tables.keys(expected), function(key)
      return is_mangled(got[key], expected[key])
    end) ~= nil
  elseif type(got) == "number" and type(expected) == "number" then
    return got ~= expected and got + 0.0 == expected + 0.0
  elseif type(got) == "string" and type(expected) ~= "string" then
    return tables.equal(json.decode(got), expected) or json.decode(got:lower()) == expected
  end
  return type(expected) == "string" and type(got) == "number" and tonumber(expected) == got
end

---@type tevl.ServingTest
return {
  id = "S10",
  title = "arguments fit the schema",
  priority = "P0",
  requests = 1,
  needs_call = true,
  variants = VARIANTS,
  run = function(ask, variant)
    ask { variant.prompt, tools = { variant.tool } }
  end,
  check = function(findings, exchanges, variant)
    local declared = variant.tool["function"]
    local args = diagnose.arguments(findings, exchanges[1], declared.name)
    if not args then
      return
    end
    local got, expected, problem = diagnose.shown(args), diagnose.shown(variant.args), misfit(declared.parameters, args)
    if exchange.needed(exchanges[1], "args-empty") then
      findings:blame(mends.protocol, "the arguments came blank, which is not JSON; %s was due", expected)
    elseif is_mangled(args, variant.args) then
      findings:blame(mends.types, "a value came rounded or with another type: %s, where %s was due", got, expected)
    elseif problem then
      findings:blame(mends.misfit, "%s does not fit the schema: %s", got, problem)
    elseif not tables.equal(args, variant.args) then
      findings:blame(mends.skill, "the arguments fit, but are %s, where %s was due", got, expected)
    end
  end,
}
