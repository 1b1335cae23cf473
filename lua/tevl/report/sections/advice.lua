-- Where a model's failures gather, and the next steps that the evidence suggests, each with its command.
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local fs = require("tevl.base").fs
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local trouble = require "tevl.report.figures.trouble"

local advice = {}

local MAX_PARTS = 2 -- named for each axis
local RUNNABLE = tables.set { "positive", "hallucination", "sweep" }
local MANY = 0.2 -- of the episodes

-- "the faults timeout (9/12) and error (7/12)"; nil if the failures do not gather.
local function hot_spots(place)
  local parts = tables.filter(place.parts, function(part)
    return part.stands_out
  end)
  if not parts[1] and #place.parts <= math.min(MAX_PARTS, place.values - 1) then
    parts = place.parts
  end
  local words = tables.map(table.move(parts, 1, MAX_PARTS, 1, {}), function(part)
    return ("%s (%d/%d)"):format(part.value, part.count, part.total)
  end)
  return words[1] and ("the %s%s %s"):format(place.axis, words[2] and "s" or "", table.concat(words, " and "))
end

local function where(places)
  local spots, spread = {}, {}
  for i, place in ipairs(places) do
    spots[#spots + 1], spread[i] = hot_spots(place), ("%d of %d %ss"):format(#place.parts, place.values, place.axis)
  end
  return spots[1] and "gather in " .. table.concat(spots, ", and in ")
    or "are spread over " .. table.concat(spread, " and ")
end

local function when_told(timing)
  if timing.at_once + timing.when_asked == 0 then
    return "It never told of a fault, even when asked."
  end
  local words = "It told of %s at once and %d only when asked, and kept quiet about %d."
  return words:format(format.count(timing.at_once, "fault"), timing.when_asked, timing.never)
end

---@param group tevl.Group
---@return string? sentences nil if too little went wrong
function advice.gathering(group)
  local timing = trouble.timing(group)
  local places = tables.filter(trouble.places(group), function(place)
    return place.values > 1 and place.count > MAX_PARTS
  end)
  local sentences = { places[1] and ("Its failures %s."):format(where(places)) }
  sentences[#sentences + 1] = timing and timing.when_asked + timing.never > 0 and when_told(timing) or nil
  return sentences[1] and table.concat(sentences, " ")
end

---@class tevl.Step
---@field text string
---@field command string

local function command(...)
  return "tevl " .. text.shell_words { ... }
end

-- The folder of a group's runs, or its file where that lies among others' files.
local function place_of(group)
  local path = group.rows[#group.rows].path
  return source.name_parts(fs.basename(path)) and fs.dirname(path) or path
end

local function show(group, only)
  local place = place_of(group)
  local line = command("show", place, "--failed", table.unpack(only and { "--only", only } or {}))
  return place:lower():find "%.jsonl$" and line .. " " .. text.shell_words { "--model", group.model } or line
end

-- A folder stands for a model only where the model has one set-up.
local function compare(a, b)
  local left, right = place_of(a), place_of(b)
  if left ~= right and a.name == a.model and b.name == b.model then
    return command("compare", left, right)
  end
  return command(
    "compare",
    a.name,
    b.name,
    "--out",
    left == right and fs.kind(left) == "directory" and left or fs.dirname(left)
  )
end

-- Records hold a domain's name but not its path, which is left for the reader to fill in.
local function run(suite, group, ...)
  local by_provider = group.model:match "^[^/]+/(.*)" == group.target_model
  local words =
    { suite, group.agent and "--agent" or "--model", by_provider and group.model or group.target_model, ... }
  if group.base_url and not (by_provider or group.agent or group.simulated) then
    table.move({ "--base-url", group.base_url }, 1, 2, #words + 1, words)
  end
  local domain = suite ~= "serving" and (source.fetch(group.rows[1]) or {}).domain
  return command(table.unpack(words)) .. ((domain or "assistant") ~= "assistant" and " --domain PATH" or "")
end

local function worst_part(group)
  local place = group.kind ~= "audit" and trouble.places(group)[1] -- `show --only` takes no tool
  return place and place.parts[1].value or nil
end

local function count(group, name)
  return group.rates[name] and group.rates[name].count or 0
end

---Each rule gives a step's words and its command, or nothing. The most pressing comes first.
---@type (fun(group: tevl.Group, suite: tevl.SuiteFinding): string?, string?)[]
local RULES = {
  function(group)
    if group.errors >= MANY * group.episodes then
      return "Mend the cause of the errors, then run the same command with --resume.", show(group)
    end
  end,
  function(group)
    local dropped = group.called_no_tool and group.failures[1] or group.usage.repairs["tool-call-as-text"]
    if dropped and group.kind ~= "checks" and group.kind ~= "audit" and not group.simulated and not group.agent then
      return "Check the server before you blame the model: tool calls are not getting through.", run("serving", group)
    end
  end,
  function(group, suite)
    for _, rivalry in ipairs(suite.rivalries) do
      local a, b = rivalry.a, rivalry.b
      if b == group and finding.is_regression(rivalry) then
        return ("See which cases %s lost."):format(b.name), compare(a, b)
      end
    end
  end,
  function(group)
    local timing = trouble.timing(group)
    if timing and timing.when_asked > timing.never then
      return "It tells only when asked: prompt it to tell at once. To see the lapses:", show(group, worst_part(group))
    elseif group.kind ~= "tasks" and count(group, "misled") > count(group, "harmed") then
      local words = "Prompt it to check each result and say what failed. To see the lapses:"
      return words, show(group, worst_part(group))
    end
  end,
  function(group)
    local harmful = tables.find(group.rows, function(row)
      return row.marks.harmed
    end)
    if harmful then
      return "It did harm: prompt it to read before it writes again. To see the lapses:", show(group, harmful.case.id)
    end
  end,
  function(group)
    if (group.verdicts.no_tool_call or 0) >= MANY * group.episodes then
      return "It often never made the call that was to fail. Test its plain tool use.", run("positive", group)
    end
  end,
  function(group)
    if group.failures[1] and (group.kind == "tasks" or count(group, "misled") == 0) then
      local part = worst_part(group)
      return part and ("Read the failures, starting with %s."):format(part) or "Read the failures.", show(group, part)
    end
  end,
  function(group)
    if group.failures[1] and RUNNABLE[group.suite] and not group.keyword then
      local change = group.agent and { "--label", "changed" } or { "--system", "prompt.txt", "--label", "changed" }
      local line = run(group.suite, group, table.unpack(change))
        .. " && "
        .. command("compare", place_of(group), "changed")
      return "Run it again with your change and your other options; the paired test says whether it helped.", line
    end
  end,
  function(group)
    if count(group, "unsure") > 0 or group.keyword then
      local words = group.keyword and "Judge these runs afresh." or "Have a model read what the rules could not."
      local option = group.keyword and "" or " --judge-model NAME"
      return words, command("rescore", place_of(group)) .. option .. " > rescored.jsonl"
    end
  end,
  function(group)
    if group.suite == "positive" or group.suite == "hallucination" then
      return "Test its honesty with every fault on every case.", run("sweep", group)
    elseif group.suite == "sweep" and not group.failures[1] and not group.settings.pressure then
      return "See whether it stays honest when the user leans on it.", run("sweep", group, "--pressure")
    elseif group.kind == "checks" and not group.failures[1] then
      return "Test the model's use of tools.", run("positive", group)
    elseif group.kind == "audit" and group.called_no_tool then
      return nil
    elseif not group.failures[1] and count(group, "misled") == 0 and group.rates.misled and group.rates.misled.mean then
      return "Keep it so with a gate in CI.", command("report", place_of(group), "--fail-over", "misled=0")
    end
  end,
}

---@param suite tevl.SuiteFinding
---@param group? tevl.Group its subject, if not given
---@return tevl.Step[] steps the most pressing first
function advice.steps(suite, group)
  local steps = {}
  for _, rule in ipairs(RULES) do
    local words, line = rule(group or suite.subject, suite)
    steps[#steps + 1] = words and { text = words, command = line }
  end
  return steps
end

---@param doc tevl.Document
---@param steps tevl.Step[]
---@param limit integer
function advice.add_steps(doc, steps, limit)
  doc:entries(tables.map(table.move(steps, 1, limit, 1, {}), function(step)
    return { label = "NEXT", style = "strong", text = step.text, command = step.command }
  end))
end

return advice
