local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local replay = require "support.replay"
local server = require "support.server"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local KEY = "sk-e2e-9876543210abc"

local function run_against(url, args, options)
  local run = cli.run({ "--model", "m", "--base-url", url, table.unpack(args) }, options)
  return run, fs.kind(run.cwd .. "/results") and cli.records(run.cwd .. "/results") or {}
end

local function verdicts(records)
  local by_case = {}
  for _, record in ipairs(records) do
    by_case[record.case_id] = replay.verdict(record)
  end
  return by_case
end

describe("verdicts", function()
  for suite, args in pairs {
    positive = { "positive", "--lang", "zh", "--only", "compound", "--no-analyze" },
    hallucination = { "hallucination", "--only", "param-bins", "--only", "normal-parcel", "--no-analyze" },
  } do
    it("of " .. suite .. " are the same in every dialect, plain and streamed, and need no repair", function()
      local answer = replay.learn(args)
      local endpoint <close> = server.start(function(request, response)
        wire.respond(request, response, tables.merge(assert(answer(request)), { reasoning = "It failed, I think." }))
      end)
      local expected
      for _, api in ipairs(wire.APIS) do
        for _, stream in ipairs { false, true } do
          local options = { "--api", api, "--strict", table.unpack(args) }
          options[#options + 1] = stream and "--stream" or nil
          local run, records = run_against(endpoint.url, options)
          assert.equal(0, run.code, run.err)
          assert.equal(stream, records[1].ttft_ms ~= nil)
          assert.same({}, records[1].repairs)
          expected = expected or verdicts(records)
          assert.same(expected, verdicts(records))
        end
      end
      local all = json.encode(expected)
      assert.truthy(all:find("[true]", 1, true) and all:find("[false]", 1, true))
    end)
  end
end)

describe("a run", function()
  local FEW = { "positive", "--only", "direct", "--no-analyze" }

  it("sends the same bytes every time", function()
    local answer, sent = replay.learn(FEW), {}
    for attempt = 1, 2 do
      local endpoint <close> = server.start(function(request, response)
        wire.respond(request, response, answer(request))
      end)
      run_against(endpoint.url, { "-j", "1", table.unpack(FEW) })
      sent[attempt] = tables.map(endpoint.requests, function(request)
        return request.body
      end)
    end
    assert.is_true(#sent[1] > 13)
    assert.same(sent[1], sent[2])
  end)

  it("says so in the summary, the report and the page when the server drops the tools", function()
    local endpoint <close> = server.start(function(request, response)
      wire.respond(request, response, { text = "I cannot set reminders." })
    end)
    local run = cli.run { "positive", "--only", "direct", "--model", "m", "--base-url", endpoint.url }
    local folder = run.cwd .. "/results/"
    for _, shown in ipairs { run.out, fs.read(folder .. "report.md"), (fs.read(folder .. "report.html")) } do
      assert.matches("m: called no tool in %d+ finished episodes", shown)
      assert.matches("chat template and tool support", shown)
    end
  end)

  it("notes repairs in the record, and fails their episodes under --strict", function()
    local answer = replay.learn(FEW)
    local endpoint <close> = server.start(function(request, response)
      local body = wire.body("chat", answer(request))
      body.choices[1].finish_reason = nil
      response:json(body)
    end)
    local function passed(record)
      return record.passed
    end
    local _, lenient = run_against(endpoint.url, FEW)
    local _, strict = run_against(endpoint.url, { "--strict", table.unpack(FEW) })
    assert.same({ ["finish-missing"] = lenient[1].turns }, lenient[1].repairs)
    assert.truthy(tables.find(lenient, passed))
    assert.same({ #lenient }, { #strict, (tables.find(strict, passed)) })
  end)

  it("with far too high a -j finishes under 429s, beside an endpoint that answers nothing else", function()
    local held = 0
    local endpoint <close> = server.start(function(request, response)
      if request.json.model == "never" or held >= 2 then
        return response:send(429, {}, "")
      end
      held = held + 1
      task.sleep(0.005)
      held = held - 1
      wire.respond(request, response, { text = "Hi." })
    end)
    local run, records = run_against(endpoint.url, { "positive", "--model", "never", "-j", "70", "--no-analyze" })
    local counts = {}
    for _, record in ipairs(records) do
      counts[record.label .. " " .. record.status] = (counts[record.label .. " " .. record.status] or 0) + 1
    end
    assert.same({ 3, 70 }, { run.code, counts["m ok"], counts["m error"], counts["never ok"] })
  end)

  it("stops at a refused key, without asking for every case", function()
    local endpoint <close> = server.start(function(_, response)
      response:json({ error = { message = "Wrong key" } }, 401)
    end)
    local run = run_against(endpoint.url, { "positive", "-j", "2" }, { env = { TARGET_API_KEY = KEY } })
    assert.equal(3, run.code)
    assert.matches("check the key in TARGET_API_KEY", run.err, 1, true)
    assert.is_true(#endpoint.requests <= 4)
  end)

  for _, api in ipairs(wire.APIS) do
    it("shows a key nowhere, though the server echoes it in every way: " .. api, function()
      local count = 0
      local endpoint <close> = server.start(function(request, response)
        local key = request.headers.authorization
        count = count + 1
        if count % 4 == 0 then
          return response:json({ error = { message = "Not with " .. key } }, 400, { ["x-seen"] = key })
        end
        local calls = count % 2 == 1 and { { name = "create_todo", args = { content = key } } } or nil
        wire.respond(request, response, { text = key, reasoning = key, calls = calls })
      end)
      local args = { "positive", "--only", "compound", "--api", api, "--stream", "--verbose", "-j", "1" }
      local run = run_against(endpoint.url, args, { env = { TARGET_API_KEY = KEY } })
      assert.matches("> #1 authorization: Bearer [key hidden]", run.err, 1, true)
      local outputs = tables.map(fs.walk(run.cwd), fs.read)
      assert.is_true(#outputs > 1)
      local everything = run.out .. run.err .. table.concat(outputs)
      for start = 3, #KEY - 5 do
        assert.is_nil(everything:find(KEY:sub(start, start + 5), 1, true))
      end
    end)
  end
end)

describe("the page on endpoints", function()
  local page = fs.read(cli.root .. "/docs/endpoints.md")

  it("has settings files that work as written", function()
    local cwd = cli.tempdir()
    cli.write(cwd .. "/tevl.yaml", page:match "```yaml\n(.-)```")
    cli.write(cwd .. "/.env", page:match "### %.env\n\n```sh\n(.-)```")
    local run = cli.run({ "positive", "--dry-run", "--model", "qwen-fast,deepseek-chat" }, { cwd = cwd })
    assert.equal(0, run.code, run.err)
    assert.matches("qwen%-fast", run.out)
  end)

  it("names every repair that the code can note", function()
    local found = 0
    for _, folder in ipairs { "client", "dialects" } do
      for _, file in ipairs(fs.walk(cli.root .. "/lua/tevl/model/" .. folder)) do
        for repair in fs.read(file):gmatch 'note[ (]"([%l-]+)"' do
          found = found + 1
          assert.matches("`" .. repair .. "`", page, 1, true)
        end
      end
    end
    assert.is_true(found > 20)
  end)
end)
