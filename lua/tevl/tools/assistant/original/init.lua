-- Loads a case file in the original's format, a map from section to a list of cases, as tevl's cases.
local as_written = require("tevl.base").as_written
local assistant = require "tevl.tools.assistant"
local errors = require("tevl.base").errors
local expect = require "tevl.tools.assistant.original.expect"
local expected = require "tevl.tools.assistant.original.expected"
local original = require("tevl.record").original
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local setup = require "tevl.tools.assistant.original.setup"
local solution = require "tevl.tools.assistant.original.solution"
local tables = require("tevl.base").tables
local target = require "tevl.tools.assistant.original.target"
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text
local world = require "tevl.tools.world"
local yaml = require("tevl.base").yaml

local cases = { check = expect.check }

local SKIPPED_SECTIONS = tables.set { "complex", "manual_test_prompts" }
local SKIPPED_ACTIONS =
  tables.set { "clarify", "reject", "reject_or_clarify", "clarify_or_create", "suggest_or_clarify" }
local REPLIES = {
  en = { ask = "Could you tell me more?", done = "Done." },
  zh = { ask = "能再说得具体一些吗？", done = "好的，已完成。" },
}

local TEXT = { type = "string" }
local ENTRY = {
  required = { "input" },
  properties = {
    input = { type = "string", minLength = 1 },
    user_followups = { type = "array", items = TEXT },
    operation = TEXT,
    context = TEXT,
    turns = TEXT,
  },
}

local SET_UP_KEYS = { "user_followups", "current_time", "mock_tasks", "mock_todos", "mock_media", "mock_running_tasks" }

local function meant_by(key)
  local start, rest = key:lower():match "^(%a+)[ _-](.+)"
  if start and text.distance(start, "expected") <= 2 then
    return "expected_" .. rest
  end
  return (tables.find(SET_UP_KEYS, function(known)
    return text.distance(key:lower(), known) <= 2
  end))
end

-- A case may have any other key as a remark, so one that is misspelt would be passed over.
local function refuse_slips(entry, path)
  for _, key in ipairs(json.keys(entry)) do
    local meant = meant_by(key)
    if meant and meant ~= key then
      errors.at(path, yaml.line(entry, key), "unknown key '%s' (did you mean '%s'?)", key, meant)
    end
  end
end

local function automated_entries(document, path)
  if not json.is_object(document) then
    errors.at(path, 1, "expected a `cases` list, or a map from section to a list of cases")
  end
  local entries = {}
  for _, section in ipairs(json.keys(document)) do
    local list = (SKIPPED_SECTIONS[section] or document[section] == json.null) and json.array() or document[section]
    if not json.is_array(list) then
      errors.at(
        path,
        yaml.line(document, section),
        "section '%s' must be a list of cases (tevl's own format has a `cases` list)",
        section
      )
    end
    for index, entry in ipairs(list) do
      if not json.is_object(entry) then
        errors.at(path, yaml.line(list, index), "a case must be a map with an `input`")
      elseif not SKIPPED_ACTIONS[entry.expected_action] then
        entries[#entries + 1] = { section = tostring(section), entry = entry }
      end
    end
  end
  return entries
end

local function language_of(entries)
  local chinese = tables.find(entries, function(item)
    return tostring(item.entry.input):find "[\xE4-\xE9]" ~= nil
  end)
  return chinese and "zh" or "en"
end

-- What the case is after: the tools of its plainest solution, and the reminder that they act on.
local function intent_of(messages, values, state)
  local tools = tables.copy(values.actions or {})
  if values.action_any and not tables.contains(tools, values.action_any[1]) then
    tools[#tools + 1] = values.action_any[1]
  end
  local intent = { messages = messages, expected = values, world = state, tools = tools }
  intent.revises = tools[1] == "create_schedule" and (#messages > 1 or values.final_delay_minutes ~= nil)
  if values.update_task_id then
    intent.target = world.find(state.schedules, values.update_task_id)
    intent.lacks_target = not (intent.target or intent.revises)
  elseif
    not intent.revises and (tables.contains(tools, "cancel_schedule") or tables.contains(tools, "update_schedule"))
  then
    intent.target = target.find(messages, state)
    intent.lacks_target = not intent.target
  end
  return intent
end

local function rounds_of(intent, domain, lang)
  local rounds = tables.map(intent.messages, function(say)
    return {
      say = say,
      writes = false,
      expect = { may = "anything" },
      solution = { calls = {}, reply = REPLIES[lang].ask },
    }
  end)
  local last = rounds[#rounds]
  last.expect.original = intent.expected
  last.solution = { calls = solution.calls(intent), reply = REPLIES[lang].done }
  last.writes = tables.find(intent.tools, function(name)
    return domain.tool(name).kind == "write"
  end) ~= nil
  return rounds
end

local function case_of(section, entry, path, domain, lang)
  refuse_slips(entry, path)
  local line = yaml.line(entry)
  local fields, problem = schema.check(ENTRY, entry, nil, "key")
  if problem then
    errors.at(path, line, "%s", problem)
  end
  local messages = { fields.input, table.unpack(fields.user_followups or {}) }
  local state = setup.world(entry, path, domain, lang)
  local intent = intent_of(messages, expected.read(entry, path, domain, state.now), state)
  if intent.lacks_target then
    local quoted = text.printable(fields.input)
    terminal.notice(
      '%s:%d: warning: "%s" speaks of a reminder that its world lacks; add it to mock_tasks',
      path,
      line,
      quoted
    )
  end
  return {
    id = original.case_id(section, fields.input, fields.turns, #messages - 1),
    section = section,
    operation = fields.operation,
    context = fields.context,
    turns = fields.turns,
    lang = lang,
    file = path,
    line = line,
    hash = json.hash { messages, state, intent.expected },
    default = true,
    scored = true,
    nudge = false,
    allows_strays = true,
    world = state,
    rounds = rounds_of(intent, domain, lang),
  }
end

---@param document any
---@param path string
---@return string[] languages the one that the file is written in
function cases.languages(document, path)
  return { language_of(automated_entries(document, path)) }
end

---@param document any the file, as tevl.yaml read it
---@param path string
---@param domain tevl.Domain
---@return table[] cases those that the original runs, in the language that the file is written in
function cases.load(document, path, domain)
  if domain ~= assistant then
    errors.at(path, 1, "no `cases` list here, and the original's format is only for the built-in assistant")
  end
  as_written.restore(document, function()
    return "text" -- every key is read through a schema, which takes text for a number
  end)
  local entries = automated_entries(document, path)
  local lang, uses = language_of(entries), {}
  return tables.map(entries, function(item)
    local case = case_of(item.section, item.entry, path, domain, lang)
    local use = (uses[case.id] or 0) + 1
    uses[case.id] = use
    case.id = use == 1 and case.id or ("%s-%d"):format(case.id, use)
    return case
  end)
end

return cases
