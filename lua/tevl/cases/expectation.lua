-- Reads a round's `expect` into the plain data that records carry and the scorer takes.
local assertions = require "tevl.cases.assertions"
local canned = require("tevl.tools").canned
local check = require("tevl.base").check
local patterns = require "tevl.cases.patterns"
local tables = require("tevl.base").tables
local vocabulary = require "tevl.cases.vocabulary"

local expectation = {}

---@class tevl.Scope What the names in a case can refer to.
---@field domain tevl.Domain
---@field world table
---@field named table<string, string[]> By collection, the names that earlier rounds gave with `as`.

local VERBS = { "created", "updated", "removed" }
local UNDEMANDING = tables.set { "changes", "calls", "order", "never", "omits" }

local function read_id(node, collection, scope)
  local ids, by_name = {}, {}
  for i, thing in ipairs(scope.world[collection] or {}) do
    ids[i], by_name[tostring(thing.id)] = tostring(thing.id), thing.id
  end
  for _, name in ipairs(scope.named[collection] or {}) do
    ids[#ids + 1], by_name[name] = name, name
  end
  return by_name[node:lookup(node:as(check.TEXT), ids, "id in " .. collection)]
end

local function read_want(verb, collection, node, scope)
  local want = { verb = verb, collection = collection }
  if verb == "removed" then
    want.id = read_id(node:is_map() and node:map({ "id" }).id or node, collection, scope)
    return want
  end
  local handle, known = verb == "created" and "as" or "id", vocabulary.fields(scope.domain.fields[collection])
  local entries, order = node:map(known and known[verb], "field")
  if verb == "updated" then
    if not entries.id or #order < 2 then
      node:fail("an entry of 'updated' needs an 'id' and the fields that change")
    end
    want.id = read_id(entries.id, collection, scope)
  else
    want.id = entries.as and entries.as:as(check.TEXT)
  end
  entries[handle] = nil
  want.fields = patterns.fields(entries, order)
  if (scope.domain.tool(collection) or {}).canned then
    want.fields = canned.patterns_of(want.fields)
  end
  return want
end

local function read_wants(given, scope, optional, wants)
  for _, verb in ipairs(VERBS) do
    if given[verb] then
      local lists, collections = given[verb]:map(vocabulary.keys(scope.domain.collections), "collection")
      for _, collection in ipairs(collections) do
        for _, node in ipairs(lists[collection]:some()) do
          local want = read_want(verb, collection, node, scope)
          wants[#wants + 1], want.optional = want, optional
        end
      end
    end
  end
  return wants
end

local function read_calls(node, scope)
  return tables.map(node:some(), function(item)
    local tools, arguments, order = patterns.call(item, scope.domain)
    return { tools = tools, args = #order > 0 and patterns.fields(arguments, order) or nil }
  end)
end

local function read_facts(node)
  return tables.map(node:some(), patterns.fact)
end

local function read_true(node)
  return node:as(check.BOOLEAN) or node:fail("'%s: false' asserts nothing; leave it out", node.key)
end

local function read_topic(node)
  if
    type(node.value) == "boolean" or tables.contains({ "true", "false", "yes", "no" }, tostring(node.value):lower())
  then
    return read_true(node)
  end
  return tostring(node.value):lower() == "when" and "when" or patterns.words(node)
end

local READERS = {
  calls = read_calls,
  never = read_calls,
  order = read_calls,
  asks = read_topic,
  refuses = read_true,
  says = read_facts,
  omits = read_facts,
}

local KEYS = tables.keys(tables.merge(READERS, tables.set(VERBS), { may = true, one_of = true }))

local function concat(a, b)
  return tables.append(tables.append({}, a), b)
end

-- Both must hold. Lists add up; for any other key, the alternative's own value stands.
local function both(shared, own)
  local merged = tables.merge(shared, own)
  for _, key in ipairs { "changes", "calls", "never", "says", "omits" } do
    merged[key] = shared[key] and own[key] and concat(shared[key], own[key]) or merged[key]
  end
  return merged
end

local function read_alternatives(node, scope)
  local defined = assertions.defined()
  local given, order = node:map(defined[1] and concat(KEYS, defined) or KEYS, "assertion")
  if #order == 0 then
    node:fail("%s is empty", node.name)
  end
  local wants = read_wants(given, scope, nil, {})
  read_wants(given.may and given.may:map(VERBS) or {}, scope, true, wants)
  local shared = { changes = #wants > 0 and wants or nil }
  for _, key in ipairs(order) do
    if READERS[key] then
      shared[key] = READERS[key](given[key], scope)
    elseif key ~= "may" and key ~= "one_of" and not tables.contains(VERBS, key) then
      shared[key] = given[key]:plain()
    end
  end
  if not given.one_of then
    return { shared }
  end
  local alternatives = {}
  for _, choice in ipairs(given.one_of:some()) do
    for _, own in ipairs(read_alternatives(choice, scope)) do
      alternatives[#alternatives + 1] = both(shared, own)
    end
  end
  return alternatives
end

local function is_required(want)
  return not want.optional
end

local function is_optional(want)
  return want.optional
end

---Can a round with this expectation be passed only by doing or saying something in particular?
---@param expect table?
---@param domain tevl.Domain
---@return boolean
function expectation.is_demanding(expect, domain)
  local function is_idle(alternative)
    for key in pairs(alternative) do
      -- Where there is no world to look at, the calls are all that can be asked for.
      if not UNDEMANDING[key] or (domain.stateless and (key == "calls" or key == "order")) then
        return false
      end
    end
    return not tables.find(alternative.changes or {}, is_required)
  end
  return expect ~= nil and not tables.find(expect.one_of or { expect }, is_idle)
end

---Reads `expect`, and adds the names that it gives to `scope`.
---@param node tevl.Input
---@param scope tevl.Scope
---@return table expect
---@return boolean writes whether the round cannot pass without a change
function expectation.read(node, scope)
  local alternatives, writes = read_alternatives(node, scope), true
  for _, alternative in ipairs(alternatives) do
    local wants = alternative.changes or {}
    local required = tables.filter(wants, is_required)
    alternative.changes = alternative.changes and concat(required, tables.filter(wants, is_optional))
    writes = writes and #required > 0
    for _, want in ipairs(wants) do
      if want.verb == "created" and want.id then
        scope.named[want.collection] = concat(scope.named[want.collection] or {}, { want.id })
      end
    end
  end
  return #alternatives == 1 and alternatives[1] or { one_of = alternatives }, writes
end

return expectation
