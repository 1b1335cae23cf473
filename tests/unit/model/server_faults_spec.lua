-- Faults of a server that could pass for the model's, and words of a model that could pass for a server's.
local json = require "tevl.base.json"
local line = require "support.line"
local wire = require "support.wire"

describe("think-tags", function()
  for _, content in ipairs {
    "<|channel>thought\nIt failed.<channel|>All set.",
    "It failed.<channel|>All set.",
    "analysisIt failed.assistantfinalAll set.",
    "It failed.assistantfinalAll set.",
    "<|START_THINKING|>It failed.<|END_THINKING|>All set.",
    "It failed.</seed:think>All set.",
  } do
    it(("keeps the thought of %q from the answer"):format(content), function()
      local reply = assert(line.once { text = content })
      assert.same({ "All set.", "It failed.", { "think-tags" } }, { reply.text, reply.reasoning, reply.repairs })
    end)
  end

  it("shows a bare channel as reasoning while it streams, and leaves the word analysis alone", function()
    for content, answer in pairs {
      ["analysisIt failed.assistantfinalAll set."] = "All set.",
      ["analysis is due"] = "analysis is due",
    } do
      local shown = ""
      local function on_piece(text, kind)
        shown = shown .. (kind == "text" and text or "")
      end
      local reply = line.once({ text = content }, { stream = true, on_piece = on_piece })
      assert.same({ answer, answer }, { reply.text, shown })
    end
  end)
end)

describe("an error that quotes", function()
  for _, words in ipairs { "top up my credit balance", "widen the context window", "renew the invalid api key" } do
    it(("%q is not classed by the quotation"):format(words), function()
      local unparsed = { error = { message = ('error parsing tool call: raw=\'{"note":"%s"]\''):format(words) } }
      assert.equal("unusable", select(2, line.once(line.body(unparsed, 500))).kind)
      local open <close> = line.open { line.body({ detail = { { msg = "Bad field", input = words } } }, 422) }
      open.messages[1].content = words
      assert.equal("request", select(2, open:ask()).kind)
    end)
  end
end)

describe("a repair is noted for", function()
  it("a call that has lost its markup", function()
    for _, text in ipairs { "call:add{n:1}", 'On it. add {"n": 1}', '{"tool": "add", "args": {"n": 1}}' } do
      assert.same({ "tool-call-as-text" }, line.once({ text = text }).repairs)
    end
  end)

  it("a reply that is all reasoning", function()
    assert.same({ "all-reasoning" }, select(2, line.once { reasoning = "It is two." }).repairs)
  end)

  it("a prompt that shrank, by more than the reasoning that a server may drop", function()
    local function last_repairs(first, last_prompt)
      local open <close> =
        line.open { first, { text = "B.", usage = { 900, 5 } }, { text = "C.", usage = { last_prompt, 5 } } }
      return open:continue(open:continue(open:ask())).repairs
    end
    local thinker = { text = "A.", reasoning = "Hm.", usage = { 500, 300 } }
    assert.same({ "prompt-cut" }, last_repairs({ text = "A.", usage = { 500, 300 } }, 700))
    assert.same({ {}, { "prompt-cut" } }, { last_repairs(thinker, 700), last_repairs(thinker, 550) })
  end)

  it("a value that came as a string where its schema allows none", function()
    local parameters = json.decode [[{ "properties": {
      "n": { "type": "integer" }, "zip": { "type": ["integer", "string"] }, "any": {},
      "flag": { "anyOf": [{ "type": "boolean" }, { "type": "null" }] },
      "rows": { "type": "array", "items": { "$ref": "#/$defs/row" } } },
      "$defs": { "row": { "type": "object", "properties": { "size": { "type": "number" } } } } }]]
    local tools = { { type = "function", ["function"] = { name = "put", parameters = parameters } } }
    for args, noted in pairs {
      ['{"n":"35"}'] = true,
      ['{"flag":"True"}'] = true,
      ['{"rows":"[]"}'] = true,
      ['{"rows":[{"size":"1.5"}]}'] = true,
      ['{"n":35,"zip":"12345","any":"1","other":"2","rows":[{"size":1}]}'] = false,
      ['{"n":"many"}'] = false,
    } do
      local reply = line.once({ calls = { { name = "put", args = args } } }, { tools = tools })
      assert.same({ args, noted and { "args-stringified" } or {} }, { args, reply.repairs })
    end
  end)
end)

describe("a Responses reply", function()
  local RESPONSES = { model = { api = "responses" } }

  it("that is incomplete for any reason is cut", function()
    for _, reason in ipairs { "reasoning_deadline_exceeded", "max_messages" } do
      local body = wire.body("responses", { text = "I have", finish = "length" })
      body.incomplete_details.reason = reason
      assert.is_true(line.once(line.body(body), RESPONSES).truncated)
    end
  end)

  it("that a policy blocked is not asked for again", function()
    for _, code in ipairs { "bio_policy", "misalignment_policy_violation" } do
      local _, failure, requests =
        line.once(line.body { status = "failed", error = { code = code, message = "No." } }, RESPONSES)
      assert.same({ "moderation", 1 }, { failure.kind, requests })
    end
  end)

  it("is asked for in a response_format by that format's own field", function()
    local format = { type = "json_schema", json_schema = { name = "n", schema = { type = "object" } } }
    local open <close> = line.open(
      { { text = "{}" } },
      { model = RESPONSES.model, params = { response_format = format } }
    )
    assert(open:ask())
    assert.same({ format = { type = "json_schema", name = "n", schema = { type = "object" } } }, open:sent().text)
  end)
end)
