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
