-- tevl.agent: one episode with tools, from a few lines of a user's, with or without a fault.

local arguments = require "tevl.api.arguments"
local context = require "tevl.context"
local episode = require "tevl.episode"
local errors = require "tevl.errors"
local request_failure = require "tevl.api.failure"
local tables = require "tevl.tables"
local target = require "tevl.api.target"

---@class tevl.AgentRequest: tevl.Target
---@field [integer] string what the user says: a request, then any follow-ups
---@field fault? string|table as for --fault, a tevl.fault, or "normal" for a control; the record then has a verdict
---@field world? table the starting world, as in a case file; default: the domain's sample
---@field domain? string a domain file; default: --domain, else the assistant
---@field system? string the text of another system prompt
---@field lang? "en"|"zh"
---@field temperature? number
---@field max_turns? integer model turns for each user message
---@field max_tokens? integer
---@field stream? boolean
---@field seed? integer for chance in faults
---@field timeout? number seconds
---@field retries? integer
---@field body? table extra fields of every request

local CALLER = "tevl.agent"

-- These stand in for the command line's options of the same names.
local SETTINGS = {
  domain = arguments.STRING,
  lang = arguments.kind('"en" or "zh"', function(value)
    return value == "en" or value == "zh"
  end),
  max_turns = arguments.whole(1),
  max_tokens = arguments.whole(1),
  stream = arguments.BOOLEAN,
  seed = arguments.whole(0),
  timeout = arguments.DURATION,
  retries = arguments.whole(0),
}

local FIELDS = tables.merge(target.FIELDS, SETTINGS, {
  fault = arguments.kind("a fault's name or file, or a tevl.fault", function(value)
    return type(value) == "string" or (type(value) == "table" and value.inject ~= nil)
  end),
  world = arguments.TABLE,
  system = arguments.STRING,
  temperature = arguments.AMOUNT,
  body = arguments.TABLE,
})

---Runs a step that reads a field, so that what is wrong with the field is blamed on the user's line.
---@param field string
---@param step function
---@param ... any
---@return any, any
local function reading(field, step, ...)
  local ok, first, second = pcall(step, ...)
  if not ok then
    arguments.fail(CALLER, "field '%s': %s", field, errors.message(first))
  end
  return first, second
end

---@param prompts string[]
---@param named tevl.AgentRequest
---@return table plan for tevl.episode.run
local function plan_of(prompts, named)
  local current = context.current()
  local settings = tables.merge(current.settings)
  for name in pairs(SETTINGS) do
    if named[name] ~= nil then
      settings[name] = named[name]
    end
  end
  local domain, system = reading("domain", episode.prepare, settings)
  return {
    model = target.model(CALLER, named),
    case = reading("world", episode.from_prompts, prompts, domain, settings.lang or "en", named.world),
    domain = domain,
    system = named.system or system,
    temperature = named.temperature or current.temperature,
    params = named.body,
    fault = named.fault,
    settings = settings,
  }
end

return errors.framed(function(request)
  local prompts, named = arguments.read(CALLER, request, FIELDS)
  if #prompts == 0 then
    arguments.fail(CALLER, 'there is nothing to send: give a prompt, as in { "Remind me at 16:00 to stretch." }')
  end
  arguments.expect_json(CALLER, "field 'body'", named.body or {})
  local plan = plan_of(prompts, named)
  if named.fault then
    reading("fault", require("tevl.faults.spec").parse, named.fault, plan.domain)
  end
  local record = (named.fault and require "tevl.faults.episode" or episode).run(plan)
  if record.status == "error" then
    error(request_failure { kind = record.error_kind, message = record.error, fatal = record.fatal })
  end
  return record
end)
