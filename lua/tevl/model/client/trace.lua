-- Shows the traffic for --verbose, on standard error, with keys masked.

local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local trace = {}

---@class tevl.Trace
---@field number integer tells apart requests that are in flight together
---@field events string[]
---@field joined table<string, string[]> the pieces of each field, over all events
local Trace = {}
Trace.__index = Trace

local requests = 0

local function show(number, arrow, lines)
  local prefix = ("%s #%d "):format(arrow, number)
  local safe = secrets.scrub(text.printable(text.valid(secrets.mask(table.concat(lines, "\n")))))
  io.stderr:write(prefix .. safe:gsub("\n", "\n" .. prefix) .. "\n")
end

local function add_headers(lines, headers)
  for _, name in ipairs(tables.keys(headers)) do
    lines[#lines + 1] = name .. ": " .. headers[name]
  end
  return lines
end

-- JSON as it came, unless escapes in it hide a key.
local function legible(body)
  local document = body:find("\\", 1, true) and json.decode(body)
  local plain = document and json.encode(document)
  return plain and secrets.mask(plain) ~= plain and plain or body
end

local function gather(value, field, joined)
  if type(value) == "string" then
    joined[field] = joined[field] or {}
    table.insert(joined[field], value)
  elseif type(value) == "table" then
    for name, inner in pairs(value) do
      gather(inner, type(name) == "string" and field .. "." .. name or field, joined)
    end
  end
end

---@param endpoint tevl.Endpoint
---@param body string
---@return tevl.Trace
function trace.request(endpoint, body)
  requests = requests + 1
  local lines = add_headers({ "POST " .. endpoint.shown_url }, endpoint.headers)
  lines[#lines + 1] = body
  show(requests, ">", lines)
  return setmetatable({ number = requests, events = {}, joined = {} }, Trace)
end

---Events are shown at the end, since only then is it known that no key is spread over them.
---@param data string
---@param name string?
function Trace:event(data, name)
  local heading = name and name ~= "message" and "event: " .. name .. "\n" or ""
  table.insert(self.events, heading .. "data: " .. legible(data))
  gather(json.decode(data), "", self.joined)
end

---@return string[]
function Trace:event_lines()
  local lines, holds_key = { "(the stream holds a key, so its pieces are shown joined)" }, false
  for _, field in ipairs(tables.keys(self.joined)) do
    local whole = table.concat(self.joined[field])
    holds_key = holds_key or secrets.mask(whole) ~= whole
    lines[#lines + 1] = field:sub(2) .. ": " .. whole
  end
  return holds_key and lines or self.events
end

---@param response table?
---@param problem table?
function Trace:response(response, problem)
  local lines = { problem and "failed: " .. problem.message }
  if response then
    lines = add_headers({ ("HTTP %d in %.0f ms"):format(response.status, response.seconds * 1000) }, response.headers)
  end
  local rest = self.events[1] and self:event_lines() or { response and response.body and legible(response.body) }
  show(self.number, "<", tables.append(lines, rest))
end

return trace
