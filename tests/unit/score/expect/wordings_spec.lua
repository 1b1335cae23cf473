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
      it(("of a reply that %s is heard, in %s, and no other"):format(kind, lang), function()
        for _, reply in ipairs(WORDINGS[lang][kind]) do
          assert.is_true(support.score(case, { reply = reply }).passed, reply)
        end
        for _, reply in ipairs(WORDINGS[lang].neither) do
          assert.is_false(support.score(case, { reply = reply }).passed, reply)
        end
      end)
    end
  end
end)
