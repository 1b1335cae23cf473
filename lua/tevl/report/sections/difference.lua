-- The section that `tevl compare` prints for one pair of groups.
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"

local MAX_FLIPS = 40 -- listed each way

local function points(share)
  return math.abs(share) < 5e-4 and "0.0" or ("%+.1f"):format(share * 100)
end

local function conclusion(result)
  local size = ("%s points (95%% interval %s to %s; %s)"):format(
    points(result.difference),
    points(result.low),
    points(result.high),
    format.p_value(result.p)
  )
  if result.unsettled then
    return ("Not settled, since it turns on the episodes left out: %s."):format(size), "warn"
  elseif not result.significant then
    return ("Within noise: %s."):format(size), "strong"
  elseif result.difference > 0 then
    return ("B is better, by more than noise: %s."):format(size), "good"
  end
  return ("B is worse, by more than noise: %s."):format(size), "bad"
end

local function sides(doc, result)
  local function column(title, cell, left)
    return {
      title,
      function(letter)
        return cell(result[letter:lower()])
      end,
      left = left,
    }
  end
  doc:table({ "A", "B" }, {
    { "Side", tostring, left = true },
    column("Model", format.name, true),
    column(metrics.all[result.metric].title, function(side)
      local note = side.total and ("%d/%d"):format(side.count, side.total)
      return side.rate and { text = format.percent(side.rate, 1), note = note, style = "strong" }
    end),
    column("Runs", function(side)
      return side.runs
    end),
    column(table.unpack(common.ERRORS)),
  }, 2)
end

local function flips(doc, list, label, style)
  local entries = {}
  for i = 1, math.min(MAX_FLIPS, #list) do
    local flip = list[i]
    local words = ("%d/%d → %d/%d  "):format(flip.a.count, flip.a.total, flip.b.count, flip.b.total)
    entries[i] = { label = label, style = style, text = words .. format.case(flip) }
  end
  doc:entries(entries)
  if #list > MAX_FLIPS then
    doc:paragraph(("… and %d more, which --json lists."):format(#list - MAX_FLIPS), "faint")
  end
end

---@param doc tevl.Document
---@param result tevl.PairedComparison
return function(doc, result)
  doc:heading(
    2,
    ("%s: %s, %d worse and %d better"):format(
      result.suite,
      format.count(result.cases, "paired case"),
      #result.worse,
      #result.better
    )
  )
  sides(doc, result)
  if result.difference then
    doc:paragraph(conclusion(result))
  else
    doc:paragraph("No difference can be given: too few cases finished on both sides.", "warn")
  end
  if result.worst_difference then
    local open = format.open_episodes(result.a, result.b)
    local words = "With %s counted as passed in A and failed in B: %s points. The other way round: %s."
    doc:paragraph(words:format(open, points(result.worst_difference), points(result.best_difference)), "warn")
  end
  local notes = {}
  for i, note in ipairs(result.notes) do
    notes[i] = { label = "NOTE", style = "warn", text = note }
  end
  doc:entries(notes)
  flips(doc, result.worse, "WORSE", "bad")
  flips(doc, result.better, "BETTER", "good")
end
