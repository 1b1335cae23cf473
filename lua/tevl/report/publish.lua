-- Writes the report files of a results folder.
local analyse = require "tevl.report.figures.analysis"
local sections = require "tevl.report.sections"
local fs = require("tevl.base").fs
local html = require "tevl.report.formats.html"
local markdown = require "tevl.report.formats.markdown"
local runs = require "tevl.report.figures.runs"
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local publish = {}

local SIGNATURE = "<!-- Written by tevl, and replaced after each run. -->"
local HTML_SIGNATURE = '<meta name="generator" content="tevl'
local SIGNED_WITHIN = 1024 -- bytes

local MARKDOWN_FILES = {
  { name = "report.md", kind = "tasks" },
  { name = "report_action_hallucination.md", kind = "faults" },
  { name = "report_basic.md", kind = "checks", suite = "basic" },
  { name = "report_serving.md", kind = "checks", suite = "serving" },
}

local function is_free(path, signature)
  local file <close> = io.open(path, "rb")
  local start = file and file:read(SIGNED_WITHIN)
  return not fs.kind(path) or (start or ""):find(signature, 1, true) ~= nil
end

-- A report that someone else wrote stays; tevl's goes beside it, as report.tevl.md.
local function free_path(wanted, signature, outcome)
  local path = wanted
  while not is_free(path, signature) do
    path = path:gsub("%.%a+$", ".tevl%0")
  end
  outcome.kept[#outcome.kept + 1] = path ~= wanted and wanted or nil
  outcome.written[#outcome.written + 1] = path
  return path
end

local function belonging(items, report)
  return tables.filter(items, function(item)
    local setup = item.setup or item
    return setup.kind == report.kind and setup.suite == (report.suite or setup.suite)
  end)
end

local function markdown_of(report, whole, all, options)
  local analysis = whole
  if #belonging(analyse.groups(whole), report) == 0 then
    -- Only simulated models ran this kind of suite. A real model in another file is no reason to leave it stale.
    analysis = analyse.of(belonging(all, report), {}, options)
  end
  local groups = belonging(analyse.groups(analysis), report)
  return groups[1] and markdown.render(sections.report(analysis, groups))
end

local function write_all(all, problems, folder, options)
  local whole, outcome = analyse.of(all, problems, options), { written = {}, kept = {} }
  for _, report in ipairs(MARKDOWN_FILES) do
    local content = markdown_of(report, whole, all, options)
    if content then
      local ok, message =
        fs.write(free_path(fs.join(folder, report.name), SIGNATURE, outcome), SIGNATURE .. "\n\n" .. content)
      if not ok then
        return nil, message
      end
    end
  end
  if all[1] then
    local ok, message = fs.write(free_path(fs.join(folder, "report.html"), HTML_SIGNATURE, outcome), function(file)
      html.write(whole, file)
    end)
    if not ok then
      return nil, message
    end
  end
  return outcome
end

---Writes each Markdown report that has runs, and report.html.
---@param paths string[] the files and folders to read
---@param folder string where to write
---@param options? tevl.AnalysisOptions
---@param choose? fun(all: tevl.StoredRun[]): tevl.StoredRun[] picks the runs to report on
---@return true? ok
---@return string? message
function publish.write(paths, folder, options, choose)
  fs.mkdir(folder)
  local outcome, message = source.until_current(function()
    return source.find(paths)
  end, function(files)
    local all, problems = runs.read(files)
    return write_all(choose and choose(all) or all, problems, folder, options)
  end)
  if not outcome then
    return nil, "cannot write " .. message
  end
  for _, path in ipairs(outcome.kept) do
    terminal.notice("%s was not written by tevl, and is left as it is", path)
  end
  if outcome.written[1] then
    terminal.notice("reports: %s", table.concat(outcome.written, ", "))
  end
  return true
end

return publish
