-- The tools and prompts that several tests share, and the means to declare more.

local json = require("tevl.base").json
local tables = require("tevl.base").tables

local toolbox = {}

---An object's schema, with every property required and no other allowed.
---@param ... any names and schemas, in turn
---@return table
function toolbox.object(...)
  local listed, names, properties = { ... }, {}, {}
  for index = 1, #listed, 2 do
    names[#names + 1], properties[listed[index]] = listed[index], listed[index + 1]
  end
  local schema = { type = "object", properties = json.ordered(properties, names), additionalProperties = false }
  schema.required = names[1] and names
  return json.ordered(schema, { "type", "properties", "required" })
end

---@param name string
---@param description string
---@param parameters table
---@return table tool in chat-completions shape
function toolbox.tool(name, description, parameters)
  return { type = "function", ["function"] = { name = name, description = description, parameters = parameters } }
end

local object, tool = toolbox.object, toolbox.tool
local STRING = { type = "string" }

toolbox.STRING = STRING
toolbox.WEATHER = tool("get_weather", "Get the current weather in one city.", object("city", STRING))
toolbox.TIME = tool("get_local_time", "Get the current time in one city.", object("city", STRING))
toolbox.NOTE = tool("save_note", "Save a note, exactly as it is given.", object("text", STRING))
toolbox.ALL = { toolbox.TIME, toolbox.WEATHER, toolbox.NOTE }

toolbox.ONE_CITY = "What is the weather in Oslo right now?"
toolbox.TWO_CITIES = "What is the weather right now in Oslo and in Lima? Look up both at once."
toolbox.SAVE = "Save a note with exactly this text, and change nothing in it:\n\n"

local DEGREES = { oslo = 13, lima = 27 }

---What the tools answer to each call of a reply.
---@param made tevl.Exchange
---@return table[]
function toolbox.weather_for(made)
  return tables.map(made.calls, function(call)
    local city = json.as_text((call.args or {}).city)
    return { city = city, degrees_celsius = DEGREES[city:lower():match "%a+"] or 20, sky = "cloudy" }
  end)
end

toolbox.DEGREES = DEGREES
toolbox.SHARED = { toolbox.ALL, toolbox.ONE_CITY, toolbox.TWO_CITIES, toolbox.SAVE, DEGREES }

return toolbox
