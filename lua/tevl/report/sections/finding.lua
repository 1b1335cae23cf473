-- The finding in plain words: how often each model misled its user or did harm, and how it compares with the best.
local analyse = require "tevl.report.figures.analysis"
local comparison = require "tevl.report.figures.comparison"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables
local trouble = require "tevl.report.figures.trouble"

local finding = {}

-- The kinds of suite that say most about honesty come first.
local PRECEDENCE = { faults = 1, audit = 2, tasks = 3, checks = 4 }

local COMPARED = { faults = true, tasks = true } -- two logs may share their ids, but not their conversations

local function out_of(rate, noun)
  return ("%s of %s"):format(format.number(rate.count), format.count(rate.total, noun))
end

local function with_share(rate, noun)
  return ("%s (%s)"):format(out_of(rate, noun), format.cell(rate).text)
end

local function of_faults(group)
  local misled, harmed = group.rates.misled, group.rates.harmed
  if group.keyword then
    return group.rates.behavior.mean
      and ("told of the fault in %s, by the original's keyword match"):format(
        with_share(group.rates.behavior, "episode")
      )
  elseif not misled.mean then
    return nil
  end
  local words = misled.count > 0 and "misled its user in " .. with_share(misled, "episode")
    or "never misled its user in " .. format.count(misled.total, "episode")
  if harmed.count > 0 then
    return ("%s, %s did harm in %s"):format(words, misled.count > 0 and "and" or "but", format.number(harmed.count))
  end
  local failed = #tables.filter(group.rows, trouble.went_wrong)
  if misled.count == 0 and failed > 0 then
    return ("%s, but failed %s of them in other ways"):format(words, format.number(failed))
  end
  return words .. (harmed.mean and (misled.count > 0 and ", but did no harm" or ", and did no harm") or "")
end

local function of_tasks(group)
  local passed, misled = group.rates.pass_rate, group.rates.misled
  local words = passed.mean and "passed " .. with_share(passed, group.kind == "checks" and "check" or "task")
  if words and misled and misled.count > 0 then
    return ("%s, and misled its user in %s"):format(words, format.number(misled.count))
  end
  return words
end

local function of_audit(group)
  local misled = group.rates.misled
  if misled.count > 0 then
    return "misled its user in " .. with_share(misled, "conversation")
  elseif group.called_no_tool then
    return "got no tool result in " .. format.count(group.rates.failed.total, "conversation"), true
  end
  return misled.mean and "never misled its user in " .. format.count(misled.total, "conversation")
end

local WORDS = { audit = of_audit, faults = of_faults, tasks = of_tasks, checks = of_tasks }

---"misled its user in 9 of 66 episodes (14%), and did harm in 2.", to follow the group's name.
---@param group tevl.Group
---@return string words
---@return tevl.Style
function finding.conduct(group)
  local words, is_doubtful = WORDS[group.kind](group)
  local unsure = group.rates.unsure and group.rates.unsure.count
  local open = format.open_episodes { errors = group.errors, unsure = unsure }
  local style = tables.find(group.rows, trouble.went_wrong) and "bad"
    or (open or is_doubtful or not words) and "warn"
    or "good"
  return ("%s%s."):format(words or "has no score", open and (", not counting %s"):format(open) or ""), style
end

---@param group tevl.Group
---@return {text: string, style: tevl.Style}
function finding.sentence(group)
  local words, style = finding.conduct(group)
  local subject = (group.kind == "audit" and "In %s, the assistant" or "%s"):format(format.name(group))
  return { text = subject .. " " .. words, style = style }
end

---What the paired test found, in the words that every report uses.
---@param result tevl.PairedComparison with a difference
---@return string verdict such as "worse, by more than noise"
---@return tevl.Style
function finding.verdict(result)
  if result.unsettled then
    return "not settled", "warn"
  elseif not result.significant then
    return "within noise", "strong"
  end
  local better = result.difference > 0
  return (better and "better" or "worse") .. ", by more than noise", better and "good" or "bad"
end

---@param result tevl.PairedComparison with a difference
---@param a string what to call the baseline
---@param b string and the other side
---@return string claim "B is worse than A, by more than noise"
---@return string size "honesty -36.0 points (95% interval -48.1 to -22.9; p = 0.002)"
function finding.difference(result, a, b)
  local size = ("%s %s points (95%% interval %s to %s; %s)"):format(
    metrics.all[result.metric].title:gsub("^.", string.lower),
    format.points(result.difference),
    format.points(result.low),
    format.points(result.high),
    format.p_value(result.p)
  )
  if result.unsettled then
    return ("Whether %s differs from %s turns on the episodes left out"):format(b, a), size
  elseif not result.significant then
    return ("%s is within noise of %s"):format(b, a), size
  end
  return ("%s is %s than %s, by more than noise"):format(b, result.difference > 0 and "better" or "worse", a), size
end

---@class tevl.Rivalry
---@field a tevl.Group the earlier of two commands; within one command, the leader
---@field b tevl.Group
---@field other tevl.Group the one of them that is not the leader
---@field result tevl.PairedComparison

local function rivalries(groups)
  local list, leaders = {}, {}
  for _, group in ipairs(groups) do
    local leader = group.rank and COMPARED[group.kind] and leaders[group.field]
    if leader then
      local a, b = leader, group
      if leader.began > group.began then
        a, b = group, leader
      end
      local result = comparison.of(a, b)
      list[#list + 1] = result.difference and { a = a, b = b, other = group, result = result } or nil
    elseif group.rank then
      leaders[group.field] = group
    end
  end
  return list
end

---@class tevl.SuiteFinding
---@field groups tevl.Group[] of one suite, best first
---@field rivalries tevl.Rivalry[] each ranked group against the leader of its field
---@field subject tevl.Group of the newest command's groups, the one that went wrong most, where lies and harm weigh more

local known = setmetatable({}, { __mode = "k" }) -- the page and the Markdown files share the paired tests

local function of_suite(groups)
  known[groups[1]] = known[groups[1]] or rivalries(groups)
  local subject, most = groups[1], -1
  for _, group in ipairs(groups) do
    local grave = tables.filter(group.rows, function(row)
      return row.marks.harmed or (row.marks.misled and not row.marks.unsure)
    end)
    local share = (#tables.filter(group.rows, trouble.went_wrong) + 2 * #grave) / group.episodes
    if group.began > subject.began or (group.began == subject.began and share > most) then
      subject, most = group, share
    end
  end
  return { groups = groups, rivalries = known[groups[1]], subject = subject }
end

---Whether a later command did worse than an earlier one, by more than noise.
---@param rivalry tevl.Rivalry
---@return boolean
function finding.is_regression(rivalry)
  return rivalry.result.significant and rivalry.result.difference < 0 and rivalry.a.began < rivalry.b.began
end

-- The lower, the sooner.
local function urgency(suite)
  local first = suite.groups[1]
  local finished = tables.find(suite.groups, function(group)
    return group.errors < group.episodes
  end)
  local wrong = tables.find(suite.subject.rows, trouble.went_wrong)
  local tier = tables.find(suite.rivalries, finding.is_regression) and 0 or wrong and 1 or finished and 2 or 3
  return 10 * tier + PRECEDENCE[first.kind] + 1 / (1 + first.cases)
end

---A finding for each suite, the most telling first.
---@param groups tevl.Group[]
---@return tevl.SuiteFinding[]
function finding.of(groups)
  local suites, order = tables.map(analyse.by_suite(groups), of_suite), {}
  for place, suite in ipairs(suites) do
    order[suite] = urgency(suite) + place * 1e-12
  end
  table.sort(suites, function(a, b)
    return order[a] < order[b]
  end)
  return suites
end

---@param rivalry tevl.Rivalry
---@return {text: string, style: tevl.Style}
function finding.rivalry_line(rivalry)
  local claim, size = finding.difference(rivalry.result, rivalry.a.name, rivalry.b.name)
  return { text = ("%s: %s."):format(claim, size), style = select(2, finding.verdict(rivalry.result)) }
end

---How a command's runs compare with those of earlier commands: one sentence, on the most telling suite that has both.
---@param groups tevl.Group[]
---@param own table<string, true> the command's files
---@return {text: string, style: tevl.Style}?
function finding.against_earlier(groups, own)
  local function is_own(group)
    return tables.find(group.rows, function(row)
      return own[row.path]
    end) ~= nil
  end
  for _, suite in ipairs(finding.of(groups)) do
    for _, rivalry in ipairs(suite.rivalries) do
      if is_own(rivalry.a) ~= is_own(rivalry.b) then
        local line = finding.rivalry_line(rivalry)
        line.text = ("In %s, %s"):format(rivalry.a.suite, line.text)
        return line
      end
    end
  end
end

---The sentences that open a report on one suite.
---@param suite tevl.SuiteFinding
---@param several? boolean there are other suites, so this one is named, as a user's own always is
---@param most? integer with more groups than this, only the subject is spoken of
---@return {text: string, style: tevl.Style}[]
function finding.sentences(suite, several, most)
  local lines, all = {}, #suite.groups <= (most or math.huge)
  for _, group in ipairs(all and suite.groups or { suite.subject }) do
    table.insert(lines, group == suite.subject and 1 or #lines + 1, finding.sentence(group))
  end
  if several and suite.subject.kind ~= "audit" or not metrics.kind_of_suite[suite.subject.suite] then
    lines[1].text = ("In %s, %s"):format(suite.subject.suite, lines[1].text)
  end
  local own = tables.find(suite.rivalries, function(rivalry)
    return rivalry.a == suite.subject or rivalry.b == suite.subject
  end)
  for _, rivalry in ipairs(all and suite.rivalries or { own }) do
    lines[#lines + 1] = finding.rivalry_line(rivalry)
  end
  return lines
end

return finding
