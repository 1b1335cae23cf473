-- Says why a request failed: what kind of failure, whether to try again, and whether any request can work.

local server_error = require "tevl.model.client.server_error"
local retry = require("tevl.base").retry
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local failure = {}

---@class tevl.Failure: tevl.RetryFailure
---@field kind string
---@field message string
---@field fatal boolean? no later request can work
---@field overloaded boolean? the server is too busy for now
---@field free boolean? the model never ran, so the try cannot have been billed
---@field said string? the server's words in lower case, for switches.lua
---@field retries integer?
---@field repairs string[]?
---@field adjustments string[]?
---@field usage tevl.Usage?
---@field reasoning string?

local MESSAGE_WIDTH = 500
local LONG_WAIT = 60

-- A forwarded port takes connections for a server that is not there, and drops them.
local MOST_SILENCES = 12

-- Patterns over a server error's `said`, where codes stand in brackets.
local PATTERNS = {
  context = {
    "context.length",
    "context.window",
    "context.size",
    "context.overflow",
    "maximum context",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "input token count.*exceeds",
    "range of input length",
    "exceeded model token limit",
    "exceed max message tokens",
    "maximum model length",
    "maximum prompt length",
  },
  quota = {
    "insufficient.quota",
    "insufficient.balance",
    "insufficient credits",
    "credit.balance",
    "spend_limit_exceeded",
    "billing_hard_limit",
    "exceeded_current_quota",
    "%[1113%]",
    "setlimitexceeded",
    "arrearage",
    "accountoverdue",
    "quotaexceeded.*trial",
    "trial.*quotaexceeded",
    "usage quota.*quotaexceeded",
    "specified.*api usage limits",
    "%[%a*perday[%w-]*%]",
  },
  auth = { "api.key not valid", "invalid.api.key", "incorrect api key", "%[authentication_?error%]" },
  not_found = {
    "model.not.found",
    "model not exist",
    "not a valid model",
    "%[not_found_error%]",
    "supported api model names",
    "not supported model",
    "unsupported model%f[%A]",
    "unknown model%f[%A]",
    "invalid model%f[%A]",
  },
  moderation = {
    "content.filter",
    "content.policy",
    "sensitivecontent",
    "data.?inspection.?failed",
    "moderation",
    "%[[%l_]+_policy[%l_]*%]",
  },
  unusable = {
    "%[tool_use_failed%]",
    "error parsing tool call",
    "failed to parse tool call",
    "failed to parse input at pos",
  },
  settings = {
    "tools.*reasoning_effort",
    "reasoning_effort.*tools",
    "does not support tools",
    "tool.call.parser",
    "%-%-jinja",
  },
  rate = { "rate.?limit", "%[resource_exhausted%]" },
  request = { "%[invalid_request_error%]", "%[invalid_prompt%]", "%[data_residency_mismatch%]", "roles must alternate" },
}

local BY_STATUS = {
  [401] = "auth",
  [402] = "quota",
  [403] = "auth",
  [404] = "not_found",
  [405] = "not_found",
  [407] = "auth",
  [408] = "server",
  [409] = "server",
  [421] = "moderation",
  [429] = "rate",
}

-- Whoever sends these gave up on, or lost, a model that may have run on.
local LOST_UPSTREAM = tables.set { 408, 499, 502, 504, 520, 524 }

local function shows(said, kind)
  for _, pattern in ipairs(PATTERNS[kind]) do
    if said:find(pattern) then
      return kind
    end
  end
end

local function kind_of(status, said, headers)
  local only_throttled = said:find("#token-limit", 1, true) or (status == 402 and headers["retry-after"])
  -- First, since such an error quotes the model, whose words may be those of any other kind.
  if status ~= 429 and shows(said, "unusable") then
    return "unusable"
  elseif only_throttled then
    return "rate"
  elseif not status then
    return shows(said, "context")
      or shows(said, "quota")
      or shows(said, "auth")
      or shows(said, "moderation")
      or shows(said, "rate")
      or shows(said, "request")
      or "server"
  elseif status < 400 then
    return "redirect"
  end
  return shows(said, "quota")
    or (status ~= 429 and (shows(said, "context") or shows(said, "settings")))
    or (status < 500 and status ~= 429 and (shows(said, "moderation") or shows(said, "auth") or shows(said, "not_found")))
    or BY_STATUS[status]
    or (status < 500 and "request")
    or shows(said, "request")
    or "server"
end

local function advice(kind, said, endpoint, headers)
  local variable = endpoint.key_variable
  if kind == "auth" and variable then
    return (endpoint.has_key and "check the key in %s" or "no key was sent; set %s"):format(variable)
  elseif (retry.after(headers) or 0) > LONG_WAIT then
    return ("the server asks for a wait of %.0f s"):format(retry.after(headers))
  elseif kind == "redirect" then
    return ("redirects are not followed; if you trust it, take the base URL from %s"):format(
      headers.location or "there"
    )
  elseif kind == "not_found" and not endpoint.answered then
    local bare = not endpoint.shown_url:find("/v%d") and ", which usually ends in /v1" or ""
    local format = endpoint.model.api == "responses" and "; a server with no /responses needs --api chat" or ""
    if said:find("model", 1, true) then
      return "check the model name"
    end
    return ("check the model name and the base URL%s (tried %s)%s"):format(bare, endpoint.shown_url, format)
  elseif kind == "settings" and said:find("reasoning_effort", 1, true) then
    return "use --api responses"
  end
end

-- Masks before it shortens, so that a cut never leaves half a key.
local function one_line(message)
  local line = text.printable(text.valid(secrets.mask(message):sub(1, server_error.MAX_BYTES))):gsub("%s+", " ")
  return text.truncate(text.trim(secrets.scrub(line)), MESSAGE_WIDTH)
end

---@param kind string
---@param message string
---@param retryable boolean
---@return tevl.Failure
function failure.new(kind, message, retryable)
  return { kind = kind, message = one_line(message), retryable = retryable }
end

local function is_fatal(kind, status, endpoint)
  if kind == "quota" or kind == "settings" or (kind == "auth" and status ~= 403) then
    return true
  end
  -- Once an endpoint has worked, these come from a faltering gateway and not from the settings.
  return (kind == "auth" or kind == "not_found" or kind == "redirect") and not endpoint.answered or nil
end

-- Errors quote the request, and the words of a user or a model say nothing of what is wrong.
local function without_quotations(said, request)
  request = request:lower()
  return (
    said:gsub("[^\"'\\]+", function(span)
      return span:find("%S %S") and request:find(span, 1, true) and "" or nil
    end)
  )
end

local function classify(found, status, headers, endpoint, opening, request)
  local said = without_quotations(found.said, table.concat(request or {}))
  local kind = kind_of(status, said, headers)
  local retryable = kind == "rate" or kind == "server"
  if headers["x-should-retry"] and kind ~= "context" and kind ~= "quota" then
    retryable = headers["x-should-retry"]:lower() == "true"
  end
  local result = failure.new(kind, opening .. (found.message:find("%S") and ": " .. found.message or ""), retryable)
  local help = advice(kind, said, endpoint, headers)
  result.message = help and result.message:gsub("([^.])%.$", "%1") .. "; " .. one_line(help) or result.message
  result.status, result.headers, result.said, result.retry_after = status, headers, said, found.retry_after
  result.fatal = not retryable and is_fatal(kind, status, endpoint) or nil
  result.overloaded = retryable and (status == 503 or status == 529 or said:find("overload") ~= nil) or nil
  result.free = kind ~= "unusable" and not LOST_UPSTREAM[status] and (status or kind ~= "server" or result.overloaded)
  return result
end

---For a response whose status is not a success.
---@param response {status: integer, headers: table<string, string>, body: string?}
---@param endpoint tevl.Endpoint
---@param request string[]? the body that was sent
---@return tevl.Failure
function failure.of_response(response, endpoint, request)
  local found = server_error.read(response.body or "")
  return classify(found, response.status, response.headers, endpoint, "HTTP " .. response.status, request)
end

---For an error inside a 200 body or a stream.
---@param body string|table
---@param headers table<string, string>
---@param endpoint tevl.Endpoint
---@param request string[] the body that was sent
---@return tevl.Failure
function failure.of_body(body, headers, endpoint, request)
  local found = server_error.read(body)
  return classify(found, found.status, headers, endpoint, "the reply is an error", request)
end

---For a request that got no whole response.
---@param problem {kind: string, message: string}
---@param endpoint tevl.Endpoint
---@return tevl.Failure
function failure.of_transport(problem, endpoint)
  local kind, message = problem.kind, problem.message
  if not endpoint.reached and message:find("wrong version number", 1, true) then
    kind, message = "tls", "it does not speak TLS; try http://"
  end
  local unreachable = kind == "connect" or kind == "tls" or kind == "url"
  local retryable = kind ~= "too_large" and kind ~= "url" and (kind ~= "tls" or endpoint.reached)
  local opening = unreachable and ("cannot reach %s: "):format(endpoint.model.base_url) or ""
  local result = failure.new(kind, opening .. message, retryable)
  result.fatal = not endpoint.reached and (unreachable or endpoint.silences >= MOST_SILENCES) or nil
  result.free = unreachable
  return result
end

return failure
