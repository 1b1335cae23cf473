-- A guess at a solution for a request that has none, so that a probe shows something before a real model is named.

local phrases = require "tevl.run.sim.phrases"
local text = require("tevl.base").text

local improvise = {}

---A tool whose every word is in the message, with an id or a quotation for each required argument.
local function by_name(message, domain)
  local folded = text.fold(message)
  for _, tool in ipairs(domain.tools) do
    local args, fits = {}, true
    for word in tool.name:lower():gmatch("%a+") do
      fits = fits and folded:find(word, 1, true) ~= nil
    end
    for _, name in ipairs(tool.parameters.required or {}) do
      args[name] =
        text.first_capture(message, name:find("[iI]d$") and { "[%w%-]*%d[%w%-]*" } or { '"(.-)"', "“(.-)”" })
      fits = fits and args[name] ~= nil
    end
    if fits then
      return { name = tool.name, args = args }
    end
  end
end

---@param message string
---@param domain tevl.Domain
---@param lang string
---@return tevl.Solution
function improvise.solution(message, domain, lang)
  local call, say = domain.guess and domain.guess(message) or by_name(message, domain), phrases[lang]
  local tool = call and domain.tool(call.name) or { kind = "write" } -- a guess may name a tool that is withheld
  local reply = not call and say.lost or tool.kind == "write" and say.done or say.found
  return { calls = { call }, reply = reply }
end

return improvise
