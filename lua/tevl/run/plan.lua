-- The plan of one suite: models × temperatures × runs × cases, in a seeded order that is the same everywhere.
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local episode = require "tevl.run.episode"
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local limits = require("tevl.base").limits
local judging = require "tevl.run.judging"
local random = require("tevl.base").random
local selection = require("tevl.cases").selection
local session = require "tevl.run.session"
local tables = require("tevl.base").tables

local plan = {}

---@class tevl.Plan
---@field suite tevl.Suite
---@field settings tevl.Settings
---@field cases tevl.SuiteCase[]
---@field case_hashes string[] by position
---@field external_tools true? they are another program's, whose code tevl cannot see
---@field jobs tevl.Job[]

---One model's share of a plan.
---@class tevl.Job
---@field model tevl.Model
---@field runs tevl.Run[]
---@field setup table the fields that all its records share, and that a resumed run must match
---@field stopped string? why it ended early
---@field ledger tevl.Ledger? under --budget
---@field resumed ("unfinished"|"finished")? how --resume found it
---@field copies table<string, integer>? the last suffix that each name of a file was given

---@class tevl.Run
---@field index integer
---@field temperature number
---@field id string
---@field order integer[] the positions of the cases still to play
---@field errors integer episodes that ended in error
---@field failed integer episodes that did not pass
---@field noted integer? how many dependencies its records have listed
---@field unjudged table<integer, table>? stored records that the judge's model failed on, by position
---@field path string?
---@field writer tevl.Writer?

local function chosen_cases(suite, settings)
  local cases = type(suite.cases) == "function" and suite.cases(settings) or suite.cases
  if type(cases) ~= "table" or #cases == 0 then
    errors.usage("the suite '%s' has no cases to run", suite.name)
  end
  local seen = {}
  for position, case in ipairs(cases) do
    if type(case) ~= "table" or type(case.id) ~= "string" then
      errors.usage("case %d of the suite '%s' needs an id that is text", position, suite.name)
    elseif seen[case.id] then
      errors.usage("the suite '%s' has two cases with the id '%s'", suite.name, case.id)
    end
    seen[case.id] = true
  end
  return suite.selects and cases or selection.select(cases, { only = settings.only, all = true })
end

-- A user's case may hold functions, which have no encoding.
local function hash_of(case)
  if case.hash then
    return case.hash
  end
  local data = {}
  for key, value in pairs(case) do
    data[tostring(key)] = pcall(json.hash, value) and value or nil
  end
  return json.hash(data)
end

---Gives each stratum evenly spaced places, so that any start of the order is a fair sample.
local function spread(cases, draw)
  local strata, places, order = {}, {}, {}
  for position, case in ipairs(cases) do
    local name = case.stratum or case.section or ""
    strata[name] = strata[name] or {}
    table.insert(strata[name], position)
    order[position] = position
  end
  for _, name in ipairs(tables.keys(strata)) do
    local offset = draw()
    for rank, position in ipairs(random.shuffle(strata[name], draw)) do
      places[position] = (rank - 1 + offset) / #strata[name]
    end
  end
  table.sort(order, function(a, b)
    return places[a] < places[b] or (places[a] == places[b] and a < b)
  end)
  return order
end

---The episodes are dealt to the shards in turn, carrying on from one run to the next.
local function share_of(order, shard, dealt)
  local share = {}
  for index, position in ipairs(order) do
    if (dealt + index - 1) % shard.count == shard.index - 1 then
      share[#share + 1] = position
    end
  end
  return share
end

local function hashes_of(self)
  local entries = {}
  for position, case in ipairs(self.cases) do
    entries[position] = { case.id, self.case_hashes[position], type(case.fault) == "table" and case.fault.hash or "" }
  end
  local hashes, first, settings = { plan = json.hash(entries) }, self.cases[1], self.settings
  if first.rounds then
    local domain, system = episode.prepare(settings)
    judging.of_run(settings) -- a mistake in its options must show before the first request
    self.external_tools = domain.stateless or nil
    hashes.tools = json.hash(domain:schemas(first.lang))
    hashes.prompt = json.hash(domain:prompt(first.lang, domain:world(nil, first.lang), system))
  end
  dependencies.note(settings.judge)
  dependencies.note(settings.result_reader)
  hashes.code = json.hash { dependencies.hash(), settings.arguments, settings.code or "" }
  return hashes
end

local function setup_of(self, model, hashes)
  local settings, shard = self.settings, self.settings.shard
  return {
    format = 1,
    suite = self.suite.name,
    target_model = model.name,
    label = model.label,
    base_url = model.base_url,
    api = model.api,
    simulated = model.simulated == true,
    agent = model.agent and true,
    default_model = model.default,
    external_tools = self.external_tools,
    lang = self.cases[1].lang or settings.lang or "en",
    seed = settings.seed,
    planned = #self.cases,
    shard = shard and ("%d/%d"):format(shard.index, shard.count),
    hashes = hashes,
    batch = { runs = settings.runs, temperatures = settings.temperatures, shard_set = shard and settings.shard_set },
    settings = tables.merge({
      max_turns = settings.max_turns,
      stream = settings.stream,
      strict = settings.strict,
      pressure = self.cases[1].pressure,
      judge_model = self.cases[1].rounds and settings.judge_model,
      wire = model.wire,
    }, session.sent_fields(model, settings), self.suite.settings and self.suite.settings(settings)),
  }
end

---Names a job's runs after its batch: the one command that started them all.
---@param job tevl.Job
---@param batch_id string
function plan.name_runs(job, batch_id)
  local setup = job.setup
  -- Shards never meet, so they must each work out the same name from what they have in common.
  local stem = setup.shard
      and json.hash { setup.suite, setup.label, setup.hashes, setup.settings, setup.seed, setup.shard:match "/.*" }
    or batch_id
  setup.batch.id, setup.batch.job = batch_id, setup.shard and os.getenv "SLURM_ARRAY_JOB_ID"
  for _, run in ipairs(job.runs) do
    run.id = ("%s-t%s-r%d"):format(stem, json.encode(run.temperature), run.index)
  end
end

-- Models that start together have one time in their ids, by which reports know them for rivals in one command.
local function new_batch_id(label, suite_name, seconds, microseconds)
  local tag = json.hash({ label, suite_name, core.system.pid() }):sub(1, 8)
  return ("%s.%06dZ-%s"):format(os.date("!%Y%m%dT%H%M%S", seconds), microseconds, tag)
end

-- The whole plan is held in memory.
local function check_size(settings, model_count, case_count)
  local runs = settings.runs * #settings.temperatures * model_count
  local message = "the plan has %d %s, which is over the limit of %d: lower --runs"
  if runs > limits.runs then
    errors.usage(message, runs, "runs", limits.runs)
  elseif runs * case_count > limits.episodes then
    errors.usage(message, runs * case_count, "episodes", limits.episodes)
  end
end

---Raises a usage error for any mistake in the suite's cases.
---@param suite tevl.Suite
---@param settings tevl.Settings
---@param models tevl.Model[]
---@return tevl.Plan
function plan.new(suite, settings, models)
  local cases = chosen_cases(suite, settings)
  if settings.agent and not cases[1].rounds then
    errors.usage("--agent goes with positive, hallucination and sweep; the suite '%s' needs a model", suite.name)
  end
  check_size(settings, #models, #cases)
  local self = { suite = suite, settings = settings, cases = cases, case_hashes = tables.map(cases, hash_of) }
  local hashes, runs = hashes_of(self), {}
  for index = 1, settings.runs do
    local order = spread(cases, random.new("order", settings.seed, index))
    for _, temperature in ipairs(settings.temperatures) do
      local share = settings.shard and share_of(order, settings.shard, #runs * #cases) or order
      runs[#runs + 1] = { index = index, temperature = temperature, order = share, errors = 0, failed = 0 }
    end
  end
  local seconds, microseconds = core.system.time()
  self.jobs = tables.map(models, function(model)
    local job = { model = model, runs = tables.map(runs, tables.merge), setup = setup_of(self, model, hashes) }
    plan.name_runs(job, new_batch_id(model.label, suite.name, seconds, microseconds))
    return job
  end)
  return self
end

---@param job tevl.Job
---@return integer episodes still to play
function plan.remaining(job)
  local count = 0
  for _, run in ipairs(job.runs) do
    count = count + #run.order
  end
  return count
end

return plan
