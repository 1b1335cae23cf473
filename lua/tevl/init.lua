-- The public names: `local tevl = require "tevl"`. docs/lua.md describes each.
local api = require "tevl.api"
local base = require "tevl.base"
local cases = require "tevl.cases"
local run = require "tevl.run"
local score = require "tevl.score"
local tools = require "tevl.tools"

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
local tevl = {
  agent = api.agent,
  assertion = cases.assertions.define,
  basic = api.basic,
  calendar = base.calendar,
  cases = { load = cases.files.load, select = cases.selection.select },
  chat = api.chat,
  conversation = api.conversation,
  domain = tools.domain.define,
  episode = run.episode,
  expect = score.expect,
  fault = base.errors.framed(tools.fault.fault),
  faults = api.faults,
  fields = api.fields,
  fs = base.fs,
  http = api.http,
  inspect = base.inspect,
  json = base.json,
  jsonl = api.jsonl,
  map = api.map,
  serving = api.serving,
  sleep = api.sleep,
  suite = run.suite.define,
  sweep = run.sweep,
  tables = base.tables,
  tamper = tools.tamper,
  text = base.text,
  world = tools.world,
  yaml = api.yaml,
}

---@return string[]
local function names()
  return base.tables.keys(base.tables.merge(tevl, { args = true }))
end

-- A user gets each module itself, loaded when it is first named.
return setmetatable({}, {
  __index = function(self, name)
    if name == "args" then
      return run.context.current().settings.arguments
    elseif tevl[name] then
      self[name] = base.later.loaded(tevl[name])
      return self[name]
    end
    error(("tevl has no '%s'%s"):format(name, base.text.suggest(name, names())), 2)
  end,
  __pairs = function(self)
    for name in pairs(tevl) do
      self[name] = self[name]
    end
    return next, self
  end,
  __inspect = function()
    return "tevl: " .. table.concat(names(), ", ")
  end,
}) --[[@as tevl]]
