-- An endpoint's switches, and how a refusal shows which way the server wants one turned.

local tables = require("tevl.base").tables
local wire = require("tevl.base").wire

local switches = {}

---@class tevl.Switches
---@field empty_content "string"|"omit" the content of a past turn that only made calls
---@field encrypted_reasoning "ask"|"omit"
---@field max_tokens_field "max_tokens"|"max_completion_tokens"
---@field prompt_cache "auto"|"cache_control"|"breakpoint"|"omit"
---@field reasoning_echo "received"|"always"|"never"
---@field roles "any"|"alternate"
---@field stream_usage "ask"|"omit"
---@field temperature "send"|"omit"
---@field think_tags "auto"|"paired"|"ignore"
---@field thought_signature "received"|"always"

local DEFAULTS = {}
for name, values in pairs(wire) do
  DEFAULTS[name] = values[1]
end

local UNWANTED = {
  "unsupported",
  "not support",
  "n't support",
  "unknown",
  "unrecogni[sz]ed",
  "unexpected",
  "extra_forbidden",
  "extra inputs",
  "not permitted",
  "not allowed",
  "deprecated",
}
local ONE_VALUE = { "only [%d.]+ is allowed", "only the default", "only be set to", table.unpack(UNWANTED) }
local MISSING = { "missing", "required", "must be passed", "pass back", "passed back" }
local BLANK = { "empty", "blank", "at least 1", "non%-whitespace" }

-- A rule applies when the request held `sent`, and the error names `subject` with one of the `words`.
local RULES = {
  {
    name = "max-completion-tokens",
    set = { "max_tokens_field", "max_completion_tokens" },
    sent = { '"max_tokens":' },
    subject = "max_tokens",
    words = { "unsupported_parameter", "unsupported parameter", "use .?max_completion_tokens" },
    api = "chat",
  },
  {
    name = "max-tokens",
    set = { "max_tokens_field", "max_tokens" },
    sent = { '"max_completion_tokens":' },
    subject = "max_completion_tokens",
    words = UNWANTED,
  },
  {
    name = "stream-usage-omitted",
    set = { "stream_usage", "omit" },
    sent = { '"stream_options":' },
    subject = "stream_options",
    words = UNWANTED,
  },
  {
    name = "encrypted-reasoning-omitted",
    set = { "encrypted_reasoning", "omit" },
    sent = { '"reasoning.encrypted_content"' },
    subject = "include",
    words = UNWANTED,
  },
  {
    name = "cache-mark-omitted",
    set = { "prompt_cache", "omit" },
    sent = { '"cache_control":', '"prompt_cache_key":' },
    subject = "cach[ei]",
    words = UNWANTED,
  },
  {
    name = "cache-mark-omitted",
    set = { "prompt_cache", "omit" },
    sent = { '"cache_control":', '"prompt_cache_breakpoint":' },
    subject = "content",
    words = { "be a.* string", "expected.* string" },
  },
  {
    name = "temperature-omitted",
    set = { "temperature", "omit" },
    sent = { '"temperature":' },
    subject = "temperature",
    words = ONE_VALUE,
    changes_sampling = true,
  },
  {
    name = "reasoning-not-echoed",
    set = { "reasoning_echo", "never" },
    sent = { '"reasoning_content":', '"reasoning":"', '"reasoning_details":' },
    subject = "reasoning",
    words = { "intermediate result", "remove", table.unpack(UNWANTED) },
    unless = "reasoning_effort",
  },
  {
    name = "reasoning-always-echoed",
    set = { "reasoning_echo", "always" },
    sent = { '"role":"assistant"' },
    subject = "reasoning_content",
    words = MISSING,
  },
  {
    name = "thought-signature-placeholder",
    set = { "thought_signature", "always" },
    sent = { '"tool_calls":' },
    subject = "thought.?signature",
    words = MISSING,
  },
  {
    name = "roles-alternated",
    set = { "roles", "alternate" },
    sent = { '"role":"user"' },
    subject = "role",
    words = { "must alternate", "after role" },
  },
  {
    name = "empty-content-omitted",
    set = { "empty_content", "omit" },
    sent = { '"content":""' },
    subject = "content",
    words = BLANK,
  },
}

---@param chosen table<string, string>? a model's `wire` settings
---@return tevl.Switches
function switches.initial(chosen)
  return tables.merge(DEFAULTS, chosen or {})
end

local function has_any(said, words)
  return tables.find(words, function(word)
    return said:find(word)
  end) ~= nil
end

---Does a refusal say that the model does not take this setting, or takes only its own value?
---@param message string
---@param setting string
---@return boolean
function switches.is_not_offered(message, setting)
  local said = message:lower()
  return said:find("%f[%w]" .. setting:gsub("_", "_?") .. "%f[%W]") ~= nil and has_any(said, ONE_VALUE)
end

local function applies(rule, said, request)
  return said:find(rule.subject)
    and not (rule.unless and said:find(rule.unless))
    and has_any(said, rule.words)
    and tables.find(rule.sent, function(field)
      return request:find(field, 1, true)
    end)
end

---Turns the switch that a refusal asks for. Each rule is used once, so this cannot go round in circles.
---@param endpoint tevl.Endpoint
---@param said string the error, in lower case
---@param request string the body that was refused
---@param exact boolean? leave the sampling settings alone
---@return string? adjustment its name, if a switch was turned
function switches.adapt(endpoint, said, request, exact)
  local used = endpoint.adjustments or {}
  for _, rule in ipairs(RULES) do
    local switch, value = table.unpack(rule.set)
    local allowed = not (exact and rule.changes_sampling) and (not rule.api or rule.api == endpoint.model.api)
    if
      allowed
      and endpoint.switches[switch] ~= value
      and not tables.contains(used, rule.name)
      and applies(rule, said, request)
    then
      endpoint.switches = tables.merge(endpoint.switches, { [switch] = value })
      endpoint.adjustments = tables.append({ rule.name }, used)
      return rule.name
    end
  end
end

return switches
