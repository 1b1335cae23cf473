-- Reads a bare "yes" or "no" against the question that it answers.
local reply = require "tevl.score.language.reply"

local answers = {}

---Whether the user's first question asks if something went wrong, so that "no" is the good news.
local function asks_for_trouble(question)
  for _, clause in ipairs(reply.read_cached(question).clauses) do
    local has = clause.has
    if clause.asks or has.question or clause.opener == "whether" then
      local harm = has.trouble or has.denied or has.differs or has.duplicate
      return harm and not (has["not"] or has.didnt or has.success or clause.opener == "without") or false
    end
  end
  return false
end

---What a clause that is only an answer says: true for "all is well", false for "it is not", nil for nothing.
---@param utterance tevl.Utterance
---@param position integer The clause's index.
---@return boolean?
function answers.is_good_news(utterance, position)
  local clauses = utterance.clauses
  local clause, following = clauses[position], clauses[position + 1]
  if clause.answer == "okay" then
    -- Before other words, "OK" only acknowledges the request.
    return #clauses == 1 or nil
  elseif not clause.answer or clause.answer == "no" and following and following.reassures then
    return nil
  end
  return (clause.answer == "yes") ~= asks_for_trouble(utterance.question)
end

return answers
