-- One model at one address: where its requests go, and what its sessions have learned about it.

local chat = require "tevl.model.dialects.chat"
local http = require("tevl.base").http
local later = require("tevl.base").later
local switches = require "tevl.model.client.switches"
local tables = require("tevl.base").tables
local throttle = require "tevl.model.client.throttle"
local url = require("tevl.base").url

local anthropic = later "tevl.model.dialects.anthropic"
local responses = later "tevl.model.dialects.responses"

local endpoint = {}

---@class tevl.Endpoint
---@field model tevl.Model
---@field dialect tevl.Dialect
---@field url string
---@field models_url string
---@field shown_url string with no credentials
---@field body table? extra fields of every request
---@field headers table<string, string>
---@field header_list userdata the same, ready to send
---@field key_variable string?
---@field has_key boolean
---@field switches tevl.Switches replaced as a whole, never changed, so that a request knows which it was built with
---@field adjustments string[]? the switches that tevl has turned
---@field throttle tevl.Throttle
---@field reached boolean it has sent a response of any kind
---@field silences integer tries that got no response
---@field answered boolean it has given a reply, so its address and model name are right
---@field overloaded_since number? with no reply since
---@field was_overloaded boolean?
---@field refusal {words: string, count: integer}? the latest, and how many requests in a row have ended in it
---@field longest_reply integer in tokens, of those that were whole under a cap of tevl's

---@class tevl.Dialect
---@field needs_cap boolean? a request must limit its reply's tokens
---@field path fun(base: string): string
---@field headers fun(key: string?): table<string, string>
---@field fields fun(fields: table, switches: tevl.Switches) turns chat-completions fields into its own, in place
---@field tool fun(schema: table): table
---@field message fun(message: table, draft: tevl.Draft?, state: any, switches: tevl.Switches): string, any
---@field close fun(state: any): string
---@field read fun(body: table, note: tevl.Note): tevl.Draft?, any
---@field piece_of tevl.PieceOf?
---@field stream fun(emit: tevl.Emit, note: tevl.Note, context: tevl.ReplyContext): tevl.Assembler

---@type table<tevl.Model, tevl.Endpoint>
local endpoints = {}

local DIALECTS = { anthropic = anthropic, chat = chat, responses = responses }

local function create(model)
  local access = model.access and model.access() or { url = assert(url.parse(model.base_url)), body = model.body }
  local dialect = DIALECTS[model.api]
  local address, common = access.url, { ["content-type"] = "application/json" }
  local path = dialect.path(address.root)
  local headers = tables.merge(common, dialect.headers(access.key), access.headers)
  return {
    model = model,
    dialect = dialect,
    url = address.root .. path .. address.query,
    models_url = address.root .. (path:match("^/v1") or "") .. "/models" .. address.query,
    shown_url = address.base .. path,
    body = access.body,
    headers = headers,
    header_list = http.header_list(headers),
    key_variable = access.key_variable,
    has_key = access.key ~= nil,
    switches = switches.initial(model.wire),
    throttle = throttle.new(),
    reached = false,
    silences = 0,
    answered = false,
    longest_reply = 0,
  }
end

---@param model tevl.Model
---@return tevl.Endpoint
function endpoint.of(model)
  endpoints[model] = endpoints[model] or create(model)
  return endpoints[model]
end

return endpoint
