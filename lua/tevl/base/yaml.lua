-- YAML 1.2 that remembers its lines and the order of its keys.
local core = require "tevl.core"
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local limits = require "tevl.base.limits"
local text = require "tevl.base.text"

local yaml = {}

-- libyaml says what it expected. These are the usual reasons, which are hard to see on the page.
local CAUSES = {
  { "^ *\t", "this line is indented with a tab: use spaces" },
  { "^```", "this line is a Markdown fence: remove it" },
  { "\u{A0}", "line %d has a no-break space: use a plain one" },
  { "\u{3000}", "line %d has a full-width space: use a plain one" },
  { "^[%w_ -]+：", "line %d has a full-width colon after its key: use ': '" },
  { "[{[][^}%]]* #[^ ].*[}%]]", "on line %d, ' #' starts a comment: put the text in quotes" },
}

-- Searching a longer line would take the square of its length.
local SEARCHED_BYTES = 1000

---libyaml often notices a mistake only on the line after it.
local function likely_cause(source, number)
  local lines = text.split(source, "\n")
  for _, cause in ipairs(CAUSES) do
    for near = number, cause[2]:find "^this" and number or number - 1, -1 do
      if (lines[near] or ""):sub(1, SEARCHED_BYTES):find(cause[1]) then
        return cause[2]:format(near)
      end
    end
  end
end

---Raises a usage error with the line of any mistake.
---@param source string
---@param name? string where the text came from
---@return any value json.null for an empty document
function yaml.decode(source, name)
  local parsed, value = pcall(core.yaml.parse, source, limits.yaml_values)
  if parsed then
    return value
  elseif type(value) ~= "table" then
    error(value, 0)
  end
  local cause = likely_cause(source, value.line)
  errors.at(name or "YAML", value.line, "%s", cause and ("%s (%s)"):format(value.message, cause) or value.message)
end

---@param path string
---@return any
function yaml.load(path)
  local source, problem = fs.read(path)
  return yaml.decode(assert(source or errors.usage("%s", problem)), path)
end

---The line of a key or an index in a decoded map or list, or else of the collection itself.
---@param collection any
---@param key? string|integer
---@return integer?
function yaml.line(collection, key)
  local origin = type(collection) == "table" and getmetatable(collection)
  return origin and origin.lines and (origin.lines[key] or origin.line) or nil
end

---Whether `yaml.written` knows anything in this value, at any depth.
---@param value any
---@return boolean
function yaml.has_written(value)
  local origin = type(value) == "table" and getmetatable(value)
  return origin and origin.written ~= nil or false
end

---What stands in the source for a value that may say less than that: see core/bind/yaml.c.
---@param collection any
---@param key string|integer
---@return string? scalar
---@return string? comment with the white space before it
function yaml.written(collection, key)
  local origin = type(collection) == "table" and getmetatable(collection)
  local source = origin and origin.written and origin.written[key]
  if not source then
    return nil
  end
  local at = source:find "%f[ \t][ \t]+#"
  return source:sub(1, at and at - 1), at and source:sub(at)
end

-- Plain here, but not text to a YAML 1.1 reader or to this one.
local TYPED = { null = true, ["true"] = true, ["false"] = true, yes = true, no = true, on = true, off = true }

local function scalar(value)
  if type(value) ~= "string" then
    return json.encode(value)
  end
  if value:find "^[%a_][%w_ .,/()'-]*$" and not value:find " $" and not TYPED[value:lower()] then
    return value
  end
  -- JSON leaves these bare, but YAML refuses them or reads them as line ends.
  return (
    json.encode(value):gsub("[\x7F\xC2\xE2\xEF][\x80-\xBF]*", function(character)
      local code = utf8.codepoint(character)
      local is_special = code <= 0x9F or code == 0x2028 or code == 0x2029 or code == 0xFEFF or code >= 0xFFFE
      return is_special and ("\\u%04x"):format(code) or nil
    end)
  )
end

local function is_block(value)
  return type(value) == "table" and next(value) ~= nil
end

local function block(value, indent)
  if not is_block(value) then
    return scalar(value)
  end
  local lines, deeper = {}, indent .. "  "
  if json.is_array(value) then
    for index, item in ipairs(value) do
      lines[index] = "- " .. block(item, deeper)
    end
  else
    for index, key in ipairs(json.keys(value)) do
      local gap = is_block(value[key]) and "\n" .. deeper or " "
      lines[index] = scalar(tostring(key)) .. ":" .. gap .. block(value[key], deeper)
    end
  end
  return table.concat(lines, "\n" .. indent)
end

---@param value any
---@return string
function yaml.encode(value)
  json.encode(value) -- refuses what YAML could not hold either, such as a cycle
  return block(value, "") .. "\n"
end

return yaml
