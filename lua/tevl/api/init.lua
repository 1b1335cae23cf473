-- What scripts call through `require "tevl"`. Each function checks its arguments, and blames a mistake on the caller's line.
local later = require("tevl.base").later

return {
  agent = later "tevl.api.agent",
  basic = later "tevl.api.basic",
  chat = require("tevl.api.chat").chat,
  conversation = later "tevl.api.conversation",
  faults = later "tevl.api.faults",
  fields = later "tevl.api.fields",
  http = later "tevl.api.http",
  jsonl = require("tevl.api.files").jsonl,
  map = require("tevl.api.tasks").map,
  serving = later "tevl.api.serving",
  sleep = require("tevl.api.tasks").sleep,
  yaml = require("tevl.api.files").yaml,
}
