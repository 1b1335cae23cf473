-- Talking to a model: from its name to its endpoint and key, and from messages to one reply.
-- A provider is an entry in providers.lua, and a wire format is a folder in dialects/.
return {
  client = require "tevl.model.client",
  endpoint = require "tevl.model.client.endpoint",
  key_variables = require "tevl.model.keys",
  models = require "tevl.model.resolve",
  served = require "tevl.model.served",
  switches = require "tevl.model.client.switches",
  usage = require "tevl.model.usage",
}
