-- Case files: loading them, choosing among their cases, and the assertions that users add to `expect`.
local later = require("tevl.base").later

return {
  assertions = later "tevl.cases.assertions",
  files = later "tevl.cases.load",
  selection = later "tevl.cases.select",
  solution = later "tevl.cases.solution",
}
