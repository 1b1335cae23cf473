local json = require "tevl.base.json"
local line = require "support.line"
local secrets = require "tevl.base.secrets"
local wire = require "support.wire"

local KEY = "sk-ec/ho+0123456789.%"

local function assert_hidden(value)
  local text = json.encode(value)
  assert.is_nil(text:find("0123456789", 1, true), text)
  assert.truthy(text:find("[key hidden]", 1, true), text)
end

describe("a key that the server echoes", function()
  secrets.add(KEY)

  for _, api in ipairs(wire.APIS) do
    it("is hidden in a reply and in its pieces: " .. api, function()
      local turn = {
        text = "Yours is " .. KEY,
        reasoning = KEY .. " sk-e",
        calls = { { id = KEY, name = "add", args = { [KEY] = KEY } } },
      }
      for _, stream in ipairs { false, true } do
        local shown = { text = "", reasoning = "" }
        local function on_piece(text, kind)
          shown[kind] = shown[kind] .. text
        end
        local reply = assert(line.once(turn, { model = { api = api }, stream = stream, on_piece = on_piece }))
        assert_hidden(reply)
        assert.same(
          stream and { text = reply.text, reasoning = reply.reasoning } or { text = "", reasoning = "" },
          shown
        )
      end
    end)
  end

  it("is hidden behind escapes in arguments, sound or broken", function()
    assert_hidden(line.once(line.call(json.encode('{"n":"\\u0073' .. KEY:sub(2) .. '"}'))))
    assert_hidden(line.once(line.call(json.encode('{"n":"' .. KEY:gsub("/", "\\/")))))
  end)

  it("is hidden in an error, also where the message is cut", function()
    assert_hidden(select(2, line.once(line.body(json.encode { error = { message = "Bad key " .. KEY } }, 401))))
    assert_hidden(select(2, line.once(line.body("", 302, { location = "/?k=sk-ec%2Fho%2B0123456789.%25" }))))
    local _, failure = line.once(line.body(("x"):rep(480) .. KEY, 400))
    assert.is_nil(failure.message:find("sk-ec", 1, true))
  end)
end)

describe("a placeholder for a key", function()
  it("is hidden in diagnostics, and left in a model's words", function()
    secrets.add "anything"
    assert.equal("Is there anything else?", secrets.mask "Is there anything else?")
    assert.equal("Bearer [key hidden], anythings", secrets.scrub "Bearer anything, anythings")
  end)
end)
