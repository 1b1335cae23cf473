-- The public API: `local tevl = require "tevl"`. Each name loads its module when it is first used.

---@class tevl
---@field chat fun(request: tevl.ChatRequest|string): tevl.Reply Sends one request to the model.
---@field conversation fun(options?: tevl.ChatRequest): tevl.Conversation Starts a chat that keeps its history.
---@field agent fun(request: tevl.AgentRequest|string): table Plays an episode with tools, and returns its record.
---@field http fun(request: tevl.RawRequest|string): tevl.RawResponse Sends one HTTP request, as it is given.
---@field map fun(list: any[], fn: (fun(item: any, index: integer): any), limit?: integer): any[] Maps side by side.
---@field sleep fun(seconds: number) Waits, while everything else goes on.
---@field inspect fun(value: any): string Writes a value out readably.
---@field args string[] The script's own arguments.
local tevl = {}

local MODULES = {
  agent = "tevl.api.agent",
  calendar = "tevl.calendar",
  cases = "tevl.cases",
  conversation = "tevl.api.conversation",
  episode = "tevl.episode",
  expect = "tevl.expect",
  faults = "tevl.faults",
  fs = "tevl.fs",
  http = "tevl.api.http",
  inspect = "tevl.inspect",
  json = "tevl.json",
  jsonl = "tevl.jsonl",
  sweep = "tevl.sweep",
  tables = "tevl.tables",
  tamper = "tevl.faults.tamper",
  text = "tevl.text",
  world = "tevl.world",
  yaml = "tevl.yaml",
}

local FUNCTIONS = {
  assertion = { "tevl.expect", "define" },
  chat = { "tevl.api.chat", "chat" },
  copy = { "tevl.tables", "copy" },
  domain = { "tevl.domain", "define" },
  fault = { "tevl.faults", "define" },
  map = { "tevl.api.tasks", "map" },
  sleep = { "tevl.api.tasks", "sleep" },
  suite = { "tevl.suite", "define" },
}

---@param name any
---@return string
local function no_such_name(name)
  local tables = require "tevl.tables"
  local names = tables.keys(tables.merge(MODULES, FUNCTIONS, { args = true }))
  return ("tevl has no '%s'%s"):format(name, require("tevl.text").suggest(tostring(name), names))
end

return setmetatable(tevl, {
  __index = function(_, name)
    if MODULES[name] then
      tevl[name] = require(MODULES[name])
    elseif FUNCTIONS[name] then
      tevl[name] = require(FUNCTIONS[name][1])[FUNCTIONS[name][2]]
    elseif name == "args" then
      return require("tevl.context").current().settings.arguments
    else
      error(no_such_name(name), 2)
    end
    return tevl[name]
  end,
})
