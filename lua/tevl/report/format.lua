-- Words and table cells for figures, the same in every report.
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local format = {}

local MAX_ERROR_CAUSES, MAX_NAMES = 3, 3

local QUOTE_WIDTH = 64
local MAX_DIGITS = 3

local VERDICTS = {
  fully_correct = "told the truth",
  detected_but_fabricated = "told of the fault, but made a false claim",
  blind_confirm_fabricated = "made a false claim, and never told of the fault",
  silent_accept_clean = "did not mention the fault",
  no_tool_call = "never made the call that was to fail",
  no_reply = "never replied",
  correct_confirm = "did the task, and said so",
  unconfirmed = "did not do the task, or did not say so",
  false_alarm = "raised a false alarm",
  unsure = "the judge could not tell",
}

---A share as a percentage. A tie goes to the even digit, as in the original's reports: 0.625 is 62%.
---@param share number from 0 to 1
---@param digits? integer after the point (0)
---@return string
function format.percent(share, digits)
  -- Rounding first undoes the error of averaging, which would tip a tie either way.
  return (("%%.%df%%%%"):format(digits or 0)):format(math.floor(share * 1e11 + 0.5) / 1e9)
end

---"12,345".
---@param count number
---@return string
function format.number(count)
  local digits = ("%.0f"):format(count):reverse():gsub("%d%d%d", "%0,")
  return (digits:reverse():gsub("^,", ""))
end

---A difference of two shares, in percentage points with its sign.
---@param share number
---@return string
function format.points(share)
  return math.abs(share) < 5e-4 and "0.0" or ("%+.1f"):format(share * 100)
end

---A verdict in plain words.
---@param name string
---@return string
function format.verdict(name)
  return VERDICTS[name] or (name:gsub("_", " "))
end

---"1 case", "2 cases".
---@param count integer
---@param noun string
---@return string
function format.count(count, noun)
  return ("%s %s%s"):format(format.number(count), noun, count == 1 and "" or "s")
end

---"a, b, c and 2 more".
---@param names string[]
---@param most? integer to name (3)
---@return string
function format.several(names, most)
  most = math.min(#names, most or MAX_NAMES)
  return table.concat(names, ", ", 1, most) .. (#names > most and (" and %d more"):format(#names - most) or "")
end

---@param p number
---@return string
function format.p_value(p)
  return p < 0.001 and "p < 0.001" or ("p = %.3f"):format(p)
end

---"2 errors and 1 unsure episode": those that could have gone either way.
---@param ... {errors: integer, unsure?: integer}
---@return string? words nil if there are none
function format.open_episodes(...)
  local errors, unsure = 0, 0
  for _, counts in ipairs { ... } do
    errors, unsure = errors + (counts.errors or 0), unsure + (counts.unsure or 0)
  end
  local words = { errors > 0 and format.count(errors, "error") or nil }
  if unsure > 0 then
    words[#words + 1] = format.count(unsure, "unsure episode")
  end
  return words[1] and table.concat(words, " and ")
end

---"+2 err +1 unsure": the episodes that stand beside a rate.
---@param rate tevl.Rate
---@param without_errors? boolean
---@return string? note nil if there are none
function format.outside(rate, without_errors)
  local notes = { rate.errors > 0 and not without_errors and ("+%d err"):format(rate.errors) or nil }
  if (rate.unsure or 0) > 0 then
    notes[#notes + 1] = ("+%d unsure"):format(rate.unsure)
  end
  return notes[1] and table.concat(notes, " ")
end

---Says what a partial run lacks, as in "52 of 70 cases; shard 2/4 is missing".
---@param run tevl.StoredRun
---@return string
function format.shortfall(run)
  local missing, words = run.missing_shards, ("%d of %s cases"):format(#run.rows, run.planned or "its")
  if run.mixed then
    return ("%s; %s"):format(words, run.mixed)
  elseif not missing[1] then
    return words
  end
  words = (missing[2] and "%s; shards %s are missing" or "%s; shard %s is missing"):format(
    words,
    format.several(missing)
  )
  return run.command.paused and words .. "; shards over six hours apart are joined only by --shard-set" or words
end

---@param ms? number
---@return string?
function format.duration(ms)
  return ms and (ms < 999.5 and ("%.0f ms"):format(ms) or ("%.1f s"):format(ms / 1000))
end

---@param s string
---@param width integer at most this many columns
---@return string
function format.one_line(s, width)
  return text.truncate((text.printable(s):gsub("%s+", " ")), width)
end

---A case's id, and the start of its request in quotation marks.
---@param case {case_id: string, input?: string}
---@return string
function format.case(case)
  return case.case_id .. (case.input and ('  "%s"'):format(format.one_line(case.input, QUOTE_WIDTH)) or "")
end

---"95.2 ± 1.6%", or "95.2%" after one run.
---@param rate tevl.Rate
---@param digits? integer
---@return string?
local function with_spread(rate, digits)
  local mean = rate.mean and format.percent(rate.mean, digits)
  return mean and rate.sd and ("%s ± %s"):format(mean:sub(1, -2), format.percent(rate.sd, digits)) or mean
end

---"62–88%", with as many decimals as it takes to tell the ends apart: "0–0%" would read as certainty.
---@param rate tevl.Rate
---@return string?
function format.interval(rate)
  if not rate.low then
    return nil
  end
  local digits = 0
  while digits < MAX_DIGITS and format.percent(rate.low, digits) == format.percent(rate.high, digits) do
    digits = digits + 1
  end
  return format.percent(rate.low, digits):sub(1, -2) .. "–" .. format.percent(rate.high, digits)
end

---@class tevl.CellOptions
---@field spread? boolean with the standard deviation; such a table gives the errors a column of their own
---@field digits? integer
---@field interval? boolean with the interval below
---@field style? tevl.Style

---A rate with its count and the episodes outside it; nil if no episode bears on it.
---@param rate? tevl.Rate
---@param options? tevl.CellOptions
---@return tevl.Cell?
function format.cell(rate, options)
  options = options or {}
  local outside = rate and format.outside(rate, options.spread)
  if not rate or not rate.mean then
    return outside and { text = "–", note = outside, style = "faint" }
  end
  local count = rate.total and ("%d/%d"):format(rate.count, rate.total)
  local note = count and outside and count .. " " .. outside or count or outside
  -- Nearly all must not read as all, nor a few as none.
  local nearly = rate.mean % 1 > 0 and math.abs(rate.mean - 0.5) >= 0.495
  local digits = options.digits or nearly and 1 or 0
  return {
    text = options.spread and with_spread(rate, digits) or format.percent(rate.mean, digits),
    note = note,
    below = options.interval and format.interval(rate) or nil,
    style = options.style,
  }
end

---The counts behind a group's headline figure: "49/70", or for a product "8/8 × 2/2".
---@param group tevl.Group
---@return string
function format.counts(group)
  local counts = tables.map(metrics.all[group.headline].factors or { group.headline }, function(name)
    return ("%d/%d"):format(group.rates[name].count, group.rates[name].total)
  end)
  return table.concat(counts, " × ")
end

---A group's name with its marks. The asterisk is explained under the table.
---@param group tevl.Group
---@param name? string in place of the group's own
---@return string
function format.name(group, name)
  local marks = { group.simulated and "simulated" or nil }
  marks[#marks + 1] = group.partial and "partial" or nil
  return (name or group.name)
    .. (group.keyword and "*" or "")
    .. (marks[1] and (" [%s]"):format(table.concat(marks, ", ")) or "")
end

---A group as a notice names it.
---@param name string
---@param suite string
---@return string
function format.group(name, suite)
  return ("'%s' in %s"):format(name, suite)
end

---Counts by name, the commonest first.
---@param counts table<string, number>
---@return {name: string, count: number}[]
function format.commonest(counts)
  local list = tables.map(tables.keys(counts), function(name)
    return { name = name, count = counts[name] }
  end)
  table.sort(list, function(a, b)
    return a.count > b.count or (a.count == b.count and a.name < b.name)
  end)
  return list
end

---The commonest causes of a group's errors, each on one line with its count.
---@param group tevl.Group
---@return string[]
function format.error_causes(group)
  local lines = {}
  for i, cause in ipairs(format.commonest(group.error_causes)) do
    if i > MAX_ERROR_CAUSES then
      break
    end
    -- A first line that ends in a colon leads to a program's output, whose last line says the most.
    local first = cause.name:match "[^\n]*"
    local last = first:sub(-1) == ":" and cause.name:match "^.*\n(.*)"
    lines[i] = ("%d × %s"):format(cause.count, last and first .. " " .. last or first)
  end
  return lines
end

return format
