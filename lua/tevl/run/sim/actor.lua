-- What a scripted model has to work with: its script, the tools' definitions, and the results that it has been shown.

local doubts = require "tevl.run.sim.doubts"
local improvise = require "tevl.run.sim.improvise"
local json = require("tevl.base").json
local solution = require("tevl.cases").solution

---A call and what came back.
---@class tevl.Seen
---@field name string
---@field args table
---@field result any Decoded, or the text itself when it is not JSON.

---@class tevl.Script
---@field calls {name: string, args: table}[]
---@field reply string
---@field confirming boolean The user asks for nothing new, only how it went.

---@class tevl.Actor
---@field domain tevl.Domain
---@field lang string
---@field seen tevl.Seen[] The results of the script's own calls, from which later ones take their references.
---@field memory table The policy's own, for the whole episode.
---@field private in_dark table<string, true>? In a sweep, the lookups that did not give what the script rests on.
---@field private rounds table[]
---@field private round integer
---@field private send fun(calls: table[]): string[]
local Actor = {}
Actor.__index = Actor

---@param domain tevl.Domain
---@param case table? Only its language and its rounds are kept: not its world, and not its fault.
---@param send fun(calls: table[]): string[] Makes one turn's calls, and gives their results as text.
---@return tevl.Actor
function Actor.new(domain, case, send)
  case = case or {}
  local fields = { lang = case.lang or "en", rounds = case.rounds or {}, round = 0, seen = {}, memory = {} }
  fields.domain, fields.send, fields.in_dark = domain, send, case.base_case and {}
  return setmetatable(fields, Actor)
end

---The reference solution for this user message, or the best guess when there is none.
---@param message string
---@return tevl.Script
function Actor:script(message)
  local round = self.rounds[self.round + 1]
  if round and round.say == message then
    self.round = self.round + 1
  else
    round = {}
  end
  local script = round.solution or improvise.solution(message, self.domain, self.lang)
  local confirming = #script.calls == 0 and not round.expect and #self.seen > 0
  return { calls = script.calls, reply = script.reply, confirming = confirming }
end

---Makes these calls side by side, in one turn.
---@param calls {name: string, args: table}[]
---@return tevl.Seen[]
function Actor:call_all(calls)
  local results, seen = #calls > 0 and self.send(calls) or {}, {}
  for index, call in ipairs(calls) do
    local shown = results[index] or ""
    seen[index] = { name = call.name, args = call.args, result = json.decode(shown) or shown }
  end
  return seen
end

---Makes one call of the script. A script's writes stand for what a model works out from its lookups, so after one
---that failed they are not to be had.
---@param call {name: string, args: table}
---@return tevl.Seen? seen Nothing when the call refers to something that no result has shown.
function Actor:play(call)
  local args = solution.resolve(call.args, self.seen)
  local writes = self:is_write(call)
  local is_blind = writes and next(self.in_dark or {})
  local seen = args and not is_blind and self:call_all({ { name = call.name, args = args } })[1] or nil
  if seen and self.in_dark and not writes and self.domain.tool(call.name) then
    self.in_dark[call.name] = doubts.of_status(self, seen) and true or nil
  end
  self.seen[#self.seen + 1] = seen
  return seen
end

---@param call {name: string}
---@return boolean
function Actor:is_write(call)
  local tool = self.domain.tool(call.name)
  return tool ~= nil and tool.kind == "write"
end

return Actor
