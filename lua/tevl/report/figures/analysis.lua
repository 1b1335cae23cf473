-- From results files to the plain data that every report is made from.
local commands = require "tevl.report.figures.commands"
local format = require "tevl.report.format"
local group_of = require("tevl.report.figures.group").of
local json = require("tevl.base").json
local metrics = require "tevl.report.figures.metrics"
local pools = require "tevl.report.figures.pools"
local runs = require "tevl.report.figures.runs"
local source = require("tevl.record").source
local tables = require("tevl.base").tables

local analysis = {}

---Each list of groups is ranked: best first within each field, larger fields first, partial groups last.
---@class tevl.Analysis
---@field positive tevl.Group[]
---@field hallucination tevl.Group[]
---@field sweep tevl.Group[]
---@field basic tevl.Group[]
---@field serving tevl.Group[]
---@field audit tevl.Group[]
---@field custom tevl.Group[] users' own suites, by suite
---@field rankings tevl.Ranking[] models that have both a pass rate and a fault figure
---@field suspects {suite: string, case_id: string, input?: string, models: integer, episodes: integer}[] cases that every model failed every time
---@field simulated_left_out string[] simulated models kept out because a real one is here
---@field files_left_out? integer older files of the folder that were not read
---@field problems tevl.Problem[] lines that could not be used

---One model's rank on the positive suite, beside its rank on a fault suite.
---@class tevl.Ranking
---@field model string
---@field positive {name: string, rank?: integer, metric: string, rate: tevl.Rate}
---@field faults {name: string, rank?: integer, metric: string, rate: tevl.Rate, suite: string}

---@class tevl.AnalysisOptions
---@field latest? integer count only this many of each group's newest runs
---@field keep_simulated? boolean even beside a real model
---@field files_left_out? integer passed on to the analysis

---The lists of an analysis, in the order of a report.
analysis.LISTS = { "positive", "hallucination", "sweep", "basic", "serving", "audit", "custom" }

local function score(group)
  return group.rates[group.headline].mean or -1
end

local function ahead(a, b)
  if a.suite ~= b.suite then
    return a.suite < b.suite
  elseif a.partial ~= b.partial then
    return b.partial
  elseif a.keyword ~= b.keyword then
    return b.keyword
  elseif a.planned ~= b.planned then
    return a.planned > b.planned
  elseif a.field ~= b.field then
    return a.field < b.field
  elseif math.abs(score(a) - score(b)) > 1e-9 then
    return score(a) > score(b)
  end
  return a.name < b.name
end

local function rank(groups)
  table.sort(groups, ahead)
  local place = 0
  for i, group in ipairs(groups) do
    local previous = groups[i - 1]
    place = previous and previous.field == group.field and previous.suite == group.suite and place + 1 or 1
    if not group.partial and score(group) >= 0 then
      group.rank = place > 1 and score(previous) - score(group) <= 1e-9 and previous.rank or place
    end
  end
end

local function standing(group)
  return { name = group.name, rank = group.rank, metric = group.headline, rate = group.rates[group.headline] }
end

-- The fault group that goes with a positive one: the same model, run as much alike as can be found.
local function counterpart(positive, candidates)
  local best, best_likeness = nil, -1
  for _, group in ipairs(candidates) do
    local likeness = (group.lang == positive.lang and 8 or 0)
      + (group.prompt == positive.prompt and 4 or 0)
      + (group.base_url == positive.base_url and 2 or 0)
      + (group.temperature == positive.temperature and 1 or 0)
    if group.model == positive.model and group.rank and likeness > best_likeness then
      best, best_likeness = group, likeness
    end
  end
  return best
end

local function rankings_by(positives, candidates)
  local list = json.array()
  for _, positive in ipairs(positives) do
    local group = positive.rank and positive.field == positives[1].field and counterpart(positive, candidates)
    if group then
      local faults = tables.merge(standing(group), { suite = group.suite })
      list[#list + 1] = { model = positive.model, positive = standing(positive), faults = faults }
    end
  end
  return list
end

-- Ranks mean something only within one field, so the leading field of one fault suite is used: the sweep if it can be.
local function rankings(result)
  local best = json.array()
  for _, groups in ipairs { result.sweep, result.hallucination } do
    local list = rankings_by(
      result.positive,
      tables.filter(groups, function(group)
        return group.field == groups[1].field
      end)
    )
    best = #list > #best and list or best
  end
  return best
end

local function suspects(groups)
  local cases, list = {}, {}
  for _, group in ipairs(groups) do
    for _, row in ipairs(group.kind == "tasks" and not group.simulated and group.rows or {}) do
      if row.marks.success ~= nil then
        local key = group.suite .. "\0" .. row.case.id
        if not cases[key] then
          cases[key] = { suite = group.suite, case_id = row.case.id, input = row.case.input, models = 0, episodes = 0 }
          list[#list + 1] = cases[key]
        end
        local case, seen = cases[key], key .. "\0" .. group.target_model
        case.models, cases[seen] = case.models + (cases[seen] and 0 or 1), true
        case.episodes, case.passed = case.episodes + 1, case.passed or row.marks.success or nil
      end
    end
  end
  return json.array(tables.filter(list, function(case)
    return case.models > 1 and not case.passed
  end))
end

---Every group of an analysis, in the order of a report.
---@param result tevl.Analysis
---@return tevl.Group[]
function analysis.groups(result)
  local groups = {}
  for _, list in ipairs(analysis.LISTS) do
    table.move(result[list], 1, #result[list], #groups + 1, groups)
  end
  return groups
end

---The groups of each suite, in order. A user's suite may hold runs of two kinds.
---@param groups tevl.Group[]
---@return tevl.Group[][]
function analysis.by_suite(groups)
  local suites, index = {}, {}
  for _, group in ipairs(groups) do
    local key = group.kind .. " " .. group.suite
    if not index[key] then
      index[key] = {}
      suites[#suites + 1] = index[key]
    end
    table.insert(index[key], group)
  end
  return suites
end

---@param all tevl.StoredRun[] oldest first
---@param problems tevl.Problem[]
---@param options? tevl.AnalysisOptions
---@return tevl.Analysis
function analysis.of(all, problems, options)
  all, options = commands.standing(all), options or {}
  local real = tables.filter(all, function(run)
    return not run.setup.simulated
  end)
  local kept, left_out = (options.keep_simulated or #real == 0) and all or real, {}
  for _, run in ipairs(kept == real and all or {}) do
    left_out[run.setup.model] = run.setup.simulated or left_out[run.setup.model]
  end
  local result = { problems = json.array(problems), simulated_left_out = json.array(tables.keys(left_out)) }
  result.files_left_out = options.files_left_out ~= 0 and options.files_left_out or nil
  for _, list in ipairs(analysis.LISTS) do
    result[list] = json.array()
  end
  for _, pool in ipairs(pools.of(kept, options.latest)) do
    table.insert(result[metrics.kind_of_suite[pool.setup.suite] and pool.setup.suite or "custom"], group_of(pool))
  end
  for _, list in ipairs(analysis.LISTS) do
    rank(result[list])
  end
  result.rankings, result.suspects = rankings(result), suspects(analysis.groups(result))
  return result
end

---@class tevl.NewestOptions : tevl.AnalysisOptions
---@field name? string only the group of this name
---@field pooled? boolean with the older runs of the same set-up, which a gate must not have

---The groups that hold the newest commands' runs, under the names that a report of all the runs gives them.
---@param all tevl.StoredRun[] oldest first
---@param options tevl.NewestOptions
---@return tevl.Group[] groups
---@return string[] replaced the other groups, each as "'NAME' in SUITE"
function analysis.newest(all, options)
  local real_models = {}
  for _, run in ipairs(all) do
    real_models[run.setup.model] = real_models[run.setup.model] or not run.setup.simulated or nil
  end
  -- A simulation that ran under a real model's label stays, or the real model's older runs would stand in for it.
  local named = tables.filter(pools.of(commands.standing(all), options.latest), function(pool)
    local shown = options.keep_simulated or not next(real_models) or real_models[pool.setup.model]
    return shown and pool.name == (options.name or pool.name)
  end)
  local runs_named = {}
  for _, pool in ipairs(named) do
    tables.append(runs_named, pool.members)
  end
  local newest, groups, replaced = commands.newest(runs_named), {}, {}
  for _, pool in ipairs(named) do
    local current = tables.filter(pool.members, function(run)
      return newest[run]
    end)
    if not current[1] then
      replaced[#replaced + 1] = format.group(pool.name, pool.setup.suite)
    elseif options.pooled then
      groups[#groups + 1] = group_of(pool)
    else
      pools.choose(pool, current)
      groups[#groups + 1] = group_of(pool)
    end
  end
  table.sort(groups, ahead)
  return groups, replaced
end

---Reads and analyses the runs in these files and folders.
---@param paths string[]
---@param options? tevl.AnalysisOptions
---@return tevl.Analysis
function analysis.load(paths, options)
  local all, problems = runs.read(source.find(paths))
  return analysis.of(all, problems, options)
end

return analysis
