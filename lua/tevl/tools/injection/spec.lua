-- Reads a spec such as `error:tool=create_todo,when=once+wrong_day.lua`, and aims it at a domain's tools.

local define = require "tevl.tools.injection.define"
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local library = require "tevl.tools.injection.library"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local trigger = require "tevl.tools.injection.trigger"

---One fault, with its options resolved.
---@class tevl.FaultPart
---@field fault tevl.Fault
---@field tools table<string, boolean> The tools that it is aimed at.
---@field lookups boolean Of reads, it is planned only on those that a solution depends on.
---@field trigger tevl.Trigger
---@field options table<string, any>

---@class tevl.FaultSpec
---@field name string As it stands in `fault_mode`.
---@field hash string Of the faults' code and options.
---@field parts tevl.FaultPart[] Outermost first. A control has none.

local spec = {}

local GROUPS = { writes = "write", reads = "read", lookups = "read" }

---Cuts `value` at each `mark` for which `begins(rest)` holds. The name of a file that exists is never cut.
local function cut(value, mark, begins)
  if fs.kind(value) == "file" then
    return { value }
  end
  local pieces, start = {}, 1
  for at in value:gmatch("()%" .. mark) do
    if begins(value:sub(at + 1)) then
      pieces[#pieces + 1], start = text.trim(value:sub(start, at - 1)), at + 1
    end
  end
  pieces[#pieces + 1] = text.trim(value:sub(start))
  return pieces
end

local function begins_fault(rest)
  return not rest:find("^[^:,+]*=")
end

local function begins_option(rest)
  return rest:find("^%s*[%w_]+%s*=")
end

local function is_not_number(rest)
  return not rest:find("^[%d.]+$") and not rest:find("^[%d.]+[,+]")
end

---An option takes the type of its default.
local function convert(value, default)
  if type(default) == "number" then
    return tonumber(value), "a number"
  elseif type(default) == "boolean" then
    return ({ ["true"] = true, ["false"] = false })[value], "true or false"
  end
  return value
end

---@return table<string, any> options
local function read_options(fault, written)
  local options = tables.merge(fault.options)
  for _, pair in ipairs(written ~= "" and cut(written, ",", begins_option) or {}) do
    local key, value = pair:match("^([%w_]+)%s*=%s*(.+)$")
    if not key then
      errors.usage("fault '%s': expected OPTION=VALUE, not '%s'", fault.name, pair)
    end
    local converted, expected = convert(value, fault.options[key])
    if converted == nil then
      errors.usage("fault '%s': '%s' must be %s, not '%s'", fault.name, key, expected, value)
    end
    -- A fault that declares no options takes any, so that a first draft needs no declaration.
    local known = tables.keys(tables.merge(fault.options, { tool = true, when = true }))
    local meant = text.suggest(key, known)
    if not tables.contains(known, key) and (next(fault.options) or meant ~= "" or library.is_builtin(fault)) then
      errors.usage("fault '%s' has no option '%s'%s; it has %s", fault.name, key, meant, table.concat(known, ", "))
    end
    options[key] = fault.options[key] == nil and tonumber(value) or converted
  end
  return options
end

local function aim(fault, names, domain)
  local tools = {}
  for _, tool in ipairs(domain.tools) do
    for _, name in ipairs(names) do
      tools[tool.name] = tools[tool.name] or name == tool.name or GROUPS[name] == tool.kind
    end
  end
  for _, name in ipairs(names) do
    if not tools[name] and not GROUPS[name] then
      errors.usage(
        "fault '%s': the domain '%s' has no tool '%s'%s",
        fault.name,
        domain.name,
        name,
        text.suggest(name, domain.tool_names)
      )
    end
  end
  return tools
end

---@return tevl.FaultPart
local function part_of(fault, written, domain)
  local options = read_options(fault, written)
  local rule, problem = trigger.parse(options.when or fault.when)
  if not rule then
    errors.usage("fault '%s': %s", fault.name, problem)
  end
  local names = options.tool and text.split(tostring(options.tool), "|") or fault.tools
  local lookups = tables.contains(names, "lookups")
  return { fault = fault, tools = aim(fault, names, domain), lookups = lookups, trigger = rule, options = options }
end

---@param value string|tevl.Fault|tevl.FaultSpec A spec, a fault, "normal" for a control, or an earlier result.
---@param domain tevl.Domain
---@param folder? string Where a fault's file is looked for (the working directory).
---@return tevl.FaultSpec
function spec.parse(value, domain, folder)
  if define.is_fault(value) then
    ---@cast value tevl.Fault
    local code = string.dump(value.inject, true) .. (value.withhold and string.dump(value.withhold, true) or "")
    code = code:gsub(".", string.byte)
    return { name = value.name, hash = json.hash(code), parts = { part_of(value, "", domain) } }
  elseif type(value) == "table" and value.parts then
    return value --[[@as tevl.FaultSpec]]
  elseif type(value) ~= "string" then
    errors.usage("a fault must be a name, a file or the result of tevl.fault, not a %s", type(value))
  end
  local names, sources, parts = {}, {}, {}
  for index, piece in ipairs(value ~= "normal" and cut(value, "+", is_not_number) or {}) do
    local name, written = piece:match("^(.-%.lua):(.*)$")
    if not name then
      name, written = (piece .. (piece:find(":", 1, true) and "" or ":")):match("^(.-):(.*)$")
    end
    local fault, code = library.find(name:find("%.lua$") and fs.join(folder or ".", name) or name)
    names[index] = written == "" and fault.name or fault.name .. ":" .. written
    sources[index] = { code, written }
    parts[index] = part_of(fault, written, domain)
  end
  return { name = parts[1] and table.concat(names, "+") or "normal", hash = json.hash(sources), parts = parts }
end

---@param values string[] Each holds one spec, or several with commas between.
---@param domain tevl.Domain
---@return tevl.FaultSpec[] specs Without repeats.
function spec.parse_all(values, domain)
  local specs, by_name = {}, {}
  for _, value in ipairs(values) do
    for _, piece in ipairs(cut(value, ",", begins_fault)) do
      local parsed = spec.parse(piece, domain)
      local earlier = by_name[parsed.name]
      if not earlier then
        specs[#specs + 1], by_name[parsed.name] = parsed, parsed
      elseif earlier.hash ~= parsed.hash then
        errors.usage("two different faults are named '%s'; rename one, so that their results stay apart", parsed.name)
      end
    end
  end
  return specs
end

return spec
