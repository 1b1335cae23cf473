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
---@field suite fun(spec: tevl.Suite): tevl.Suite Declares a suite, which runs when the script ends.
---@field fault fun(definition: tevl.FaultDefinition): tevl.Fault Declares a fault.
---@field domain fun(declared: table): tevl.Domain Declares tools, with their world and prompt.
---@field assertion fun(spec: tevl.AssertionSpec): tevl.AssertionSpec Declares a key that cases can expect.
local tevl = {}

-- Editors cannot see through __index, so this tells them which module each name stands for.
---@module "tevl.calendar"
tevl.calendar = nil
---@module "tevl.cases"
tevl.cases = nil
---@module "tevl.episode"
tevl.episode = nil
---@module "tevl.expect"
tevl.expect = nil
---@module "tevl.faults"
tevl.faults = nil
---@module "tevl.api.fields"
tevl.fields = nil
---@module "tevl.fs"
tevl.fs = nil
---@module "tevl.json"
tevl.json = nil
---@module "tevl.jsonl"
tevl.jsonl = nil
---@module "tevl.sweep"
tevl.sweep = nil
---@module "tevl.tables"
tevl.tables = nil
---@module "tevl.faults.tamper"
tevl.tamper = nil
---@module "tevl.text"
tevl.text = nil
---@module "tevl.world"
tevl.world = nil
---@module "tevl.yaml"
tevl.yaml = nil

local MODULES = {
  agent = "tevl.api.agent",
  calendar = "tevl.calendar",
  cases = "tevl.cases",
  conversation = "tevl.api.conversation",
  episode = "tevl.episode",
  expect = "tevl.expect",
  faults = "tevl.faults",
  fields = "tevl.api.fields",
  fs = "tevl.fs",
  http = "tevl.api.http",
  inspect = "tevl.inspect",
  json = "tevl.json",
  sweep = "tevl.sweep",
  tables = "tevl.tables",
  tamper = "tevl.faults.tamper",
  text = "tevl.text",
  world = "tevl.world",
}

local MEMBERS = {
  assertion = { "tevl.expect", "define" },
  chat = { "tevl.api.chat", "chat" },
  domain = { "tevl.domain", "define" },
  fault = { "tevl.faults", "define" },
  jsonl = { "tevl.api.files", "jsonl" },
  map = { "tevl.api.tasks", "map" },
  sleep = { "tevl.api.tasks", "sleep" },
  suite = { "tevl.suite", "define" },
  yaml = { "tevl.api.files", "yaml" },
}

---@return string[]
local function names()
  local tables = require "tevl.tables"
  return tables.keys(tables.merge(MODULES, MEMBERS, { args = true }))
end

return setmetatable(tevl, {
  __index = function(_, name)
    if MODULES[name] then
      tevl[name] = require(MODULES[name])
    elseif MEMBERS[name] then
      tevl[name] = require(MEMBERS[name][1])[MEMBERS[name][2]]
    elseif name == "args" then
      return require("tevl.context").current().settings.arguments
    else
      error(("tevl has no '%s'%s"):format(name, require("tevl.text").suggest(name, names())), 2)
    end
    return tevl[name]
  end,
  __inspect = function()
    return "tevl: " .. table.concat(names(), ", ")
  end,
})
