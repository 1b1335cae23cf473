-- Writes the report files of a results folder.
local analyse = require "tevl.report.figures.analysis"
local sections = require "tevl.report.sections"
local finding = require "tevl.report.sections.finding"
local fs = require("tevl.base").fs
local html = require "tevl.report.formats.html"
local markdown = require "tevl.report.formats.markdown"
local recent = require("tevl.record").recent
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
  outcome.kept[#outcome.kept + 1] = path ~= wanted and { wanted, path } or nil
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

-- A command leaves the Markdown of the suites that it did not run as it is.
local function is_due(report, all, folder, own)
  return not own
    or not fs.kind(fs.join(folder, report.name))
    or tables.find(belonging(all, report), function(run)
      return tables.find(run.paths, function(path)
        return own[path]
      end)
    end)
end

local function write_all(all, problems, folder, options)
  local whole, outcome = analyse.of(all, problems, options), { written = {}, kept = {} }
  for _, report in ipairs(MARKDOWN_FILES) do
    local content = is_due(report, all, folder, options.own) and markdown_of(report, whole, all, options)
    if content then
      local ok, message =
        fs.write(free_path(fs.join(folder, report.name), SIGNATURE, outcome), SIGNATURE .. "\n\n" .. content)
      if not ok then
        return nil, message
      end
    end
  end
  outcome.against_earlier = options.own and finding.against_earlier(analyse.groups(whole), options.own)
  if all[1] then
    local ok, message = fs.write(free_path(fs.join(folder, "report.html"), HTML_SIGNATURE, outcome), function(file)
      html.write(whole, file, options.own)
    end)
    if not ok then
      return nil, message
    end
  end
  return outcome
end

local function publish_files(find, folder, options, choose)
  fs.mkdir(folder)
  local outcome, message = source.until_current(find, function(files)
    local all, problems = runs.read(files)
    return write_all(choose and choose(all) or all, problems, folder, options)
  end)
  if not outcome then
    return nil, "cannot write " .. message
  end
  return outcome
end

---@class tevl.Published
---@field written string[] the page last
---@field kept string[][] each file that tevl did not write, with the one written in its place
---@field against_earlier? {text: string, style: tevl.Style} how the command's runs compare with the others

---The notices that say where the reports are.
---@param outcome tevl.Published
---@return string[]
function publish.notices(outcome)
  local notices, written = {}, outcome.written
  for index, paths in ipairs(outcome.kept) do
    notices[index] = ("%s was not written by tevl, and is left as it is; see %s"):format(table.unpack(paths))
  end
  if written[1] then
    local names = tables.map(table.move(written, 1, #written - 1, 1, {}), fs.basename)
    table.insert(notices, "reports: " .. table.concat({ written[#written], table.unpack(names) }, ", "))
  end
  return notices
end

---Writes each Markdown report that has runs, and report.html.
---@param paths string[] the files and folders to read
---@param folder string where to write
---@param options? tevl.AnalysisOptions
---@param choose? fun(all: tevl.StoredRun[]): tevl.StoredRun[] picks the runs to report on
---@return true? ok
---@return string? message
function publish.write(paths, folder, options, choose)
  local outcome, message = publish_files(function()
    return source.find(paths)
  end, folder, options or {}, choose)
  for _, notice in ipairs(outcome and publish.notices(outcome) or {}) do
    terminal.notice(notice)
  end
  return outcome and true, message
end

---The same after a command, on its own runs and the newest others, so that the cost does not grow with the folder.
---@param folder string the results folder
---@param own string[] the files that the command wrote in it
---@return tevl.Published? outcome to announce
---@return string? message
function publish.after_run(folder, own)
  local options = { own = tables.set(own) }
  return publish_files(function()
    local files, left_out = recent.files(folder, own)
    options.files_left_out = left_out
    return files
  end, folder, options)
end

return publish
