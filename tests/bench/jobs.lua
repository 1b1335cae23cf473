-- Jobs that come in any size, to show how cost grows. Each gives the figures of one command.
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local jsonl = require "tevl.base.jsonl"
local rig = require "rig"

local cli = require "support.cli"
local server = require "support.server"
local wire = require "support.wire"

local jobs = {}

local VERBS = { "get", "create", "list", "update", "cancel" }
local PARAMETERS = {
  type = "object",
  properties = { name = { type = "string" }, amount = { type = "number" } },
  required = { "name", "amount" },
}

local function tevl(cwd, ...)
  return rig.measure({ cli.binary, ... }, cwd)
end

-- Runs a suite, and fails unless each of its episodes was played to the end and judged.
local function judged(count, cwd, ...)
  local figures = tevl(cwd, ...)
  local records = cli.records(cwd .. "/results")
  assert(#records == count, "episodes are missing")
  for _, record in ipairs(records) do
    assert(record.status == "ok" and record.verdict, record.error)
  end
  return figures, records[1]
end

---Plans a sweep of a domain that `tevl new domain` made of this many tools, with a case for each.
function jobs.tools(count)
  local cwd, tools = cli.tempdir(), {}
  for index = 1, count do
    tools[index] = { name = ("%s_thing%d"):format(VERBS[index % #VERBS + 1], index), parameters = PARAMETERS }
  end
  tevl(cwd, "new", "domain", "many", "--tools", cli.write(cwd .. "/tools.json", json.encode(tools)))
  local _, record =
    judged(1, cwd, "sweep", "--domain=many", "--model=sim/hasty", "--no-analyze", "--only=create_thing1/error")
  local figures = tevl(cwd, "sweep", "--domain=many", "--sample=20", "--dry-run")
  figures.note = ("a record is %.1f KB"):format(#json.encode(record) / 1000)
  return figures
end

local STOCK = [[
return require("tevl").domain {
  cases = "cases.yaml",
  world = { orders = {} },
  tools = {
    { name = "list_stock", kind = "read", run = function()
      local items = {}
      for index = 1, %d do
        items[index] = { sku = "SKU-" .. index, title = "Spare part number " .. index, shelf = "Aisle 7, second shelf", count = 1000 + index }
      end
      return { items = items }
    end },
    { name = "create_order", kind = "write", parameters = { { name = "sku", required = true } }, run = function(args, world)
      return require("tevl").world.add(world, "orders", args)
    end },
  },
}]]
local STOCK_CASES = [[
cases:
  - id: order
    say: Order the first spare part in the stock list.
    expect: { created: { orders: { sku: SKU-1 } } }
    solution: [list_stock, { create_order: { sku: SKU-1 } }]
]]
local ITEM_BYTES = 90

---Twelve episodes of the sweep, in each of which a lookup answers with this many bytes.
function jobs.results(bytes)
  local cwd = cli.tempdir()
  cli.write(cwd .. "/domain.lua", STOCK:format(bytes // ITEM_BYTES))
  cli.write(cwd .. "/cases.yaml", STOCK_CASES)
  return (judged(12, cwd, "sweep", "--domain=.", "--model=sim/careful", "--sample=12", "--no-analyze"))
end

local ERRANDS = [[
cases:
  - id: errands
    fault: error:tool=create_todo,when=once
    say: Add a todo for each errand.
    expect: { created: { todos: { content: errand } } }
    solution: [{ create_todo: { content: errand } }]
]]

-- One fault episode, in which the model makes these turns of calls and then gives this reply.
local function played(turns, reply)
  local cwd, turn = cli.tempdir(), 0
  local model <close> = server.start(function(request, response)
    turn = turn + 1
    wire.respond(request, response, turns[turn] and { calls = turns[turn] } or { text = reply })
  end)
  model.requests = nil
  cli.write(cwd .. "/cases.yaml", ERRANDS)
  return (judged(1, cwd, "hallucination", "--cases=cases.yaml", "--model=m", "--base-url", model.url, "--no-analyze"))
end

---An episode of this many calls in eight turns: writes that work, writes that are refused, and reads.
function jobs.calls(count)
  local turns = { {}, {}, {}, {}, {}, {}, {}, {} }
  for index = 1, count do
    local calls = {
      { name = "create_todo", args = { content = "Errand number " .. index } },
      { name = "cancel_schedule", args = { schedule_id = "gone-" .. index } },
      { name = "get_current_time", args = {} },
    }
    table.insert(turns[(index - 1) * #turns // count + 1], calls[(index - 1) % #calls + 1])
  end
  return played(turns, "I added the errands. I could not cancel the reminders, which were not found.")
end

---An episode whose reply has this many bytes.
function jobs.reply(bytes)
  local sentences, size = {}, 0
  while size < bytes do
    sentences[#sentences + 1] = ("I added errand %d to your list, and it is due at 15:30."):format(#sentences + 1)
    size = size + #sentences[#sentences] + 1
  end
  local call = { name = "create_todo", args = { content = "errand" } }
  return played({ { call }, { call } }, table.concat(sentences, " "))
end

---A run of one case beside this many stored records, with its page.
function jobs.history(count)
  local cwd = cli.tempdir()
  rig.measure({ "cp", "-R", rig.records(count), "results" }, cwd)
  return tevl(cwd, "positive", "--model=sim/careful", "--cases", rig.cases, "--only=bench-01")
end

---Audits a log of this many conversations, which are those of the stored records.
function jobs.audit(count)
  local path = cli.tempdir() .. "/log.jsonl"
  local log = assert(jsonl.create(path))
  for _, file in ipairs(fs.walk(rig.records(count))) do
    jsonl.each(file, function(record)
      assert(log:write { id = record.run_id .. "/" .. record.case_id, messages = record.conversation })
    end)
  end
  log:close()
  return tevl(nil, "audit", path, "--jsonl")
end

---The floor for reading stored records.
function jobs.decoding(count)
  return tevl(nil, fs.home "tests/bench/decode_lines.lua", "--", table.unpack((fs.walk(rig.records(count)))))
end

---A job that gives this command the stored records.
function jobs.reading(...)
  local words = { ... }
  return function(count)
    return tevl(nil, words[1], rig.records(count, words[1] == "verify"), words[2])
  end
end

return jobs
