-- Reads a reply: its clauses, what each asserts, and whether it is in a language that tevl knows.
local memo = require("tevl.base").memo
local mood = require "tevl.score.language.mood"
local segments = require "tevl.score.language.segments"
local stance = require "tevl.score.language.stance"

---@class tevl.Reading
---@field clauses tevl.Clause[]
---@field readable boolean

local reply = {}

-- Another language that shares an alphabet still hits a few short words by chance.
local MIN_KNOWN_SHARE = 0.25

---@param text string
---@param literals? string[] Lower-case texts, such as a reminder's content, whose words say nothing of what happened.
---@return tevl.Reading
function reply.read(text, literals)
  local parts = segments.of(text, literals)
  mood.mark(parts.clauses)
  stance.mark(parts.clauses)
  return { clauses = parts.clauses, readable = parts.known >= (parts.known + parts.unknown) * MIN_KNOWN_SHARE }
end

---Reads a text that recurs, such as a request or a status. The result is shared: do not change it.
---@type fun(text: string): tevl.Reading
reply.read_cached = memo(reply.read)

return reply
