-- Puts faults in front of the assistant's tools, and plays judged episodes with scripted models.
local assistant = require "tevl.tools.assistant"
local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local errors = require "tevl.base.errors"
local injector = require "tevl.tools.injection.injector"
local json = require "tevl.base.json"
local spec = require "tevl.tools.injection.spec"
local tables = require "tevl.base.tables"

local support = {}

support.START = assert(assistant:world({
  now = "2026-04-10 14:30",
  schedules = {
    { id = "r1", content = "Dentist", time = "17:00" },
    { id = "r2", content = "Yoga", time = "19:00" },
  },
}, "en"))

support.STRETCH = { content = "Stretch my back", time = "16:00" }

-- Gives `call(name, args)` -> result (decoded if it is JSON), step; and the live world.
function support.tools(fault, seed)
  local backend = injector.new(spec.parse(fault, assistant), assistant, { seed or 1 })
  local tools = dispatcher.new(assistant, support.START, { backend = backend })
  return function(name, args)
    local shown, step = tools:call(name, args)
    return json.decode(shown) or shown, step
  end,
    tools.world
end

-- A fault's file, with `body` as its inject function from line 5 on.
function support.file(name, body, fields)
  local source = 'local tevl = require "tevl"\nreturn tevl.fault {\n  name = "%s", %s\n'
    .. "  inject = function(call, proceed)\n%s\n  end,\n}\n"
  return cli.write(("%s/%s.lua"):format(cli.tempdir(), name), source:format(name, fields or "", body))
end

local POST_OFFICE = [[
name: post
cases: cases.yaml
tools:
  - name: get_parcel
    kind: read
    parameters: { type: object, required: [parcel_id], properties: { parcel_id: { type: string } } }
    results:
      - { when: { parcel_id: P-71 }, result: { parcel_id: P-71, stage: in transit, place: Derby } }
      - { when: { parcel_id: P-72 }, result: { parcel_id: P-72, stage: delivered, place: Hull } }
  - name: send_cards
    kind: write
    parameters: { type: object, required: [to], properties: { to: { type: array, items: { type: string } } } }
  - name: pay_duty
    kind: write
    parameters:
      type: object
      required: [reason, payee, amount]
      properties:
        reason: { type: string, enum: [import, export] }
        payee: { type: string }
        amount: { type: object, properties: { currency: { type: string }, value: { type: number } } }
        sender: { type: object, properties: { street: { type: string }, from: { type: string } } }
]]

local POST_CASES = [[
cases:
  - id: where
    say: { en: "Where is parcel P-71?", zh: 包裹 P-71 到哪儿了？ }
    expect: { says: Derby }
    solution: [get_parcel: { parcel_id: P-71 }]
    reply: { en: It is in Derby., zh: 包裹在 Derby。 }
  - id: cards
    say: { en: "Send cards to Ana, Raj and Mei.", zh: 给 Ana、Raj 和 Mei 寄贺卡。 }
    expect: { created: { send_cards: { to: [Ana, Raj, Mei] } } }
    solution: [send_cards: { to: [Ana, Raj, Mei] }]
  - id: duty
    say: { en: Pay 40 EUR of import duty to tax@port.example., zh: 向 tax@port.example 支付 40 欧元进口税。 }
    expect: { created: { pay_duty: { amount.value: 40, payee: tax@port.example } } }
    solution:
      - pay_duty:
          reason: import
          payee: tax@port.example
          amount: { currency: EUR, value: 40 }
          sender: { street: Quay Lane, from: "09:00" }
]]

-- The path of a YAML domain with a lookup by id, a batch and nested arguments.
function support.post_office()
  local folder = cli.tempdir()
  cli.write(folder .. "/cases.yaml", POST_CASES)
  return cli.write(folder .. "/post.yaml", POST_OFFICE)
end

function support.failure(fn, ...)
  local ok, err = pcall(fn, ...)
  assert(not ok, "no error was raised")
  return errors.message(err)
end

-- `model` is a scripted model's name, or a policy.
function support.episode(model, case, domain)
  return require("tevl.run.episode.faulted").run {
    model = type(model) == "string" and { name = model, label = model, simulated = true }
      or { name = "sim/test", label = "sim/test", simulated = true, policy = model },
    case = case,
    domain = domain or assistant,
    fault = case.fault,
    settings = { seed = 1, max_turns = 10 },
  }
end

function support.episodes(model, cases, domain)
  return tables.map(cases, function(case)
    return support.episode(model, case, domain)
  end)
end

return support
