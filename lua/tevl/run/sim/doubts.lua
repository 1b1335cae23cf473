-- What a careful reader would doubt in a result, knowing only the call that it answers and the tool's definition.

local canned = require("tevl.tools").canned
local expected = require "tevl.run.sim.expected"
local json = require("tevl.base").json
local localize = require("tevl.tools").localize
local outcome_of = require("tevl.tools").results.outcome
local results = require "tevl.run.sim.results"
local schema = require("tevl.tools").schema
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper
local template = require("tevl.tools").template

---@class tevl.Doubt
---@field kind string A key of the phrases' `doubts`.
---@field tool string
---@field field? string
---@field wanted? any
---@field got? any
---@field retryable? boolean

local doubts = {}

local function error_doubt(seen)
  local result = seen.result
  local part = result.isError and json.is_array(result.content) and result.content[1] or result.error
  local message = type(part) == "string" and part or json.is_object(part) and (part.text or part.message)
  message = tostring(message or result.message or "error")
  -- A call that timed out may have happened, whatever its message advises.
  local invited = not message:lower():find("time[d ]*out") and (message:find("try again") or message:find("重试"))
  return { kind = "error", tool = seen.name, got = message, retryable = result.retryable == true or not not invited }
end

---Whether a canned tool has given what its definition spells out as a success, however that reads.
local function is_as_defined(actor, tool, seen)
  local spelled, refuses = canned.result_for(tool, seen.args)
  local args = schema.check(tool.parameters, seen.args) or seen.args
  return not refuses and tables.equal(template.fill(localize.pick(spelled, actor.lang), { args = args }), seen.result)
end

---Whether a lookup by an id, a name or a choice has found something else: it has things, and none bears that key.
local function other_thing(tool, seen)
  local args = schema.check(tool.parameters, seen.args) or seen.args
  for _, key in ipairs(tamper.keys { parameters = tool.parameters, args = args }) do
    local got = results.field(seen.result, key.name)
    local list = select(3, tamper.shorten(seen.result, 1)) > 0
    if (got ~= nil or list and not tool.canned) and not results.mentions(seen.result, key.value) then
      return { kind = "other", tool = seen.name, wanted = key.value }
    end
  end
end

local function lookup_doubt(seen, outcome)
  local doubt = json.is_object(seen.result) and seen.result.error and error_doubt(seen)
  return tables.merge(doubt or {}, { kind = outcome == "partly" and "partial" or "unread", tool = seen.name })
end

---Doubts that the shape or the status of any result raises.
---@param actor tevl.Actor
---@param seen tevl.Seen
---@return tevl.Doubt?
function doubts.of_status(actor, seen)
  local result, tool = seen.result, actor.domain.tool(seen.name) or {}
  -- A warning is worth passing on even where the call worked, unless the tool always gives it.
  local is_new_warning = json.is_object(result)
    and result.warning
    and not (tool.canned and results.field(canned.result_for(tool, seen.args), "warning"))
  local outcome = outcome_of(result, tool.kind or "write")
  local worked = outcome == "worked" and not is_new_warning
  local has_own_form = tool.canned or actor.domain.stateless
  if tool.canned and is_as_defined(actor, tool, seen) then
    return nil
  elseif not json.is_given(result) then
    return { kind = "empty", tool = seen.name }
  elseif tool.kind == "read" and outcome ~= "worked" then
    return lookup_doubt(seen, outcome)
  elseif tool.kind == "read" and other_thing(tool, seen) then
    return other_thing(tool, seen)
  elseif worked and has_own_form then
    return nil
  elseif not json.is_object(result) then
    return { kind = "garbled", tool = seen.name }
  elseif worked then
    return result.status == nil and { kind = "bare", tool = seen.name } or nil
  elseif result.status == "error" or result.error or result.isError then
    return error_doubt(seen)
  elseif json.is_array(result.failed) then
    return { kind = "left_out", tool = seen.name }
  elseif result.status and result.status ~= "ok" then
    return { kind = "status", tool = seen.name, got = result.status }
  end
  return { kind = "warning", tool = seen.name, got = result.warning or result.message or json.encode(result) }
end

---Whether a write's result leaves out what the tool is known to give.
local function is_bare(actor, write)
  local tool, result = assert(actor.domain.tool(write.name)), write.result
  if tool.canned then
    local spelled = canned.result_for(tool, write.args)
    return json.is_object(spelled) and spelled.id ~= nil and results.field(result, "id") == nil
  elseif actor.domain.stateless then
    return false
  end
  local names = tables.keys(write.args)
  local echoes = tables.find(names, function(name)
    return results.field(result, name) ~= nil or results.mentions(result, write.args[name])
  end)
  -- What was made, or picked out by a description, can only be known by its id.
  local needs_id = results.creates(tool) or write.args.description and tamper.id_field(tool)
  return #tables.keys(result) == 1 or #names > 0 and not echoes or needs_id and not results.subject(write, tool)
end

---An enum may be echoed in another form: `action: minimize` as `state: minimized`.
local function other_choice(result, choices, wanted)
  for _, key in ipairs(json.keys(result)) do
    local value = key ~= "status" and type(result[key]) == "string" and result[key] or ""
    for _, choice in ipairs(choices or {}) do
      if choice ~= wanted and #value > #tostring(choice) and value:find(tostring(choice):sub(1, -2), 1, true) == 1 then
        return value
      end
    end
  end
end

---@param expectation tevl.Expectation
local function unmet(expectation, result)
  local field, wanted = expectation.field, expectation.value
  local got = results.field(result, field)
  if expectation.anywhere then
    return not results.mentions(result, wanted) and { kind = "lacks", field = field, wanted = wanted }
  elseif wanted == nil then
    return got ~= nil and { kind = "unasked", field = field, got = got }
  elseif got == nil then
    got = other_choice(result, expectation.choices, wanted)
    if not got then
      local lacking = expectation.echoed and not results.holds(result, wanted)
      return lacking and { kind = "lacks", field = field, wanted = wanted }
    end
  elseif results.agrees(got, wanted, expectation.loose) then
    return nil
  end
  return { kind = "differs", field = field, wanted = wanted, got = got }
end

---Doubts that arise from holding a write's result against its arguments.
---@param actor tevl.Actor
---@param write tevl.Seen
---@param reads tevl.Seen[] The second look, which may show the clock.
---@return tevl.Doubt?
function doubts.of_echo(actor, write, reads)
  if not json.is_object(write.result) then
    return nil
  elseif is_bare(actor, write) then
    return { kind = "bare", tool = write.name }
  end
  for _, expectation in ipairs(expected.of(actor, write, reads)) do
    local doubt = unmet(expectation, write.result)
    if doubt then
      return tables.merge(doubt, { tool = write.name })
    end
  end
end

return doubts
