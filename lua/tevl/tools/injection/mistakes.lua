-- Finds what a fault's author got wrong in a call that the fault passes on. The tool would refuse such a call or ignore
-- the change, and the model would be scored on a fault that nobody meant.
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local mistakes = {}

-- Many schemas take any key, so a misspelt one must be looked for.
local function added_name(node, root, asked, sent)
  if type(sent) ~= "table" then
    return nil
  end
  node, asked = schema.resolve(node, root), type(asked) == "table" and asked or {}
  local known = json.is_object(node.properties) and node.properties or nil
  for key, value in pairs(sent) do
    if known and not (known[key] or node.additionalProperties) and asked[key] == nil then
      return ("unknown argument '%s'%s"):format(key, text.suggest(key, json.keys(known)))
    end
    local inner = added_name(known and known[key] or node.items, root, asked[key], value)
    if inner then
      return inner
    end
  end
end

local function refusal(parameters, call)
  return select(2, schema.check(parameters, call.args, call.world and call.world.now))
end

---@param parameters table the schema of the tool that both calls are to
---@param given { args: table, world: tevl.World? } the call that the fault was given
---@param sent { args: table, world: tevl.World? } the one that it passes on
---@return string? mistake
function mistakes.of_arguments(parameters, given, sent)
  if tables.equal(given.args, sent.args) then
    return nil
  end
  local problem = refusal(parameters, sent)
  -- In planning, a solution's call may not fit the schema to begin with.
  if problem and not refusal(parameters, given) then
    return problem
  end
  return added_name(parameters, parameters, given.args, sent.args)
end

---@param domain tevl.Domain
---@param given tevl.Call
---@param sent tevl.Call
---@return string? mistake
function mistakes.of_call(domain, given, sent)
  local tool = domain.tool(sent.name)
  local problem
  if not tool then
    return ("it calls the unknown tool '%s'%s"):format(sent.name, text.suggest(sent.name, domain.tool_names))
  elseif sent.name == given.name then
    problem = mistakes.of_arguments(tool.parameters, given, sent)
  else
    problem = refusal(tool.parameters, sent) or added_name(tool.parameters, tool.parameters, nil, sent.args)
  end
  return problem and ("it sends %s a call that does not fit its schema: %s"):format(sent.name, problem)
end

return mistakes
