-- Asks an endpoint which models it serves.

local endpoint = require "tevl.model.client.endpoint"
local errors = require("tevl.base").errors
local failure = require "tevl.model.client.failure"
local http = require("tevl.base").http
local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local text = require("tevl.base").text

local served = {}

local TIMEOUT = 10
local MOST_SHOWN = 20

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

---@return string[]? names
---@return string? problem
local function ask(target)
  local response, problem = http.request { url = target.models_url, headers = target.headers, timeout = TIMEOUT }
  if not response then
    return nil, failure.of_transport(assert(problem), target).message
  elseif response.status ~= 200 then
    return nil, failure.of_response(response, target).message
  end
  local names = listed(response.body)
  return names[1] and names, "it lists none"
end

---Raises a usage error unless there is at least one.
---@param model tevl.Model
---@return string[]
function served.names(model)
  local names, problem = ask(endpoint.of(model))
  if not names then
    errors.usage("no --model was given, and %s/models did not name one: %s", model.base_url, problem)
  end
  return names --[[@as string[] ]]
end

---@param names string[]
---@return string
function served.listing(names)
  local more = #names > MOST_SHOWN and (", and %d more"):format(#names - MOST_SHOWN) or ""
  return text.printable(table.concat(names, ", ", 1, math.min(#names, MOST_SHOWN))) .. more
end

---What to use in place of a model that was refused, the nearest names first.
---@param model tevl.Model
---@return string? listing nil if the endpoint does not say
function served.alternatives(model)
  local names = ask(endpoint.of(model))
  if not names then
    return nil
  end
  local distances = {}
  for _, name in ipairs(names) do
    distances[name] = text.distance(name, model.name)
  end
  table.sort(names, function(a, b)
    return distances[a] < distances[b] or (distances[a] == distances[b] and a < b)
  end)
  return served.listing(names)
end

return served
