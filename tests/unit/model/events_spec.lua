local events = require "tevl.model.client.events"
local json = require "tevl.base.json"
local random = require "tevl.base.random"

local chat, anthropic = require "tevl.model.dialects.chat", require "tevl.model.dialects.anthropic"

local FORMS = {
  { chat, '{"id":"a","choices":[{"index":0,"delta":{"content":%s},"finish_reason":null}]}' },
  { chat, '{"choices": [{"delta": {"content": null, "reasoning_content" : %s}}], "id": "a"}' },
  { chat, '{"choices":[{"delta":{"reasoning":%s}}]}' },
  { chat, '{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":%s}}]}}]}' },
  { anthropic, '{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":%s}}' },
  { anthropic, '{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":%s}}' },
}

-- Each event must come out as if it had been decoded whole. Gives how many came in the table of the one before.
local function reuses(dialect, lines)
  local decode, count, last = events.decoder(dialect.piece_of), 0, nil
  for _, line in ipairs(lines) do
    local event, problem, mended = decode(line)
    assert.same({ json.decode(line) }, { event, problem, mended }, line)
    count, last = count + (event and rawequal(event, last) and 1 or 0), event
  end
  return count
end

local function lines_of(form, pieces)
  local lines = {}
  for index, piece in ipairs(pieces) do
    lines[index] = form:gsub("%%s", (piece:gsub("%%", "%%%%")))
  end
  return lines
end

describe("a stream's events", function()
  it("are decoded whole only once while nothing but the piece changes", function()
    for _, form in ipairs(FORMS) do
      local pieces = { '"\\u4f60"', '"好"', '""', '"a\\"b\\\\"', '"\\n"', '"\\ud83d\\ude00"' }
      assert.equal(#pieces - 1, reuses(form[1], lines_of(form[2], pieces)), form[2])
    end
  end)

  it("are decoded whole where what stands in the piece's place is not one sound string", function()
    for _, form in ipairs(FORMS) do
      for _, odd in ipairs { '"b","content":"c"', "null", "5", '["b"]', '"b', '"\\ud83d"', '"\255"', "" } do
        assert.equal(0, reuses(form[1], lines_of(form[2], { '"a"', odd })), odd)
      end
    end
  end)

  it("do not take another string of the same name and value for the piece", function()
    for _, form in ipairs {
      '{"x":{"content":%s},"choices":[{"delta":{"content":"a"}}]}',
      '{"x":{"content":%s},"choices":[{"delta":{"content" :"a"}}]}',
      '{"content":%s,"choices":[{"delta":{"\\u0063ontent":"a"}}]}',
      '{"choices":[{"delta":{"content":%s,"content":"a"}}]}',
      '{"choices":[{"delta":{"role":%s,"content":"a"}}]}',
      '{"choices":[{"delta":{"reasoning":%s,"reasoning_content":%s}}]}',
    } do
      assert.equal(0, reuses(chat, lines_of(form, { '"a"', '"b"', '"c"' })), form)
    end
  end)

  it("come out the same whatever is changed in them", function()
    local draw, reused = random.new("events"), 0
    local function pick(list)
      return list[math.floor(draw() * #list) + 1]
    end
    for _ = 1, 2000 do
      local form = pick(FORMS)
      local lines = lines_of(form[2], { '"a"', '"b\\\\"', '"content"', '"cc"', '"d"' })
      for index, line in ipairs(lines) do
        local at = math.floor(draw() * #line)
        local changed = line:sub(1, at) .. pick { '"', "\\", "1", " ", "}", ",", "" } .. line:sub(at + pick { 1, 2 })
        lines[index] = pick { line, line, changed }
      end
      reused = reused + reuses(form[1], lines)
    end
    assert.is_true(reused > 1000)
  end)
end)
