-- Talking to a model: from its name to its endpoint and key, and from messages to one reply.
-- A provider is an entry in providers.lua, and a wire format is a folder in dialects/.
local later = require("tevl.base").later

return {
  client = later "tevl.model.client",
  endpoint = later "tevl.model.client.endpoint",
  key_variables = later "tevl.model.keys",
  models = later "tevl.model.resolve",
  served = later "tevl.model.served",
  switches = later "tevl.model.client.switches",
  usage = later "tevl.model.usage",
}
