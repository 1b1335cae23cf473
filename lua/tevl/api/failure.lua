-- What the API raises when a request cannot be completed. In a suite it makes the episode an error.

local tables = require("tevl.base").tables

---@class tevl.RequestFailure
---@field kind string such as "connect", "timeout", "auth", "rate", "server" or "request"
---@field message string
---@field status? integer the HTTP status, if there was one
---@field fatal? boolean no later request can work either
---@field endpoint true
local Failure = {}

---@return string
function Failure:__tostring()
  return self.message
end

---@param failure {kind: string, message: string}
---@return tevl.RequestFailure
return function(failure)
  return setmetatable(tables.merge(failure, { endpoint = true }), Failure)
end
