-- Case files: loading them, choosing among their cases, and the assertions that users add to `expect`.
return {
  assertions = require "tevl.cases.assertions",
  files = require "tevl.cases.load",
  selection = require "tevl.cases.select",
  solution = require "tevl.cases.solution",
}
