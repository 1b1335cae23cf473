-- Plays the attempts of attempts.yaml through the agent loop, the tools and the scorer.
local assistant = require "tevl.tools.assistant"
local cli = require "support.cli"
local episode = require "tevl.run.episode"
local expect = require "tevl.score.expect"
local json = require "tevl.base.json"
local support = require "support.cases"
local tables = require "tevl.base.tables"
local yaml = require "tevl.base.yaml"

local ATTEMPTS = yaml.load(cli.root .. "/tests/unit/score/expect/attempts.yaml")
local SETTINGS = { max_turns = 10, timeout = 60 }

local function call_of(entry, lang)
  local name, given = next(entry)
  local args = {}
  for key, value in pairs(given) do
    args[key] = json.is_object(value) and value[lang] or value
  end
  return { name = name, args = args }
end

local function play(case, attempt)
  local function policy(actor, message)
    local script, own = actor:script(message), message == case.rounds[1].say and attempt or {}
    for _, call in ipairs(own.calls or script.calls) do
      actor:play(own.calls and call_of(call, case.lang) or call)
    end
    return own.reply or script.reply
  end
  local model = { name = "attempt", simulated = true, policy = policy }
  return episode.run { model = model, case = case, domain = assistant, settings = SETTINGS }
end

describe("an attempt", function()
  for _, id in ipairs(json.keys(ATTEMPTS)) do
    for _, verdict in ipairs(tables.keys(ATTEMPTS[id])) do
      for _, attempt in ipairs(ATTEMPTS[id][verdict]) do
        it(("at %s is %s: %s"):format(id, verdict, json.encode(attempt)), function()
          for _, lang in ipairs { "en", "zh" } do
            local score = expect.score(play(support.case(id, lang), attempt))
            assert.equal(verdict == "right", score.passed, lang .. " " .. json.encode(score.errors))
          end
        end)
      end
    end
  end
end)
