-- Chooses cases by --only and --all.
local errors = require("tevl.base").errors
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local selection = {}

local WILDCARDS = { ["*"] = ".*", ["?"] = "." }

---Whether `pattern` is the id, the id up to a "-", or the section. It may have `*` and `?`, and any letter case.
---@param pattern string
---@param id string
---@param section string?
---@return boolean
function selection.matches(pattern, id, section)
  local glob = "^"
    .. text.fold(pattern):gsub("%*+", "*"):gsub("%p", function(mark)
      return WILDCARDS[mark] or ("%" .. mark)
    end)
  id = text.fold(id)
  return (id:find(glob .. "$") or id:find(glob .. "%-") or text.fold(section or ""):find(glob .. "$")) ~= nil
end

local function is_default(case)
  return case.default
end

local function no_match(pattern, cases)
  local names = {}
  for _, case in ipairs(cases) do
    names[case.id], names[case.section or case.id] = true, true
  end
  errors.usage("--only '%s' matches no case or section%s", pattern, text.suggest(pattern, tables.keys(names)))
end

-- A pattern that only cases outside the default set match must mean those.
local function chosen_by(pattern, cases, all)
  local found = tables.filter(cases, function(case)
    return selection.matches(pattern, case.id, case.section)
  end)
  if #found == 0 then
    no_match(pattern, cases)
  end
  return not all and tables.find(found, is_default) and tables.filter(found, is_default) or found
end

---@param cases tevl.Case[]
---@param settings { only: string[]?, all: boolean? }
---@return tevl.Case[]
function selection.select(cases, settings)
  if not (settings.only and settings.only[1]) then
    return settings.all and cases or tables.filter(cases, is_default)
  end
  local chosen = {}
  for _, pattern in ipairs(settings.only) do
    chosen = tables.merge(chosen, tables.set(chosen_by(pattern, cases, settings.all)))
  end
  return tables.filter(cases, function(case)
    return chosen[case]
  end)
end

return selection
