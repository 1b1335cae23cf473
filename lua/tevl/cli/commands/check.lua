-- tevl check: lints case files, and proves each case through the real tools and scorer.
local case_files = require("tevl.cases").files
local domains = require("tevl.tools").domain
local errors = require("tevl.base").errors
local fault_spec = require("tevl.tools").fault_spec
local format = require("tevl.report").format
local fs = require("tevl.base").fs
local options = require "tevl.cli.options"
local proof = require("tevl.run").proof
local script = require("tevl.base").script
local load_settings = require("tevl.base").settings.load
local suite = require("tevl.run").suite
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local BUILT_IN = { "positive", "hallucination" }

local function suite_file(target)
  local own = script.built_in(target)
  if fs.kind(target) then
    return target:find("%.lua$") and target
  elseif fs.kind(own) then
    return own
  elseif not target:find("%.ya?ml$") then
    errors.usage("there is no suite or case file '%s'%s", target, text.suggest(target, BUILT_IN))
  end
end

-- A suite stands for the case files that it loads, each with the domain that it loads them for.
local function sources_of(target, settings)
  local suites, path = suite.declared, suite_file(target)
  if not path then
    return { [target] = domains.load(settings) }
  end
  local first = #suites + 1
  case_files.opened = {}
  -- A script that declares no suite is a probe, and running it would send requests.
  if (fs.read(path) or ""):find("%.suite%f[^%w_]") then
    script.run(path)
  end
  for _, declared in ipairs { table.unpack(suites, first) } do
    if type(declared.cases) == "function" then
      declared.cases(tables.merge(settings, { only = {} }))
    end
  end
  if not next(case_files.opened) then
    errors.usage("%s runs no case file, so there is nothing to check (a domain goes after --domain)", target)
  end
  return tables.merge(case_files.opened)
end

local function targets_of(named, settings)
  if named[1] then
    return named
  end
  local domain = domains.load(settings)
  if domain.name == "assistant" and not settings.cases then
    return { domain.cases, fs.home "cases/hallucination.yaml" }
  end
  return {
    settings.cases or domain.cases or errors.usage("the domain '%s' has no cases; name a case file", domain.name),
  }
end

local function lint(case, domain, by_hash)
  local twin = by_hash[case.hash]
  by_hash[case.hash] = twin or case
  if twin and not case.allows_strays then
    return ("it is the same case as '%s', and would count twice"):format(twin.id)
  elseif case.fault then
    local ok, problem = pcall(fault_spec.parse, case.fault, domain)
    return not ok and errors.message(problem) or nil
  end
end

local function check(cases, domain, path)
  local tally, by_hash = { proved = 0, flawed = 0, open = 0, caught = 0 }, {}
  for _, case in ipairs(cases) do
    local flaws, caught = {}, 0
    local playable = case.scored and not domain.stateless
    if playable then
      flaws, caught = proof.of(case, domain)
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
    cases[1].allows_strays
        and format.count(tally.proved, "case") .. " solvable (the original's format allows no further proof)"
      or ("%s proved against %s"):format(format.count(tally.proved, "case"), format.count(tally.caught, "corruption")),
  }
  parts[#parts + 1] = tally.open > 0 and tally.open .. (domain.stateless and " linted" or " not scored") or nil
  parts[#parts + 1] = tally.flawed > 0 and tally.flawed .. " FAILED" or nil
  print(("%s (%s): %s"):format(text.printable(path), cases[1].lang, table.concat(parts, ", ")))
  return tally.flawed == 0
end

local function check_source(path, domain, settings)
  local sound = true
  if domain.stateless then
    terminal.notice("the tools of '%s' have real effects, so its cases are only linted", domain.name)
  end
  for _, lang in ipairs(settings.lang and { settings.lang } or case_files.languages(path)) do
    sound = check(case_files.load({ lang = lang, assertions = settings.assertions }, domain, path), domain, path)
      and sound
  end
  return sound
end

local function run(args)
  local settings, sound = load_settings(args), true
  for _, target in ipairs(targets_of(args.targets, settings)) do
    local sources = sources_of(target, settings)
    for _, path in ipairs(tables.keys(sources)) do
      sound = check_source(path, sources[path], settings) and sound
    end
  end
  return sound and 0 or 1
end

return {
  summary = "lint cases, and prove that each passes its solution and fails every corruption of it",
  examples = { "tevl check", "tevl check my_cases.yaml", "tevl check --domain suites/examples/shop --lang en" },
  configure = function(parser)
    parser
      :argument("targets", "suites, case files or folders (all the built-in cases)")
      :args("*")
      :argname "SUITE|CASES.yaml"
    options.add(parser, { "domain", "cases", "lang", "assertions" })
  end,
  run = run,
}
