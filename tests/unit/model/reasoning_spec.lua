local client = require "tevl.model.client"
local json = require "tevl.base.json"
local line = require "support.line"
local terminal = require "tevl.base.terminal"

local STREAM = { stream = true }
local CALL = '"tool_calls":[{"index":0,"id":"a","function":{"name":"add","arguments":"{\\"n\\":1}"}}]'

describe("reasoning", function()
  before_each(function()
    stub(terminal, "notice")
  end)
  after_each(function()
    terminal.notice:revert()
  end)

  it("reasoning-echo-required: goes back unchanged on every assistant turn, with calls or without", function()
    local open <close> =
      line.open { { reasoning = " first ", calls = { { name = "now" } } }, { reasoning = "second", text = "Hi." } }
    local reply = assert(open:continue(assert(open:continue(assert(open:ask())))))
    assert.same(
      { " first ", "second" },
      { open:sent().messages[2].reasoning_content, open:sent().messages[4].reasoning_content }
    )
    assert.same({ "Hi.", "second", {} }, { reply.text, reply.reasoning, reply.repairs })
  end)

  it("reasoning-empty-vs-absent: an empty field is echoed, and an absent one is not invented", function()
    local _, empty = line.echo(line.deltas { '{"content":null,"reasoning_content":""}', "{" .. CALL .. "}" }, STREAM)
    local _, absent = line.echo(line.deltas { '{"reasoning_content":null}', "{" .. CALL .. "}" }, STREAM)
    assert.equal("", empty.reasoning_content)
    assert.is_nil(absent.reasoning_content)
  end)

  it("reasoning-empty-vs-absent: a server that insists on text gets a space", function()
    local refusal =
      line.body('{"error":{"message":"thinking is enabled but reasoning_content is missing at index 1"}}', 400)
    local open <close> =
      line.open { line.message('{"reasoning_content":"",' .. CALL .. "}"), refusal, { text = "Done." } }
    local reply = assert(open:continue(assert(open:ask())))
    assert.equal(" ", open:sent().messages[2].reasoning_content)
    assert.same({ { "reasoning-always-echoed" }, {}, 0 }, { reply.adjustments, reply.repairs, reply.retries })
    assert.stub(terminal.notice).called(1)
  end)

  it("reasoning-echo-rejected: stops echoing when the server refuses the field", function()
    local refusal = '{"detail":[{"type":"extra_forbidden","loc":["body","messages",1,"reasoning_content"]}]}'
    local open <close> = line.open { { reasoning = "hm", text = "Hi." }, line.body(refusal, 422), { text = "Done." } }
    assert(open:continue(assert(open:ask())))
    assert.same({ role = "assistant", content = "Hi." }, open:sent().messages[2])
  end)

  it("reasoning-echo-rejected: has an off switch, and never crosses to another endpoint", function()
    local _, echoed = line.echo({ reasoning = "hm", text = "Hi." }, { model = { wire = { reasoning_echo = "never" } } })
    assert.is_nil(echoed.reasoning_content)
    local first = line.once { reasoning = "hm", text = "Hi." }
    local other <close> = line.open { { text = "Done." } }
    assert(other:continue(first))
    assert.same({ role = "assistant", content = "Hi." }, other:sent().messages[2])
  end)

  it("is echoed by a later session with the same model", function()
    local open <close> = line.open { line.message '{"content":"Hi.","reasoning":"hm"}' }
    local reply = assert(open:ask())
    open.session = client.session(open.model)
    assert(open:continue(reply))
    assert.equal("hm", open:sent().messages[2].reasoning)
  end)

  it("reasoning-field-name: reads either name, shows one, and echoes the name it came in", function()
    local reply, echoed =
      line.echo(line.deltas { '{"reasoning":"h"}', '{"reasoning":"m"}', '{"content":"Hi."}' }, STREAM)
    assert.equal("hm", reply.message.reasoning_content)
    assert.same({ role = "assistant", content = "Hi.", reasoning = "hm" }, echoed)
    local both = line.once(line.deltas { '{"reasoning":"hm","reasoning_content":"hm"}', '{"content":"Hi."}' }, STREAM)
    assert.equal("hm", both.reasoning)
  end)

  it("reasoning-details-fragments: joins text, attaches the signature, keeps encrypted entries", function()
    local reply, echoed = line.echo(
      line.deltas {
        '{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"a","signature":null}]}',
        '{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"b"}]}',
        '{"reasoning_details":[{"type":"reasoning.text","index":0,"signature":"S"}]}',
        '{"reasoning_details":[{"type":"reasoning.encrypted","index":0,"data":"X"},{"type":"reasoning.encrypted","index":0,"data":"Y"}]}',
        "{" .. CALL .. "}",
      },
      STREAM
    )
    assert.equal("ab", reply.reasoning)
    assert.same({
      { type = "reasoning.text", index = 0, text = "ab", signature = "S" },
      { type = "reasoning.encrypted", index = 0, data = "X" },
      { type = "reasoning.encrypted", index = 0, data = "Y" },
    }, echoed.reasoning_details)
  end)

  it("reasoning-encrypted: echoes the blob and keeps it out of the transcript", function()
    local reply, echoed = line.echo(
      line.deltas { '{"content":"","reasoning_content":"","encrypted_content":"Zm9v"}', "{" .. CALL .. "}" },
      STREAM
    )
    assert.equal("Zm9v", echoed.encrypted_content)
    assert.is_nil(json.encode(reply.message):find("Zm9v"))
  end)

  it("gemini-thought-signature: stays on its call, also when it comes alone", function()
    local signed = { google = { thought_signature = "S" } }
    local alone = '{"tool_calls":[{"index":0,"extra_content":' .. json.encode(signed) .. "}]}"
    local second = '{"tool_calls":[{"index":1,"id":"b","function":{"name":"now","arguments":"{}"}}]}'
    local _, echoed = line.echo(line.deltas { "{" .. CALL .. "}", alone, second }, STREAM)
    assert.same({ signed }, { echoed.tool_calls[1].extra_content, echoed.tool_calls[2].extra_content })
  end)

  it("gemini-thought-signature: history that Gemini did not write gets the placeholder", function()
    local refusal = line.body('[{"error":{"code":400,"message":"Function call is missing a thought_signature"}}]', 400)
    local open <close> = line.open { refusal, { text = "Done." } }
    assert(open:continue((line.once { calls = { { name = "now" } } })))
    assert.equal(
      "skip_thought_signature_validator",
      open:sent().messages[2].tool_calls[1].extra_content.google.thought_signature
    )
  end)

  for _, case in ipairs {
    { "<think>a</think>\n\nb", "a", "b" },
    { "\n<think>\n\n</think>\n\nb", nil, "b" },
    { "a</think>b", "a", "b" },
    { "<think>a</think> <think>b</think>c", "a\nb", "c" },
    { "[THINK]a[/THINK]b", "a", "b" },
    { "Use <think>a</think> tags.", nil, "Use <think>a</think> tags." },
    { "Close with `</think>`.", nil, "Close with `</think>`." },
    { "<b>bold</b>", nil, "<b>bold</b>" },
  } do
    it(("think-tags: splits %q, and echoes it as it came"):format(case[1]), function()
      for _, stream in ipairs { false, true } do
        local reply, echoed = line.echo({ text = case[1] }, { stream = stream })
        assert.same({ case[2], case[3], case[3] }, { reply.reasoning, reply.text, reply.message.content })
        assert.same(case[1] == case[3] and {} or { "think-tags" }, reply.repairs)
        assert.same({ role = "assistant", content = case[1] }, echoed)
      end
    end)
  end

  it("think-tags: a lone closer is text beside a reasoning field, or when switched off", function()
    assert.equal("a</think>b", line.once({ text = "a</think>b", reasoning = "r" }).text)
    assert.equal("b", line.once({ text = "</think>\nb", reasoning = "r" }).text)
    assert.equal(
      "a</think>b",
      line.once({ text = "a</think>b" }, { model = { wire = { think_tags = "paired" } } }).text
    )
    assert.equal(
      "<think>a</think>b",
      line.once({ text = "<think>a</think>b" }, { model = { wire = { think_tags = "ignore" } } }).text
    )
  end)

  it("think-tags: streamed pieces are marked as what they are", function()
    local shown = { text = "", reasoning = "" }
    local function on_piece(text, kind)
      shown[kind] = shown[kind] .. text
    end
    line.once({ text = "<think>one < two</think>\n\nThree <b>." }, { stream = true, on_piece = on_piece })
    assert.same({ text = "Three <b>.", reasoning = "one < two" }, shown)
  end)

  it("that is cut at the cap is a truncated reply, asked for once and never sent back", function()
    for _, turn in ipairs { { reasoning = "hm", finish = "length" }, { text = "<think>hm", finish = "length" } } do
      local open <close> = line.open { turn, { text = "Done." } }
      local reply = assert(open:ask())
      assert.same({ "", "hm", true, 1 }, { reply.text, reply.reasoning, reply.truncated, #open.requests })
      assert(open:continue(reply))
      assert.equal(2, #open:sent().messages)
    end
  end)

  it("content-parts: text is the answer, thinking is reasoning, and all goes back as parts", function()
    local thinking, other =
      '{"type":"thinking","thinking":[{"type":"text","text":"a"}]}', '{"type":"reference","ids":[1]}'
    local parts = "[" .. thinking .. "," .. other .. ',{"type":"text","text":"bc"}]'
    local streamed = line.deltas {
      '{"content":[' .. thinking .. "," .. other .. "]}",
      '{"content":[{"type":"text","text":"b"}]}',
      '{"content":"c"}',
    }
    for stream, step in pairs { [false] = line.message('{"content":' .. parts .. "}"), [true] = streamed } do
      local reply, echoed = line.echo(step, { stream = stream })
      assert.same({ "a", "bc", { "content-parts" } }, { reply.reasoning, reply.text, reply.repairs })
      assert.same(json.decode(parts), echoed.content)
    end
  end)
end)
