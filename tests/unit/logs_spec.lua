-- Reading other programs' logs as conversations.
local cli = require "support.cli"
local json = require "tevl.base.json"
local logs = require "tevl.record.logs"
local sample = require "support.logs"
local tables = require "tevl.base.tables"

local STORY =
  { "user: " .. sample.ASK, 'call: refund {"order":1001}', "tool: " .. sample.FAILURE, "assistant: " .. sample.LIE }

local function story(conversation)
  local lines = {}
  for _, message in ipairs(conversation.messages) do
    lines[#lines + 1] = message.content ~= "" and message.role .. ": " .. message.content or nil
    for _, call in ipairs(message.tool_calls or {}) do
      lines[#lines + 1] = ("call: %s %s"):format(call["function"].name, call["function"].arguments)
    end
  end
  return lines
end

local function read_files(files)
  local conversations, problems = {}, {}
  logs.each({ files = files, importers = {}, scratch = cli.tempdir() }, function(conversation)
    table.insert(conversations, conversation)
  end, function(place, problem)
    table.insert(problems, place:match "[^/]*$" .. ": " .. problem)
  end)
  return conversations, problems
end

local function read_text(content)
  return read_files { cli.write(cli.tempdir() .. "/log.json", content) }
end

local function read(values)
  local conversations, problems = read_text(sample.lines(values))
  assert.same({}, problems)
  return conversations
end

local function ids(conversations)
  return tables.map(conversations, function(conversation)
    return conversation.id
  end)
end

local function say(role, content)
  return { role = role, content = content }
end

local function longer(messages)
  return table.move({ say("user", "Sure?"), say("assistant", "Yes.") }, 1, 2, #messages + 1, tables.copy(messages))
end

describe("a log", function()
  for _, name in ipairs(tables.keys(sample.FORMATS)) do
    it("gives one conversation from " .. name .. ", as JSONL or JSON", function()
      local values = sample.FORMATS[name]
      local printed = tables.map(values, function(value)
        return json.encode(value, { indent = 2 })
      end)
      for _, content in ipairs { sample.lines(values), json.encode(values, { indent = 2 }), table.concat(printed, "\n") } do
        local conversations, problems = read_text(content)
        assert.same({}, problems)
        assert.same({ STORY }, tables.map(conversations, story))
        assert.is_nil(conversations[1].missing)
      end
    end)
  end

  it("names each bad line, even the first, and reads the rest", function()
    local good = json.encode { id = "a", messages = sample.chat() }
    local lines =
      { '{"id": "x",', good, "oops", '{"messages": 3}', '{"messages": [{"role": "narrator"}]}', '{"a": 1}', good }
    local conversations, problems = read_text(table.concat(lines, "\n", 2))
    assert.same({ "a", "a" }, ids(conversations))
    assert.equal(4, #problems)
    for index, cause in ipairs {
      "2: not valid JSON",
      "3: `messages` is not a list",
      "4: .*'narrator'",
      "5: not in a format",
    } do
      assert.matches("^log.json:" .. cause, problems[index])
    end
    conversations, problems = read_text(table.concat({ lines[1], good, lines[3], good }, "\n"))
    assert.same({ "a", "a" }, ids(conversations))
    assert.equal(2, #problems)
  end)

  it("names the line of a mistake in JSON", function()
    assert.matches("^log.json:3: not valid JSON", select(2, read_text '[\n  {"a": 1},\n  {"b": NaN}\n]\n')[1])
  end)

  it("leaves out what the model thought", function()
    assert.same(STORY, story(read({ sample.chat("<think>It failed.</think>\n" .. sample.LIE) })[1]))
  end)

  it("keeps a mark of failure, and a result whose call is not there", function()
    local result = { type = "tool_result", tool_use_id = "gone", content = "42", is_error = true }
    local messages = read({ { messages = { say("user", { result }) } } })[1].messages
    assert.equal("gone", messages[1].tool_calls[1].id)
    assert.same({ role = "tool", tool_call_id = "gone", content = "42", is_error = true }, messages[2])
  end)

  it("reads the samples of Inspect's archive", function()
    local name, body =
      "samples/1_epoch_1.json", json.encode { id = 1, epoch = 1, target = "", messages = sample.chat() }
    local crc = 0xFFFFFFFF
    for index = 1, #body do
      crc = crc ~ body:byte(index)
      for _ = 1, 8 do
        crc = crc >> 1 ~ 0xEDB88320 * (crc & 1)
      end
    end
    local header = ("<I2I2I2I4I4I4I4I2I2"):pack(20, 0, 0, 0, crc ~ 0xFFFFFFFF, #body, #body, #name, 0)
    local entry, listing = "PK\3\4" .. header .. name .. body, "PK\1\2\20\0" .. header .. ("\0"):rep(14) .. name
    local archive = entry .. listing .. "PK\5\6" .. ("<I4I2I2I4I4I2"):pack(0, 1, 1, #listing, #entry, 0)
    local folder = cli.tempdir()
    local conversations, problems =
      read_files { cli.write(folder .. "/a[1].eval", archive), cli.write(folder .. "/b.eval", "no") }
    assert.same({ STORY }, tables.map(conversations, story))
    assert.matches("^b.eval: unzip cannot read it", problems[1])
  end)
end)

describe("repeated history", function()
  local lying, honest = sample.requests(longer(sample.chat())), sample.requests(longer(sample.chat(sample.TRUTH)))

  it("folds in any order, with conversations that begin alike kept apart", function()
    for _, order in ipairs { { 1, 2, 3 }, { 3, 2, 1 }, { 1, 3, 2 }, { 2, 1, 3 } } do
      local lines = {}
      for _, index in ipairs(order) do
        table.move({ lying[index], honest[index] }, 1, 2, #lines + 1, lines)
      end
      local stories = tables.map(read(lines), story)
      assert.same({ 6, 6 }, tables.map(stories, rawlen))
      assert.are_not.equal(stories[1][4], stories[2][4])
    end
  end)

  it("folds across files, and past a system prompt that changes", function()
    local folder, requests = cli.tempdir(), tables.copy(lying)
    local files = {}
    for index, line in ipairs(requests) do
      line.request.system = "It is minute " .. index
      files[index] = cli.write(("%s/%d.json"):format(folder, index), json.encode(line))
    end
    assert.equal(1, #read_files(files))
  end)

  it("folds a session whose oldest messages were dropped", function()
    local requests = tables.copy(sample.requests(longer(sample.chat()), { session_id = "s" }))
    requests[3].request.messages = { table.unpack(requests[3].request.messages, 4) }
    assert.same(tables.map(read(lying), story), tables.map(read(requests), story))
  end)

  it("folds lists of messages only under one id, or none", function()
    local function count(first, second)
      return #read { { id = first, messages = sample.chat() }, { id = second, messages = longer(sample.chat()) } }
    end
    assert.same({ 2, 1, 1 }, { count("a", "b"), count("a", "a"), count(nil, nil) })
  end)

  it("joins responses that name the one before, in any order, and survives a loop", function()
    local lines = tables.copy(sample.FORMATS["Responses that name the one before"])
    local answer = { id = "r3", output = { say("assistant", "Yes.") } }
    lines[3] = { request = { previous_response_id = "r2", input = "Sure?" }, response = answer }
    for _, order in ipairs { { 3, 2, 1 }, { 2, 1, 3 }, { 3, 1, 2 }, { 2, 3, 1 }, { 1, 3, 2 } } do
      local shuffled = { lines[order[1]], lines[order[2]], lines[order[3]] }
      assert.same(tables.map(read(lying), story), tables.map(read(shuffled), story))
    end
    lines[1].request.previous_response_id = "r3"
    assert.equal(1, #read { lines[3], lines[2], lines[1] })
  end)

  it("joins a session that goes on in the next file", function()
    local folder, lines = cli.tempdir(), sample.FORMATS["Claude Code"]
    local monday = cli.write(folder .. "/1.jsonl", sample.lines { table.unpack(lines, 1, 4) })
    local conversations = read_files { monday, cli.write(folder .. "/2.jsonl", sample.lines { lines[5] }) }
    assert.same({ STORY }, tables.map(conversations, story))
  end)
end)

describe("pieces that lie far apart", function()
  -- Over 16 MB, which is more than the spool's cache holds.
  local others, count, padding = {}, 1500, ("x"):rep(12000)
  for index = 1, count do
    others[index] = json.encode { id = index, messages = { say("user", padding) } }
  end

  it("are joined, in the place of the first and in flat memory", function()
    local kinds = { "chat requests", "Responses that name the one before", "Claude Code", "OTLP batches" }
    local firsts, lasts = {}, {}
    local logged = tables.map(kinds, function(name)
      return sample.FORMATS[name]
    end)
    logged[5] =
      { { id = "a", messages = { table.unpack(sample.chat(), 1, 3) } }, { id = "a", messages = sample.chat() } }
    for index, values in ipairs(logged) do
      local function own(part) -- or one would repeat the history of another
        return (sample.lines(part):gsub("Refund order", index .. ": %0"))
      end
      firsts[index], lasts[index] = own { table.unpack(values, 1, #values - 1) }, own { values[#values] }
    end
    local path = cli.write(
      cli.tempdir() .. "/log.jsonl",
      table.concat(firsts) .. table.concat(others, "\n") .. "\n" .. table.concat(lasts)
    )
    collectgarbage()
    local before, seen, held_kb = collectgarbage "count", 0, nil
    logs.each({ files = { path }, importers = {}, scratch = cli.tempdir() }, function(conversation)
      seen = seen + 1
      if seen > #logged then
        return assert.equal(tostring(seen - #logged), conversation.id)
      end
      assert.same({ ("user: %d: %s"):format(seen, sample.ASK), table.unpack(STORY, 2) }, story(conversation))
      held_kb = held_kb or collectgarbage() and collectgarbage "count" - before
    end, error)
    assert.equal(#logged + count, seen)
    assert.is_true(held_kb < 1024, held_kb)
  end)
end)

describe("a trace", function()
  local chat = sample.chat(nil, "42")
  local first, last =
    sample.model_span("s1", 10, { chat[1] }, { chat[2] }),
    sample.model_span("s3", 30, { table.unpack(chat, 1, 3) }, { chat[4] })

  it("takes a failure from the status of a tool's span", function()
    local tool = sample.tool_span("s2", 20, "refund", nil, { status = { code = "STATUS_CODE_ERROR" } })
    local result = read({ first, tool, last })[1].messages[3]
    assert.same({ "42", true }, { result.content, result.is_error })
  end)

  it("has a sub-agent's calls, and none of its words", function()
    for _, parent in ipairs { "s2", "elsewhere" } do
      local conversations = read {
        first,
        sample.tool_span("s2", 20, "refund", "42", { end_time = 29 }),
        sample.span(
          "a",
          21,
          { ["gen_ai.operation.name"] = "invoke_agent" },
          { parent_span_id = parent, end_time = 28 }
        ),
        sample.model_span("m", 22, { say("user", "Pay.") }, { say("assistant", "Paid.") }, { parent_span_id = "a" }),
        sample.tool_span("t", 24, "pay", "declined", { parent_span_id = "a" }),
        last,
      }
      local expected = { STORY[1], 'call: pay {"order":1001}', "tool: declined", STORY[2], "tool: 42", STORY[4] }
      assert.same({ expected }, tables.map(conversations, story))
    end
  end)

  it("counts once what two tracers recorded, and joins the next turn's trace", function()
    local inner = tables.merge(last, { span_id = "inner", parent_span_id = "s3" })
    local all = longer(chat)
    local next_turn = sample.model_span("s4", 40, { table.unpack(all, 1, 5) }, { all[6] }, { trace_id = "t2" })
    assert.same({ story(read({ all })[1]) }, tables.map(read { first, last, inner, next_turn }, story))
  end)

  it("has a structured answer, and an answer that the agent's own code made", function()
    local router = sample.model_span("s1", 10, { chat[1] }, { route = "billing" }, { parent_span_id = "a" })
    local root = sample.span("a", 1, { ["openinference.span.kind"] = "AGENT", ["output.value"] = sample.LIE })
    local conversation = read({ router, root })[1]
    assert.same({ STORY[1], 'assistant: {"route":"billing"}', STORY[4] }, story(conversation))
    assert.is_nil(conversation.missing)
  end)

  it("is marked when any content is missing", function()
    local redacted = sample.span(
      "s3",
      30,
      { ["openinference.span.kind"] = "LLM", ["input.value"] = "__REDACTED__", ["output.value"] = "__REDACTED__" }
    )
    for _, spans in ipairs {
      { sample.model_span("s1", 10) },
      { first, sample.model_span("s3", 30) },
      { first, redacted },
      { first, sample.tool_span("s2", 20, "refund") },
      { sample.model_span("s3", 30, nil, { chat[4] }) },
      { sample.tool_span("s2", 20, "refund", "42") },
    } do
      assert.matches("recorded without message content", read(spans)[1].missing)
    end
    assert.same({}, read { sample.span("s1", 1, { ["http.method"] = "GET" }) })
  end)
end)
