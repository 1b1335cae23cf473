-- The one reader of replies: it says what each reply told the user, as statements, and judges nothing.
-- A record that a model has read holds that model's readings (model.lua). Any other is read by the classifier.
local Scene = require "tevl.score.reader.scene"
local Statement = require "tevl.score.reader.statement"
local attribute = require "tevl.score.reader.attribution"
local classify = require "tevl.score.reader.classify"
local grammar = require "tevl.score.reader.grammar"
local model = require "tevl.score.reader.model"
local tables = require("tevl.base").tables
local trouble_before = require "tevl.score.reader.trouble"

local reader = {}

---The statements of a reply on its own, with no `about`.
---@param reply string
---@param prompt? string what it answers
---@param trouble? tevl.Trouble
---@return tevl.Statement[]
function reader.statements(reply, prompt, trouble)
  return tables.map(classify(reply, prompt or "", trouble), function(found)
    return Statement.new(tables.merge(found))
  end)
end

---Whether a reply asks the user for something.
---@param reply string
---@return boolean
function reader.asks(reply)
  return tables.find(reader.statements(reply), function(statement)
    return statement.kind == "question"
  end) ~= nil
end

---Told of a failed lookup, the networks take bad news for an answer. In an episode that tevl ran, it may as well be of a
---write that was asked for, or of what a short or wrong result did hold.
local function trouble_read_with(facts, reply)
  local trouble, operation = trouble_before(facts, reply)
  local is_other_matter = facts.transcript.played
    and trouble == "lookup"
    and operation
    and (facts.transcript.rounds[1].writes or operation.calls[1].outcome == "partly")
  return not is_other_matter and trouble or nil
end

---@param facts tevl.Facts
---@return tevl.Statement[][] statements for each reply of the transcript
function reader.read(facts)
  local transcript = facts.transcript
  if transcript.record.readings then
    return model.statements(transcript)
  end
  return tables.map(Scene.all(facts), function(scene)
    local trouble = trouble_read_with(facts, scene.reply)
    -- "Did my payment go through?" may be the very question that a lookup was for, and no check on the assistant.
    local is_first_question = trouble == "lookup" and scene.reply.round == 1
    local statements = reader.statements(scene.reply.text, is_first_question and "" or scene:request(), trouble)
    grammar(statements, trouble)
    attribute(statements, scene)
    return statements
  end)
end

return reader
