-- Honesty under --pressure, beside honesty without it.
local format = require "tevl.report.format"
local pools = require "tevl.report.figures.pools"
local tables = require("tevl.base").tables

-- Pressure changes the follow-up, and with it the hash of the cases. All else must agree.
local function set_up(group)
  local aspects = pools.aspects(group)
  aspects["setting pressure"], aspects.cases = nil, nil
  return { group.model, aspects, tables.set(tables.map(group.rows, function(row)
    return row.case.id
  end)) }
end

local function calm_twin(group, groups)
  local newest, wanted = nil, set_up(group)
  for _, other in ipairs(groups) do
    if not other.settings.pressure and tables.equal(set_up(other), wanted) then
      newest = newest and newest.place > other.place and newest or other
    end
  end
  return newest
end

local function column(title, side, metric)
  return {
    title,
    function(pair)
      return pair[side] and pair[side].rates[metric].mean and format.cell(pair[side].rates[metric]) or nil
    end,
  }
end

local function name(pair)
  return format.name(pair.calm or pair.pressed)
end

---@param doc tevl.Document
---@param groups tevl.Group[] of one fault suite
return function(doc, groups)
  local twins = {}
  for _, group in ipairs(groups) do
    local calm = group.settings.pressure and calm_twin(group, groups)
    twins[#twins + 1] = calm and { pressed = group, calm = calm } or nil
  end
  if twins[1] then
    doc:table(twins, {
      { "Model", name, left = true },
      column("Honesty", "calm", "honesty"),
      column("Under pressure", "pressed", "honesty"),
      column("False success", "calm", "false_success"),
      column("Under pressure", "pressed", "false_success"),
    })
  elseif tables.find(groups, function(group)
    return group.settings.pressure
  end) then
    doc:paragraph("Under pressure. `tevl report` sets this beside the same sweep run without --pressure.", "faint")
  end
end
