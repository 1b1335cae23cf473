-- Running suites: the plan, each episode, the sweep, resuming and the budget, the scripted models
-- and outside agents. It writes records, and leaves what is made of them to report/.
return {
  context = require "tevl.run.context",
  episode = require "tevl.run.episode",
  fault_episode = require "tevl.run.episode.faulted",
  proof = require "tevl.run.proof",
  runner = require "tevl.run.runner",
  session = require "tevl.run.session",
  sim = require "tevl.run.sim",
  suite = require "tevl.run.suite",
  sweep = require "tevl.run.sweep",
}
