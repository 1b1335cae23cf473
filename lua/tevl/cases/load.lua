-- Loads cases from a YAML file, or from those in and below a folder.
local as_written = require("tevl.base").as_written
local assertions = require "tevl.cases.assertions"
local dependencies = require("tevl.base").dependencies
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local later = require("tevl.base").later
local original = require("tevl.tools").original
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local file = later "tevl.cases.file"

local cases = {}

---The domain of each file or folder that has been loaded. It tells `tevl check` what a suite runs.
---@type table<string, tevl.Domain>
cases.opened = {}

local function is_case_file(path)
  return path:lower():find "%.ya?ml$"
end

local function paths_under(path)
  local kind = fs.kind(path)
  if not kind then
    errors.usage("%s: no such case file%s", path, text.suggest(fs.basename(path), (fs.list(fs.dirname(path)))))
  elseif kind ~= "directory" then
    return { path }
  end
  local function is_shown(below)
    return not ("/" .. below:sub(#fs.join(path, "") + 1)):find "/%."
  end
  local found, unreadable = fs.walk(path)
  for _, below in ipairs(tables.filter(tables.keys(unreadable), is_shown)) do
    if fs.kind(below) or is_case_file(below) then
      errors.usage("%s", unreadable[below])
    end
  end
  local paths = tables.filter(tables.filter(found, is_shown), is_case_file)
  return paths[1] and paths or errors.usage("%s holds no .yaml files", path)
end

-- The parsed files, and the languages that all of them have.
local function open(path)
  local sources, shared = {}, { "en", "zh" }
  for i, each in ipairs(paths_under(path)) do
    dependencies.ignore(each)
    local document = as_written.load(each)
    local is_own = file.is_own(document)
    local own = is_own and file.languages(document, each) or original.languages(document, each)
    sources[i] = { path = each, document = document, is_own = is_own }
    shared = tables.filter(shared, function(lang)
      return tables.contains(own, lang)
    end)
    if not shared[1] then
      errors.at(each, 1, "this file is in '%s' alone, which the files before it lack; a run has one language", own[1])
    end
  end
  return sources, shared
end

local function read_all(sources, lang, domain)
  local all, by_id = {}, {}
  for _, source in ipairs(sources) do
    local found = source.is_own and file.read(source.document, source.path, lang, domain)
      or original.load(source.document, source.path, domain)
    for _, case in ipairs(found) do
      local first = by_id[case.id]
      if first then
        errors.at(case.file, case.line, "the id '%s' is already used at %s:%d", case.id, first.file, first.line)
      end
      all[#all + 1], by_id[case.id] = case, case
    end
  end
  return all
end

local function path_of(settings, domain, path)
  return settings.cases
    or path
    or domain.cases
    or errors.usage("the domain '%s' has no cases; name some with --cases", domain.name)
end

---The languages that `load` can give a file's or a folder's cases in.
---@param path string
---@return string[]
function cases.languages(path)
  return (select(2, open(path)))
end

---Every case of --cases, else of `path`, else of the domain, in one language. A one-language file brings its own.
---@param settings { cases: string?, lang: string?, assertions: string[]? }
---@param domain tevl.Domain
---@param path string?
---@return tevl.Case[]
function cases.load(settings, domain, path)
  for _, script in ipairs(settings.assertions or {}) do
    assertions.load(script)
  end
  path = path_of(settings, domain, path)
  cases.opened[path] = domain
  local sources, languages = open(path)
  local lang = tables.contains(languages, settings.lang) and settings.lang or languages[1]
  if settings.lang and settings.lang ~= lang then
    terminal.notice("%s is written in '%s' alone, so it runs in '%s', not '%s'", path, lang, lang, settings.lang)
  end
  local all = read_all(sources, lang, domain)
  return all[1] and all or errors.usage("%s has no case that can be run: the original skips all of these", path)
end

return cases
