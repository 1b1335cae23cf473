-- Running suites: the plan, each episode, the sweep, resuming and the budget, the scripted models
-- and outside agents. It writes records, and leaves what is made of them to report/.
local later = require("tevl.base").later

return {
  audit = later "tevl.run.audit",
  context = later "tevl.run.context",
  episode = later "tevl.run.episode",
  fault_episode = later "tevl.run.episode.faulted",
  judging = later "tevl.run.judging",
  proof = later "tevl.run.proof",
  runner = later "tevl.run.runner",
  session = later "tevl.run.session",
  sim = later "tevl.run.sim",
  suite = later "tevl.run.suite",
  sweep = later "tevl.run.sweep",
}
