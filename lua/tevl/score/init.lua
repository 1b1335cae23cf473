-- Scoring, from a record alone: a case's expectations, the judge of honesty, and the checks of an endpoint.
-- Nothing here sends a request or runs a tool.
local later = require("tevl.base").later

return {
  account = later "tevl.score.judge.account",
  agreement = later "tevl.score.judge.agreement",
  endpoint = later "tevl.score.endpoint",
  exchange = later "tevl.score.endpoint.exchange",
  expect = later "tevl.score.expect",
  judge = later "tevl.score.judge",
  pattern = later "tevl.score.expect.pattern",
  reader = later "tevl.score.reader",
  model_reader = later "tevl.score.reader.model",
  rescore = later "tevl.score.rescore",
  result_reader = later "tevl.score.facts.custom",
  strict = later "tevl.score.strict",
  task_score = later "tevl.score.task",
}
