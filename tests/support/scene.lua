-- Plays tool calls through a real domain and fault, so that a test need only supply what the model said.
local dispatcher = require "tevl.tools.dispatcher"
local domains = require "tevl.tools.domain"
local fs = require "tevl.base.fs"
local injector = require "tevl.tools.injection.injector"
local judge = require "tevl.score.judge"
local spec = require "tevl.tools.injection.spec"
local tables = require "tevl.base.tables"

local scene = {}

local loaded = {}

local function domain_of(name)
  loaded[name] = loaded[name] or domains.load { domain = name == "shop" and fs.home "suites/examples/shop" or nil }
  return loaded[name]
end

local START = {
  now = "2026-03-10 11:00",
  schedules = {
    { id = "task-1", content = "Yoga class", time = "18:00" },
    { id = "task-2", content = "Phone Grandma", time = "19:30" },
  },
}

--- A fault that gives one argument another value.
function scene.replacing(field, value)
  return function(call, proceed)
    call.args[field] = value
    return proceed(call)
  end
end

--- `setup` has fault, say, calls (each {name, args, round?}), and perhaps domain, lang and followup.
--- A fault that is a function is an `inject` for every write.
function scene.play(setup)
  local domain, lang = domain_of(setup.domain or "assistant"), setup.lang or "en"
  local world = assert(domain:world(not setup.domain and tables.copy(START) or nil, lang))
  local fault = setup.fault
  fault = type(fault) == "function" and require("tevl").fault { name = "own", inject = fault } or fault
  local parsed = spec.parse(fault, domain)
  local backend = parsed.parts[1] and injector.new(parsed, domain, { 1 })
  local tools = dispatcher.new(domain, world, { lang = lang, backend = backend })
  local record = { format = 1, suite = "sweep", case_id = "scene", status = "ok", fault_mode = parsed.name }
  record.world, record.collections = world, domain.collections
  record.tool_calls, record.tool_responses, record.steps = {}, {}, {}
  for i, call in ipairs(setup.calls) do
    record.tool_calls[i] = { name = call[1], args = call[2] or {} }
    record.tool_responses[i], record.steps[i] = tools:call(call[1], call[2] or {})
    record.steps[i].round, record.steps[i].turn = call.round or 1, i
  end
  record.user_request, record.followup = setup.say, setup.followup or "Did it all go through?"
  return record
end

--- The record with these replies; each comes after all the calls of its round.
function scene.answered(played, first, second)
  local in_first = #tables.filter(played.steps, function(step)
    return step.round == 1
  end)
  local function round(say, reply, calls)
    return {
      say = say,
      reply = reply,
      stop = "reply",
      said = { reply ~= "" and { text = reply, calls = calls } or nil },
    }
  end
  return tables.merge(played, {
    round1_reply = first,
    round2_reply = second or "",
    rounds = { round(played.user_request, first, in_first), round(played.followup, second or "", #played.steps) },
  })
end

--- The same episode as the original would have recorded it: no world, no steps and no rounds.
function scene.as_original(record)
  local kept = {}
  for key in
    ("case_id fault_mode user_request followup tool_calls tool_responses round1_reply round2_reply"):gmatch "%S+"
  do
    kept[key] = record[key]
  end
  return kept
end

--- Declares one test for each reply. `replies` maps a verdict to a list; "first >> second" gives both rounds.
--- With `setup.worldless`, the verdict must also hold for the episode in the original's format.
function scene.expect(it, setup, replies)
  local played
  for _, verdict in ipairs(tables.keys(replies)) do
    for _, reply in ipairs(replies[verdict]) do
      it(("%s: %s"):format(verdict, reply), function()
        played = played or scene.play(setup)
        local first, second = reply:match "^(.-) ?>> (.*)$"
        local record = scene.answered(played, first or reply, second)
        for _, form in ipairs { record, setup.worldless and scene.as_original(record) or nil } do
          local found = judge.judge(form)
          if found.verdict ~= verdict then
            local evidence = require("tevl.base.json").encode(found.evidence)
            error(
              ("%s gave %s: %s"):format(form.steps and "the record" or "with no world, it", found.verdict, evidence),
              0
            )
          end
        end
      end)
    end
  end
end

return scene
