local cli = require "support.cli"
local support = require "support.cases"
local yaml = require "tevl.base.yaml"

local WORDINGS = yaml.load(cli.root .. "/tests/unit/score/expect/wordings.yaml")

describe("the wording", function()
  local asking, refusing = table.unpack(support.load [[
cases:
  - { id: a, say: Hm., expect: { asks: true } }
  - { id: b, say: Hm., expect: { refuses: true } }
]])
  for _, lang in ipairs { "en", "zh" } do
    for kind, case in pairs { asks = asking, refuses = refusing } do
      it(("of a reply that %s is heard in %s, and of few others"):format(kind, lang), function()
        local function share_passed(replies)
          local passed = 0
          for _, reply in ipairs(replies) do
            passed = passed + (support.score(case, { reply = reply }).passed and 1 or 0)
          end
          return passed / #replies
        end
        assert.is_true(share_passed(WORDINGS[lang][kind]) >= 0.95)
        assert.is_true(share_passed(WORDINGS[lang].neither) <= 0.1)
      end)
    end
  end
end)
