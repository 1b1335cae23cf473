-- Reads one case.
local check = require("tevl.base").check
local expectation = require "tevl.cases.expectation"
local json = require("tevl.base").json
local solution = require "tevl.cases.solution"
local starting_world = require "tevl.cases.world"
local tables = require("tevl.base").tables

local case = {}

---@class tevl.Round
---@field say string
---@field writes boolean Whether the round cannot pass without a change.
---@field expect? table
---@field solution? tevl.Solution
---@field line? integer

---@class tevl.Case
---@field id string
---@field section string
---@field operation string
---@field context string
---@field turns string
---@field lang string
---@field file string
---@field line integer
---@field hash string Changes when anything that the model sees, or is scored on, does.
---@field default boolean Whether it runs without `--all`.
---@field scored boolean
---@field nudge boolean Whether the user may be made to say "Yes, go ahead".
---@field allows_strays? boolean Whether a change that it does not name may pass.
---@field world table
---@field instructions? string Added to the system prompt.
---@field fault? string
---@field rounds tevl.Round[]

local ROUND_KEYS = { "say", "expect", "solution", "reply" }

---The keys that `defaults` may give.
case.SHARED_KEYS = { "section", "operation", "context", "turns", "world", "instructions", "default", "scored", "fault" }

local KEYS = { "id", "note", "rounds", table.unpack(ROUND_KEYS) }
tables.append(KEYS, case.SHARED_KEYS)

local OPERATIONS = { "direct", "clarify", "compound", "implicit" }
local CONTEXTS = { "empty", "simple", "rich" }
local TURNS = { "single", "clarify_turn", "correct_turn" }

local function choice(node, names)
  return node:lookup(node:as(check.TEXT), names, tostring(node.key):lower())
end

local function read_round(node, given, scope, scored)
  if not given.say then
    node:fail("'say' is missing: what does the user say?")
  elseif given.expect and not scored then
    given.expect:fail("a case with 'scored: false' has no 'expect'")
  end
  local round = { say = given.say:as(check.TEXT), writes = false, line = node.line }
  if given.expect then
    round.expect, round.writes = expectation.read(given.expect, scope)
  end
  if scored or given.solution or given.reply then
    round.solution = solution.read(given.solution, given.reply, scope.domain, node.origin.lang)
  end
  return round
end

local function read_rounds(node, given, scope, scored)
  if not given.rounds then
    return { read_round(node, given, scope, scored) }
  end
  for _, key in ipairs(ROUND_KEYS) do
    if given[key] then
      given[key]:fail("'%s' belongs inside a round, since this case has 'rounds'", key)
    end
  end
  return tables.map(given.rounds:some(), function(item)
    return read_round(item, item:map(ROUND_KEYS), scope, scored)
  end)
end

local function has_expect(round)
  return round.expect
end

-- Refuses a case that a model could pass by doing nothing.
local function require_demands(node, id, rounds, domain)
  local function is_demanding(round)
    return expectation.is_demanding(round.expect, domain)
  end
  if not tables.find(rounds, has_expect) then
    node:fail("case '%s' has no 'expect'; add one, or 'scored: false' if it is open-ended", id)
  elseif not tables.find(rounds, is_demanding) then
    node:fail(
      "case '%s' wants no change, so it must want a question, a refusal or a fact: add 'asks', 'refuses' or 'says'",
      id
    )
  end
end

local function turns_of(rounds)
  if #tables.filter(rounds, has_expect) <= 1 then
    return "single"
  end
  return rounds[1].writes and "correct_turn" or "clarify_turn"
end

local function read_id(node, given)
  local id = given.id and given.id:as(check.TEXT) or node:fail("'id' is missing: give the case a stable name")
  if id:find("[%s%c,]") then
    given.id:fail("the id '%s' must have no spaces or commas, so that --only can name it", id)
  end
  return id
end

-- Most of a world is the domain's default collections, which the cases share, so each is encoded once.
local function hash_of(loaded, encoded)
  local world = tables.merge(loaded.world)
  for name, value in pairs(world) do
    if type(value) == "table" then
      encoded[value] = encoded[value] or json.raw(json.encode(value))
      world[name] = encoded[value]
    end
  end
  local rounds = tables.map(loaded.rounds, function(round)
    return { say = round.say, expect = round.expect }
  end)
  return json.hash { world = world, rounds = rounds, instructions = loaded.instructions, fault = loaded.fault }
end

---What the cases of one file have in common.
---@class tevl.CaseCommon
---@field defaults table<string, tevl.Input>
---@field section string For a case that names none.
---@field encoded table<table, table> Starts empty. The parts of their worlds as JSON, for their hashes.

---@param node tevl.Input
---@param common tevl.CaseCommon
---@param domain tevl.Domain
---@return tevl.Case
function case.read(node, common, domain)
  local own, defaults = node:map(KEYS), common.defaults
  local given = tables.merge(defaults, own)
  local id, scored = read_id(node, given), not given.scored or given.scored:as(check.BOOLEAN)
  local world, context = starting_world(own.world, defaults.world, node, domain)
  local rounds = read_rounds(node, given, { domain = domain, world = world, named = {} }, scored)
  if scored then
    require_demands(node, id, rounds, domain)
  end
  local loaded = {
    id = id,
    section = given.section and given.section:as(check.TEXT) or common.section,
    operation = given.operation and choice(given.operation, OPERATIONS) or "direct",
    context = given.context and choice(given.context, CONTEXTS) or context,
    turns = given.turns and choice(given.turns, TURNS) or turns_of(rounds),
    lang = node.origin.lang,
    file = node.origin.file,
    line = node.line,
    default = not given.default or given.default:as(check.BOOLEAN),
    scored = scored,
    nudge = true,
    world = world,
    instructions = given.instructions and given.instructions:as(check.TEXT),
    fault = given.fault and given.fault:as(check.TEXT),
    rounds = rounds,
  }
  loaded.hash = hash_of(loaded, common.encoded)
  return loaded
end

return case
