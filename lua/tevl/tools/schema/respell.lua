-- Mends keywords that would else constrain nothing. Gemini writes types in capitals and bounds as text, and BFCL
-- writes types as Python does.
local json = require("tevl.base").json
local structure = require "tevl.tools.schema.structure"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local types = require "tevl.tools.schema.types"

local BOUNDS = text.word_set "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems"
local OWN_TYPES = text.word_set "string number integer boolean null array object any"
local OTHER_TYPES = {
  dict = "object",
  list = "array",
  tuple = "array",
  float = "number",
  double = "number",
  int = "integer",
  str = "string",
  bool = "boolean",
}

local function rename(name)
  local lower = type(name) == "string" and name:lower()
  return OTHER_TYPES[lower] or OWN_TYPES[lower] and lower or name
end

---@param root any
---@return any copy
return function(root)
  return structure.map(root, function(node)
    node.type = json.is_array(node.type) and tables.map(node.type, rename) or rename(node.type)
    if node.type == "any" then
      node.type = nil
    end
    for key in pairs(BOUNDS) do
      if type(node[key]) == "string" then
        node[key] = types.readers.number(node[key]) or node[key]
      end
    end
  end)
end
