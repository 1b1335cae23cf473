-- brief.lua: expect: { brief: 200 }
local tevl = require "tevl"
return tevl.assertion {
  name = "brief",
  check = function(limit, round) -- round.say .reply .calls .before .after .changes .lang
    if utf8.len(round.reply) > limit then
      return ("expected at most %d characters; the reply has %d"):format(limit, utf8.len(round.reply))
    end
  end,
}
