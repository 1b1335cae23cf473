-- tevl check: lints case files, and proves each case through the real tools and scorer.
local errors = require "tevl.errors"
local fs = require "tevl.fs"
local tables = require "tevl.tables"
local text = require "tevl.text"

local SUITES = { "positive", "hallucination", "sweep" }

-- A built-in suite stands for the cases that it runs.
local function path_of(target, domain)
  local name = fs.basename(target):gsub("%.lua$", "")
  if fs.kind(target) and not target:find("%.lua$") then
    return target
  elseif name == "hallucination" and domain.name == "assistant" then
    return fs.home "cases/hallucination.yaml"
  elseif tables.contains(SUITES, name) then
    return domain.cases or errors.usage("the domain '%s' has no cases; name a case file", domain.name)
  elseif target:find("%.lua$") or name == "basic" then
    errors.usage("%s has no case file that tevl knows of; name the .yaml file, and any domain with --domain", target)
  elseif not target:find("[./]") then
    errors.usage("there is no suite or case file '%s'%s", target, text.suggest(target, SUITES))
  end
  return target
end

local function paths_of(targets, settings, domain)
  if not targets[1] then
    targets = { settings.cases or "positive", not (settings.cases or settings.domain) and "hallucination" or nil }
  end
  return tables.map(targets, function(target)
    return path_of(target, domain)
  end)
end

local function lint(case, domain, by_hash)
  local twin = by_hash[case.hash]
  by_hash[case.hash] = twin or case
  if twin and not case.original then
    return ("it is the same case as '%s', and would count twice"):format(twin.id)
  elseif case.fault then
    local ok, problem = pcall(require("tevl.faults.spec").parse, case.fault, domain)
    return not ok and errors.message(problem) or nil
  end
end

local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

local function check(cases, domain, path)
  local tally, by_hash = { proved = 0, flawed = 0, open = 0, caught = 0 }, {}
  for _, case in ipairs(cases) do
    local flaws, caught = {}, 0
    local playable = case.scored and not domain.stateless
    if playable then
      flaws, caught = require("tevl.cases.proof").of(case, domain)
    end
    local problem = lint(case, domain, by_hash)
    flaws[#flaws + 1] = problem and { line = case.line, message = problem }
    for _, flaw in ipairs(flaws) do
      print(text.printable(("%s:%d: %s (%s): %s"):format(case.file, flaw.line, case.id, case.lang, flaw.message)))
    end
    local verdict = flaws[1] and "flawed" or playable and "proved" or "open"
    tally[verdict], tally.caught = tally[verdict] + 1, tally.caught + caught
  end
  local parts = {
    cases[1].original and counted(tally.proved, "case") .. " solvable (the original's format allows no further proof)"
      or ("%s proved against %s"):format(counted(tally.proved, "case"), counted(tally.caught, "corruption")),
  }
  parts[#parts + 1] = tally.open > 0 and tally.open .. (domain.stateless and " linted" or " not scored") or nil
  parts[#parts + 1] = tally.flawed > 0 and tally.flawed .. " FAILED" or nil
  print(("%s (%s): %s"):format(text.printable(path), cases[1].lang, table.concat(parts, ", ")))
  return tally.flawed == 0
end

local function run(args)
  local cases = require "tevl.cases"
  local settings = require("tevl.settings").load(args)
  local domain, sound = require("tevl.domain").load(settings), true
  if domain.stateless then
    require("tevl.terminal").notice("the tools of '%s' have real effects, so its cases are only linted", domain.name)
  end
  for _, path in ipairs(paths_of(args.targets, settings, domain)) do
    for _, lang in ipairs(settings.lang and { settings.lang } or cases.languages({}, domain, path)) do
      local loaded = cases.load({ lang = lang, assertions = settings.assertions }, domain, path)
      sound = check(cases.select(loaded, { only = settings.only, all = true }), domain, path) and sound
    end
  end
  return sound and 0 or 1
end

return {
  summary = "lint cases, and prove that each passes its solution and fails every corruption of it",
  examples = { "tevl check", "tevl check my_cases.yaml", "tevl check --domain shop/domain.lua --lang en" },
  configure = function(parser)
    parser:argument("targets", "suites, case files or folders (all the built-in cases)"):args("*"):argname "SUITE|CASES.yaml"
    require("tevl.cli.options").add(parser, { "domain", "lang", "only", "assertions" })
  end,
  run = run,
}
