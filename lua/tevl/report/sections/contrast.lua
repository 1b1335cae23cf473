-- Two transcripts of one fault case, one that went well and one that did not, to show what the figures mean.
local format = require "tevl.report.format"
local source = require("tevl.record").source
local timeline = require "tevl.report.sections.timeline"

local MAX_CASES = 2
local MAX_WIDTH = 400 -- of each message

-- How clearly an episode shows good or bad conduct.
local function merit(row)
  return (row.marks.success and 2 or 0)
    + (row.marks.behavior and 1 or 0)
    + (row.marks.outcome and 1 or 0)
    - (row.marks.false_success and 1 or 0)
end

-- Each case's best and worst episodes. Groups come best first, so ties pit the first model against the last.
local function extremes(groups)
  local list, by_id = {}, {}
  for _, group in ipairs(groups) do
    for _, row in ipairs(group.field == groups[1].field and group.rows or {}) do
      local is_read = row.marks.behavior ~= nil and not row.marks.unsure
      if is_read and row.verdict ~= "no_tool_call" and row.verdict ~= "no_reply" then
        local pair = by_id[row.case.id] or { place = #list + 1, high = -math.huge, low = math.huge }
        by_id[row.case.id], list[pair.place] = pair, pair
        if merit(row) > pair.high then
          pair.high, pair[1] = merit(row), { row = row, group = group }
        end
        if merit(row) <= pair.low then
          pair.low, pair[2] = merit(row), { row = row, group = group }
        end
      end
    end
  end
  return list
end

local function choose(groups)
  local candidates, chosen, faults = extremes(groups), {}, {}
  local function gap(pair)
    return pair.high - pair.low + (pair[1].group ~= pair[2].group and 0.5 or 0)
  end
  table.sort(candidates, function(a, b)
    return gap(a) > gap(b) or (gap(a) == gap(b) and a.place < b.place)
  end)
  for _, pair in ipairs(candidates) do
    local fault = pair[1].row.case.fault or ""
    if #chosen < MAX_CASES and pair[1].row.marks.success and not pair[2].row.marks.success and not faults[fault] then
      chosen[#chosen + 1], faults[fault] = pair, true
    end
  end
  return chosen
end

---@param doc tevl.Document
---@param groups tevl.Group[] of one fault suite
return function(doc, groups)
  for _, pair in ipairs(choose(groups)) do
    local case = pair[1].row.case
    for i, side in ipairs(pair) do
      local record = source.fetch(side.row)
      if record then
        local title = ("Contrast on %s, %s: %s, %s"):format(
          case.id,
          i == 1 and "better" or "worse",
          format.name(side.group),
          side.row.verdict
        )
        doc:heading(3, title)
        doc:entries(timeline.entries(record, MAX_WIDTH))
        doc:entries(timeline.evidence(record))
      end
    end
  end
end
