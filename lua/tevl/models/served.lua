-- Asks an endpoint which models it serves.

local endpoint = require "tevl.client.endpoint"
local errors = require "tevl.errors"
local failure = require "tevl.client.failure"
local http = require "tevl.http"
local json = require "tevl.json"
local secrets = require "tevl.secrets"

local served = {}

local TIMEOUT = 10

local function listed(body)
  local document = json.decode(body)
  local list = type(document) == "table" and (document.data or document.models or document)
  local names = {}
  for _, item in ipairs(type(list) == "table" and list or {}) do
    local name = type(item) == "table" and (item.id or item.name) or item
    names[#names + 1] = type(name) == "string" and secrets.mask(name) or nil
  end
  return names
end

---Raises a usage error unless there is at least one.
---@param model tevl.Model
---@return string[]
function served.names(model)
  local target = endpoint.of(model)
  local response, problem =
    http.request { url = target.models_url, method = "GET", headers = target.headers, timeout = TIMEOUT }
  local names = response and response.status == 200 and listed(response.body) or {}
  if #names == 0 then
    local cause = not response and failure.of_transport(problem, target).message
      or response.status ~= 200 and failure.of_response(response, target).message
      or "it lists none"
    errors.usage("no --model was given, and %s/models did not name one: %s", model.base_url, cause)
  end
  return names
end

return served
