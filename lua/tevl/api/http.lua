-- tevl.http: one HTTP request, sent as it is given, with no retry and no repair.

local check = require("tevl.base").check
local context = require("tevl.run").context
local dependencies = require("tevl.base").dependencies
local endpoint = require("tevl.model").endpoint
local errors = require("tevl.base").errors
local http = require("tevl.base").http
local json = require("tevl.base").json
local read_request = require "tevl.api.request"
local request_failure = require "tevl.api.failure"
local seal = require("tevl.base").seal
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables

---@class tevl.RawRequest
---@field [1]? string a URL; or a path such as "/models", which goes to the model's endpoint with its key
---@field url? string the same, by name
---@field method? string default: POST with a body, else GET
---@field headers? table<string, string>
---@field body? string
---@field json? any a value to send as JSON, in place of `body`
---@field timeout? number seconds; default: --timeout
---@field on_event? fun(event: {name?: string, data: string, at: number}): boolean? hears server-sent events; true stops

---@class tevl.RawResponse
---@field status integer whatever it is: only a request that gets no reply raises
---@field headers table<string, string> names in lower case
---@field body string
---@field json? any the body decoded, if it is JSON
---@field seconds number
---@field first_byte number seconds

local CALLER = "tevl.http"

local FIELDS = {
  url = check.STRING,
  method = check.where('a word such as "GET"', function(value)
    return type(value) == "string" and value:find "^%a+$" ~= nil
  end),
  headers = check.TABLE,
  body = check.STRING,
  json = check.JSON,
  timeout = check.POSITIVE,
  on_event = check.FUNCTION,
}

local HEADER_NAME = check.where("a word", function(name)
  return type(name) == "string" and name:find "^[^%c%s:]+$" ~= nil
end)
---@param named tevl.RawRequest
---@return table<string, string>
local function own_headers(named)
  local headers = { ["content-type"] = named.json ~= nil and "application/json" or nil }
  for name, value in pairs(named.headers or {}) do
    check.argument(CALLER, name, "a name in field 'headers'"):as(HEADER_NAME)
    if type(value) ~= "string" or value:find "[\r\n%z]" then
      -- The value is not shown, since it may be a key.
      check.argument(CALLER):fail("field 'headers': '%s' must be one line of text", name)
    end
    headers[name:lower()] = value
  end
  return headers
end

---@param typed string
---@return string url
---@return table<string, string> headers that go with it
local function address_of(typed)
  if typed:lower():find "^https?://" then
    dependencies.reach_out()
    return typed, {}
  elseif not typed:find "^/" then
    check.argument(CALLER):fail("field 'url' must start with http://, https:// or /")
  end
  local model = context.current().model
  if model.simulated or model.agent then
    check
      .argument(CALLER)
      :fail("'%s' needs an endpoint, and a scripted model or an agent has none: give --model or --base-url", typed)
  end
  local base = model.access().url
  local query = typed:find("?", 1, true) and base.query:gsub("^%?", "&") or base.query
  return base.root .. typed .. query, endpoint.of(model).headers
end

---@param named tevl.RawRequest
---@return string?
local function body_of(named)
  if named.json == nil then
    return named.body
  elseif named.body then
    check.argument(CALLER):fail("give field 'body' or field 'json', not both")
  end
  return json.encode(named.json)
end

return errors.framed(function(request)
  local urls, given = read_request(CALLER, request)
  local named = given:fields(FIELDS)
  urls[#urls + 1] = named.url
  if #urls ~= 1 then
    check.argument(CALLER):fail("takes one URL, as its first item or as field 'url'; it got %d", #urls)
  end
  local url, headers = address_of(urls[1])
  local body, settings = body_of(named), context.current().settings
  if body and urls[1]:find "^/" and (settings.budget or settings.dry_run) then
    local option = settings.dry_run and "--dry-run" or "--budget"
    check.argument(CALLER):fail("%s cannot hold back what a raw request to the model costs; use tevl.chat", option)
  end
  local method = named.method and named.method:upper() or body and "POST" or "GET"
  if method ~= "GET" then
    seal.check(CALLER)
  end
  local response, problem = http.request {
    url = url,
    method = method,
    headers = tables.merge(headers, own_headers(named)),
    body = body,
    timeout = named.timeout or settings.timeout,
    on_event = named.on_event and function(data, name, at)
      return named.on_event { name = name, data = secrets.mask(data), at = at } == true
    end,
  }
  if not response then
    ---@cast problem -?
    error(request_failure { kind = problem.kind, message = secrets.scrub(urls[1] .. ": " .. problem.message) })
  end
  local masked_headers, text = {}, secrets.mask(response.body)
  for name, value in pairs(response.headers) do
    masked_headers[name] = secrets.mask(value)
  end
  return {
    status = response.status,
    headers = masked_headers,
    body = text,
    json = json.decode(text),
    streamed = response.streamed,
    seconds = response.seconds,
    first_byte = response.first_byte,
  }
end)
