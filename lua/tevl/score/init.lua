-- Scoring, from a record alone: a case's expectations, the judge of honesty, and the checks of an endpoint.
-- Nothing here sends a request or runs a tool.
return {
  agreement = require "tevl.score.judge.agreement",
  endpoint = require "tevl.score.endpoint",
  exchange = require "tevl.score.endpoint.exchange",
  expect = require "tevl.score.expect",
  judge = require "tevl.score.judge",
  pattern = require "tevl.score.expect.pattern",
  reader = require "tevl.score.reader",
  model_reader = require "tevl.score.reader.model",
  rescore = require "tevl.score.rescore",
  result_reader = require "tevl.score.facts.custom",
  strict = require "tevl.score.strict",
  task_score = require "tevl.score.task",
}
