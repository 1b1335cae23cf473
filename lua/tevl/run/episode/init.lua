-- Plays one case with one model through the core's agent loop, and gives the record. Scoring is done elsewhere.
local Driver = require "tevl.run.episode.driver"
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local dispatcher = require("tevl.tools").dispatcher
local domains = require("tevl.tools").domain
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local judging = require "tevl.run.judging"
local meter = require "tevl.run.meter"
local real = require "tevl.run.real"
local scheduler = require("tevl.base").scheduler
local session = require "tevl.run.session"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local text = require("tevl.base").text

local episode = {}

---@class tevl.EpisodeOptions
---@field model tevl.Model
---@field case tevl.Case
---@field domain tevl.Domain
---@field settings tevl.Settings
---@field temperature number?
---@field system string? in place of the domain's prompt
---@field fault any? it is a fault episode, or a control
---@field backend tevl.Backend? between the model and the tools
---@field withheld tevl.Withheld[]? tools that the model is not offered
---@field params table? extra fields of every request

local prepared = setmetatable({}, { __mode = "k" })

local function read_prompt(path)
  dependencies.ignore(path)
  local prompt, problem = fs.read(path)
  prompt = text.trim(assert(prompt or errors.usage("--system: %s", problem)))
  return prompt ~= "" and prompt or errors.at(path, nil, "the system prompt is empty")
end

---What --domain and --system name, loaded once.
---@param settings tevl.Settings
---@return tevl.Domain
---@return string? system
function episode.prepare(settings)
  if not prepared[settings] then
    prepared[settings] = { domains.load(settings), settings.system and read_prompt(settings.system) }
  end
  return prepared[settings][1], prepared[settings][2]
end

---A case that expects nothing.
---@param prompts string[] what the user says, in turn
---@param domain tevl.Domain
---@param lang string
---@param setup table? the starting world, as in a case file
---@return tevl.Case
function episode.from_prompts(prompts, domain, lang, setup)
  local world, problem = domain:world(setup or domain.sample, lang)
  local rounds = tables.map(prompts, function(say)
    return { say = say }
  end)
  return { id = "probe", lang = lang, world = world or errors.usage("%s", problem), rounds = rounds }
end

---The system prompt of a case's episodes.
---@param case tevl.Case
---@param domain tevl.Domain
---@param system string? in place of the domain's prompt
---@return string
function episode.prompt(case, domain, system)
  local prompt = domain:prompt(case.lang, case.world, system)
  return case.instructions and prompt .. "\n\n" .. case.instructions or prompt
end

local function new_record(options)
  local case, domain = options.case, options.domain
  return {
    status = "ok",
    case_id = case.id,
    target_model = options.model.name,
    simulated = options.model.simulated == true,
    agent = options.model.agent and true,
    lang = case.lang,
    section = case.section,
    operation = case.operation,
    context = case.context,
    turns_type = case.turns,
    input = case.rounds[1].say,
    domain = domain.name,
    collections = domain.collections,
    world = not domain.stateless and case.world or nil,
    conversation = { { role = "system", content = episode.prompt(case, domain, options.system) } },
    rounds = {},
    steps = json.array(),
    turn_usage = json.array(),
    tool_calls = json.array(),
    tool_responses = json.array(),
    called_tools = json.array(),
    nudged = false,
    withheld = options.withheld,
  }
end

-- A domain may have thousands of logs, which its worlds do not list. A record describes those that it speaks of.
local function collections_in(record, all)
  local kept = {}
  for name in pairs(record.world) do
    kept[name] = all[name]
  end
  for _, name in ipairs(record.called_tools) do
    kept[name] = all[name]
  end
  for _, round in ipairs(record.rounds) do
    for _, alternative in ipairs(round.expect and round.expect.one_of or { round.expect }) do
      for _, want in ipairs(alternative.changes or {}) do
        kept[want.collection] = all[want.collection]
      end
    end
  end
  return kept
end

local function open_session(options, domain)
  local settings = options.settings
  return session.open(options.model, {
    case = options.case,
    domain = domain,
    tools = domain:schemas(options.case.lang),
    params = tables.merge({ temperature = options.temperature, max_tokens = settings.max_tokens }, options.params),
    stream = settings.stream,
    retries = settings.retries,
    timeout = settings.timeout or 600,
    verbose = settings.verbose,
  })
end

---Follows the episodes that this task and its children play from now on.
---@return { record: table? } latest what the last of them has noted, unscored, even if it is stopped part-way
function episode.follow()
  task.locals().latest_episode = {}
  return task.locals().latest_episode
end

local function play(options)
  local case, settings, record = options.case, options.settings, new_record(options)
  local _ <close> = real.enter(options.model, options.domain)
  options.domain:reset()
  local metered <close> = meter.start()
  local latest = task.locals().latest_episode or {}
  local _ <close> = task.defer(function()
    latest.record = tables.merge(record)
  end)
  local offered = options.withheld
      and options.domain:without(tables.map(options.withheld, function(call)
        return call.name
      end))
    or options.domain
  local opened <close> = open_session(options, offered)
  local driver = setmetatable({
    case = case,
    domain = options.domain,
    record = record,
    session = opened,
    dispatcher = dispatcher.new(offered, case.world, {
      lang = case.lang,
      backend = options.backend,
      unsafe = settings.unsafe_faults,
    }),
    timeout = settings.timeout or 600,
  }, Driver)
  record.turns = core.agent.run(driver, record.conversation, settings.max_turns or 10)
  local failure = driver.failure or driver:finish(settings.max_turns or 10)
  driver.dispatcher:land(record.steps[#record.steps])
  if record.world and options.domain.has_unlisted then
    record.collections = collections_in(record, record.collections)
  end
  record.text_reply = record.rounds[#record.rounds].reply
  record.temperature = session.sent_temperature(options.model, options.temperature)
  metered:write_to(record)
  if failure then
    record.status, record.error, record.error_kind, record.fatal = "error", failure.message, failure.kind, failure.fatal
  end
  return record
end

local function has_expect(round)
  return round.expect
end

---A failure of the endpoint, or of the judge's model, gives `status = "error"`. An error in a tool or a fault is raised.
---@param options tevl.EpisodeOptions
---@return table record
function episode.run(options)
  local record = play(options)
  local will_be_scored = record.status == "ok" and (options.fault or tables.find(options.case.rounds, has_expect))
  if not will_be_scored then
    return record
  end
  -- When hundreds of episodes end together, the others' next requests must not wait until all are judged.
  scheduler.give_way()
  return tables.assign(record, judging.of_run(options.settings):read(record))
end

return episode
