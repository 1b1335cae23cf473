local reply = require "tevl.score.language.reply"

describe("reply.read", function()
  it("reads a reply that opens with a value of a call, though that began on a new line", function()
    assert.equal("buy milk is set", reply.read("Buy milk is set.", { "\nbuy milk" }).clauses[1].text)
  end)
end)
