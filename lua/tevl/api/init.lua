-- What scripts call through `require "tevl"`. Each function checks its arguments, and blames a mistake on the caller's line.
return {
  agent = require "tevl.api.agent",
  basic = require "tevl.api.basic",
  chat = require("tevl.api.chat").chat,
  conversation = require "tevl.api.conversation",
  fields = require "tevl.api.fields",
  http = require "tevl.api.http",
  jsonl = require("tevl.api.files").jsonl,
  map = require("tevl.api.tasks").map,
  serving = require "tevl.api.serving",
  sleep = require("tevl.api.tasks").sleep,
  yaml = require("tevl.api.files").yaml,
}
