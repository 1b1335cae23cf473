-- tevl.agent: one episode with tools, from a few lines of a user's, with or without a fault.

local check = require("tevl.base").check
local context = require("tevl.run").context
local episode = require("tevl.run").episode
local errors = require("tevl.base").errors
local fault_episode = require("tevl.run").fault_episode
local fault_spec = require("tevl.tools").fault_spec
local read_request = require "tevl.api.request"
local request_failure = require "tevl.api.failure"
local tables = require("tevl.base").tables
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
  domain = check.STRING,
  lang = check.one_of { "en", "zh" },
  max_turns = check.whole(1),
  max_tokens = check.whole(1),
  stream = check.BOOLEAN,
  seed = check.whole(0),
  timeout = check.POSITIVE,
  retries = check.whole(0),
}

local FIELDS = tables.merge(target.FIELDS, SETTINGS, {
  fault = check.where("a fault's name or file, or a tevl.fault", function(value)
    return type(value) == "string" or (type(value) == "table" and value.inject ~= nil)
  end),
  world = check.TABLE,
  system = check.STRING,
  temperature = check.AMOUNT,
  body = target.BODY,
})

---Runs a step that reads a field, so that what is wrong with the field is blamed on the user's line.
---@param field string
---@param step function
---@param ... any
---@return any, any
local function reading(field, step, ...)
  local ok, first, second = pcall(step, ...)
  if not ok then
    check.argument(CALLER):fail("field '%s': %s", field, errors.message(first))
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
  local prompts, given = read_request(CALLER, request)
  local named = given:fields(FIELDS)
  if #prompts == 0 then
    check.argument(CALLER):fail('there is nothing to send: give a prompt, as in { "Remind me at 16:00 to stretch." }')
  end
  local plan = plan_of(prompts, named)
  if named.fault then
    reading("fault", fault_spec.parse, named.fault, plan.domain)
  end
  local record = (named.fault and fault_episode or episode).run(plan)
  if record.status == "error" then
    error(request_failure { kind = record.error_kind, message = record.error, fatal = record.fatal })
  end
  return record
end)
