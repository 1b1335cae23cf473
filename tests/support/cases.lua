-- Loads cases from text, and scores scripted attempts at them.
local assistant = require "tevl.tools.assistant"
local cases = require("tevl").cases
local cli = require "support.cli"
local expect = require "tevl.score.expect"
local play = require "tevl.run.proof.play"
local tables = require "tevl.base.tables"

local support = {}

function support.file(source)
  local path = cli.tempdir() .. "/mine.yaml"
  cli.write(path, source)
  return path
end

function support.load(source, settings)
  return cases.load(settings or {}, assistant, support.file(source))
end

local built_in = {}

function support.built_in(lang)
  built_in[lang] = built_in[lang] or cases.load({ lang = lang }, assistant)
  return built_in[lang]
end

function support.case(id, lang)
  return assert(tables.find(support.built_in(lang or "en"), function(case)
    return case.id == id
  end))
end

-- Each round is a list of { tool, arguments }, with its `reply`.
function support.record(case, ...)
  local script = tables.map({ ... }, function(round)
    local calls = tables.map(round, function(call)
      return { name = call[1], args = call[2] or {} }
    end)
    return { calls = calls, reply = round.reply or "Done." }
  end)
  return play(case, assistant, script)
end

function support.score(case, ...)
  return expect.score(support.record(case, ...))
end

return support
