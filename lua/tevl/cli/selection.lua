-- The arguments by which the commands that read results choose runs.
local check = require("tevl.base").check
local commands = require("tevl.report").commands
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local options = require "tevl.cli.options"
local runs = require("tevl.report").runs
local settings = require("tevl.base").settings
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local selection = {}

local MAX_PROBLEMS = 5 -- told for each file

local function whole_number(option, least)
  return function(word)
    return check.option(word, option):as(check.whole(least))
  end
end

---@param parser table
function selection.add_max_errors(parser)
  parser
    :option("--max-errors", "exit 3 if more episodes ended in error (0, with a gate)")
    :argname("N")
    :convert(whole_number("--max-errors", 0))
end

---Adds --latest and --out.
---@param parser table
function selection.add_options(parser)
  parser
    :option("--latest", "only the N newest whole runs of each model and set-up (all)")
    :argname("N")
    :convert(whole_number("--latest", 1))
  options.add(parser, { "out" })
end

---@param parser table
function selection.add_paths(parser)
  parser:argument("paths", "results folders or JSONL files (the results folder)"):argname("DIR|FILE"):args("*")
end

---Adds the files and folders to read, --model, --latest and --out.
---@param parser table
function selection.add(parser)
  selection.add_paths(parser)
  parser:option("--model --models", "only this model or label; repeatable"):target("names"):argname("NAME"):count("*")
  selection.add_options(parser)
end

---@param args table
---@return string folder where runs are written
function selection.results_folder(args)
  return settings.load({ out = args.out }).out
end

---The files and folders that were named, or else the results folder.
---@param args table
---@return string[]
function selection.paths(args)
  if args.paths[1] then
    return args.paths
  end
  local folder = selection.results_folder(args)
  if not fs.kind(folder) then
    errors.usage("there is no results folder at %s; run a suite first, or name a folder or file", folder)
  end
  return { folder }
end

local function tell_of(problems)
  local told = {}
  for _, problem in ipairs(problems) do
    told[problem.path] = (told[problem.path] or 0) + 1
    if told[problem.path] <= MAX_PROBLEMS then
      terminal.notice("%s (left out)", source.describe(problem))
    elseif told[problem.path] == MAX_PROBLEMS + 1 then
      terminal.notice("%s: more lines are left out; tevl verify lists them", problem.path)
    end
  end
end

---Reads the runs in these files and folders, and tells of each line that is left out. There is at least one run.
---@param paths string[]
---@return tevl.StoredRun[]
---@return tevl.Problem[]
---@return string[] unrecorded the files of runs that recorded nothing
function selection.read(paths)
  local files = source.find(paths)
  local all, problems = runs.read(files)
  tell_of(problems)
  if #all == 0 then
    errors.usage("no runs in %s: expected .jsonl files written by tevl or the original", table.concat(paths, ", "))
  end
  -- Whoever names one file means its run, and not the others of its command.
  for _, run in ipairs(#paths == 1 and fs.kind(paths[1]) ~= "directory" and all or {}) do
    run.command.expected = nil
  end
  return all, problems, commands.unrecorded(files, all)
end

---Those of these files that are in a model's folder, in any suite.
---@param paths string[]
---@param chosen tevl.StoredRun[] the runs of some models
---@return string[]
function selection.of_models(paths, chosen)
  local folders = {}
  for _, run in ipairs(chosen) do
    folders[fs.basename(fs.dirname(run.paths[1]))] = true
  end
  return tables.filter(paths, function(path)
    return folders[fs.basename(fs.dirname(path))]
  end)
end

---The runs of these labels or models; all of them if there are no names. A name that has no runs is a usage error.
---@param all tevl.StoredRun[]
---@param names string[] each may be a list with commas
---@return tevl.StoredRun[]
function selection.named(all, names)
  local labels, wanted = {}, {}
  for _, run in ipairs(all) do
    labels[run.setup.model] = true
  end
  for _, typed in ipairs(names) do
    for _, name in ipairs(labels[typed] and { typed } or tables.map(text.split(typed, ","), text.trim)) do
      local found = tables.filter(all, function(run)
        return (labels[name] and run.setup.model or run.setup.target_model) == name
      end)
      if #found == 0 then
        local known = tables.keys(labels)
        errors.usage(
          "no runs of '%s'%s; there are runs of %s",
          name,
          text.suggest(name, known),
          table.concat(known, ", ")
        )
      end
      for _, run in ipairs(found) do
        wanted[run], run.unnamed = true, false
      end
    end
  end
  return tables.filter(all, function(run)
    return #names == 0 or wanted[run]
  end)
end

return selection
