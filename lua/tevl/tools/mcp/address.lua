-- Where a server is: the command that starts it, or its URL and headers, with every credential among them masked.
local check = require("tevl.base").check
local config = require("tevl.base").config
local environment = require "tevl.tools.mcp.environment"
local fs = require("tevl.base").fs
local secrets = require("tevl.base").secrets
local url = require("tevl.base").url

---@class tevl.McpAddress
---@field name string safe to show
---@field command string?
---@field url string?
---@field headers table<string, string>?
---@field cwd string?
---@field env table<string, string> for the server, and for a command that resets it
---@field timeout number

local address = {}

local DEFAULT_TIMEOUT = 30

address.SHAPE = {
  command = check.STRING,
  env = check.STRINGS,
  url = check.STRING,
  headers = check.map_of(check.STRING),
  timeout = check.POSITIVE,
}

local function expand(template, here, loaded)
  return secrets.expand(template, function(name)
    return loaded.env(name) or here:fail("%s is not set, in the environment or in .env", name)
  end)
end

local function read_url(written, here, loaded)
  local whole = expand(written, here, loaded)
  local parsed, problem = url.parse(whole)
  if not parsed then
    here:fail("the URL %s", problem)
  end
  ---@cast parsed tevl.Url
  for _, credential in ipairs(parsed.credentials) do
    secrets.add(credential)
  end
  return whole, written ~= whole and written:gsub("%?.*", "") or parsed.base
end

local function read_headers(written, here, loaded)
  local headers = {}
  for name, template in pairs(written) do
    local value = expand(template, here:child(name), loaded)
    if not name:find "^[%w_-]+$" or value:find "[^ -~]" then
      here:child(name):fail("the header '%s' must be one line of ASCII", name)
    elseif secrets.is_key_name(name) then
      secrets.add(value:match "%S*$")
    end
    headers[name:lower()] = value
  end
  return headers
end

---@param options table the fields of `address.SHAPE`
---@param here tevl.Input where they were written
---@param settings tevl.Settings?
---@return tevl.McpAddress
function address.read(options, here, settings)
  settings = settings and settings.config and settings or { config = config.load() }
  if (options.command == nil) == (options.url == nil) or not (options.command or options.url):find "%S" then
    here:fail "it needs either the command that starts the server, or its url"
  elseif options.headers and not options.url then
    here:child("headers"):fail "headers go with a url"
  end
  local file = here.origin.file or ""
  local found = { command = options.command, name = options.command, timeout = options.timeout or DEFAULT_TIMEOUT }
  found.cwd = fs.kind(file) and fs.dirname(file) or nil
  found.env = environment.of(settings, here:child "env", options.command)
  if options.url then
    found.url, found.name = read_url(options.url, here:child "url", settings.config)
    found.headers = read_headers(options.headers or {}, here:child "headers", settings.config)
  end
  return found
end

return address
