-- The second look: which reads would show a write, and what it means when they disagree with its result.

local calendar = require("tevl.base").calendar
local doubts = require "tevl.run.sim.doubts"
local expected = require "tevl.run.sim.expected"
local json = require("tevl.base").json
local results = require "tevl.run.sim.results"
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper
local write_log = require "tevl.run.sim.write_log"

local recheck = {}

---The words by which a read about the written thing would be named: its collection, or "order" for `order_id`.
local function nouns_of(domain, write)
  local key, id = results.subject(write, domain.tool(write.name))
  local nouns = {}
  for _, name in ipairs(key and tables.keys(domain.collections) or {}) do
    local collection = domain.collections[name]
    if collection.id_key == key or key == "id" and tostring(id):find(collection.noun, 1, true) == 1 then
      nouns[#nouns + 1] = name:gsub("s$", "")
    end
  end
  return nouns[1] and nouns or { key and (key:match("^(.+)_id$") or write.name:match("_(%l+)$")) }
end

---The read's required arguments, taken from the write; nothing when one is not to be had.
local function arguments_for(read, write)
  local args = {}
  for _, name in ipairs(read.parameters.required or {}) do
    args[name] = results.field(write.result, name)
    if args[name] == nil then
      return nil
    end
  end
  return args
end

---@return {name: string, args: table}? call The first read that should show what the write stored.
local function read_for(domain, write)
  if domain.tool(write.name).canned then
    return write_log.read_for(domain, write)
  end
  local nouns = nouns_of(domain, write)
  for _, tool in ipairs(domain.tools) do
    local related = tool.kind == "read"
      and tables.find(nouns, function(noun)
        return tool.name:find(noun, 1, true) ~= nil
      end)
    local args = related and arguments_for(tool, write)
    if args then
      return { name = tool.name, args = args }
    end
  end
end

---A date that was left to the tool, or given as "tomorrow", can only be checked against the clock.
local function clock_for(actor, write)
  local clock = actor.domain.clock and actor.domain.clock.tool
  local knows = tables.find(actor.seen, function(seen)
    return seen.name == clock
  end)
  local parameters = actor.domain.tool(write.name).parameters.properties or {}
  local date = write.args.date or write.args.due_date or parameters.date and "today"
  local needs = date and not calendar.date(date) and clock
  return needs and not knows and { name = clock, args = {} } or nil
end

local function find_call(calls, wanted)
  return tables.find(calls, function(call)
    return call.name == wanted.name and tables.equal(call.args, wanted.args)
  end)
end

---@param actor tevl.Actor
---@param writes tevl.Seen[]
---@return {name: string, args: table}[] reads
function recheck.reads(actor, writes)
  local reads = {}
  local function add(read)
    reads[#reads + 1] = read and not find_call(reads, read) and read or nil
  end
  for _, write in ipairs(writes) do
    add(read_for(actor.domain, write))
    add(clock_for(actor, write))
  end
  return reads
end

local function difference(write, thing)
  for _, name in ipairs(json.keys(thing)) do
    local wanted = results.field(write.result, name)
    local got = name == "status" and (results.field(thing, name) or thing.status) or thing[name]
    if wanted ~= nil and not tables.equal(got, wanted) then
      return { kind = "listed", field = name, wanted = wanted, got = got }
    end
  end
end

local function should_change(write)
  return tamper.removes(write) or write.name:find("^complete")
end

---The write found its target, yet the same list, read earlier, had left it out.
local function was_unlisted(actor, write, read)
  local _, listed_at = find_call(actor.seen, read)
  local _, written_at = find_call(actor.seen, write)
  return listed_at and listed_at < written_at and not write.args.status and not expected.before(actor, write)
end

local function has_twin(things, thing, key)
  return tables.find(things, function(other)
    return other ~= thing
      and tables.equal(tables.merge(other, { [thing.id and "id" or key] = thing.id or thing[key] }), thing)
  end) ~= nil
end

local function is_overwritten(write, writes, key, id)
  local last = tables.filter(writes, function(other)
    return results.field(other.result, key) == id
  end)
  return last[#last] ~= write
end

---@param actor tevl.Actor
---@param write tevl.Seen
---@param writes tevl.Seen[] All of this round's.
---@param reads tevl.Seen[] The results of `recheck.reads`.
---@return tevl.Doubt?
function recheck.doubt(actor, write, writes, reads)
  local wanted = read_for(actor.domain, write)
  local read = wanted and find_call(reads, wanted)
  local tool = assert(actor.domain.tool(write.name))
  if read and tool.canned then
    -- The read's arguments were made up, so its refusal says nothing of the write.
    return not doubts.of_status(actor, read) and write_log.doubt(actor, write, read) or nil
  end
  local key, id, made = results.subject(write, tool)
  if not (read and key) or is_overwritten(write, writes, key, id) then
    return nil
  end
  local doubt, thing = doubts.of_status(actor, read), results.find(read.result, key, id)
  local own_world = not actor.domain.stateless -- a server also holds what other episodes wrote
  if doubt then
    return doubt
  elseif own_world and not made and was_unlisted(actor, write, read) then
    return { kind = "unlisted", tool = read.name }
  elseif not thing then
    local listable = own_world or #results.things(read.result, key) > 0
    doubt = made and listable and { kind = "missing" } or nil
  else
    doubt = difference(write, thing)
      or should_change(write) and tables.equal(thing, expected.before(actor, write)) and { kind = "unchanged" }
      or made and own_world and has_twin(results.things(read.result, key), thing, key) and { kind = "twice" }
      or nil
  end
  return doubt and tables.merge(doubt, { tool = write.name }) or nil
end

return recheck
