-- The first command, on loopback servers that behave as hosted providers do.
local cli = require "support.cli"
local json = require "tevl.base.json"
local prompt_cache = require "support.prompt_cache"
local replay = require "support.replay"
local scripted = require "support.scripted"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local function solve(request, response)
  local messages = wire.messages(request)
  local call = { name = "create_todo", args = { content = "errand" } }
  wire.respond(request, response, messages[#messages].role == "tool" and { text = "Added." } or { calls = { call } })
end

local function refuse(response, message, status)
  response:json({ error = { message = message, type = "invalid_request_error" } }, status or 400)
end

local function environment(served)
  local variables = {}
  for _, provider in ipairs { "OPENAI", "ANTHROPIC", "DEEPSEEK", "MIMO", "OPENROUTER" } do
    variables[provider .. "_BASE_URL"], variables[provider .. "_API_KEY"] = served.url, "sk-providers-0123456789"
  end
  return variables
end

-- `options` may have the number of `cases` and a `yaml` file, and lists further arguments.
local function run(handler, model, options)
  options = options or {}
  local served <close> = scripted.serve(handler)
  local cwd = scripted.workspace(options.cases or 2)
  cli.write(cwd .. "/tevl.yaml", options.yaml or "")
  local command = { "positive", "--cases", "cases.yaml", "--model", model, table.unpack(options) }
  local result = cli.run(command, { cwd = cwd, env = environment(served) })
  return result, cli.records(cwd), served.requests
end

local function current_openai(request, response)
  if wire.api(request) == "chat" then
    return refuse(response, "Function tools with reasoning_effort are not supported in /v1/chat/completions.")
  elseif request.json.temperature then
    return refuse(response, "Unsupported parameter: 'temperature' is not supported with this model.")
  end
  solve(request, response)
end

describe("a current OpenAI model", function()
  it("is scored with no option, and its records state no temperature", function()
    local result, records = run(current_openai, "openai/gpt-6-sol")
    assert.same({ 0, true, "responses" }, { result.code, records[1].passed, records[1].api })
    assert.same({ json.null, json.null }, { records[1].temperature, records[2].temperature })
    assert.equal(0, cli.run({ "verify" }, { cwd = result.cwd }).code)
  end)

  it("has one whole run, though an episode ended in error before the temperature was refused", function()
    local seen = 0
    local result = run(function(request, response)
      seen = seen + 1
      return seen == 1 and response:send(500, {}, "") or current_openai(request, response)
    end, "openai/gpt-6-sol", { "-j1", "--retries", "0" })
    local groups = json.decode(cli.run({ "report", "--json" }, { cwd = result.cwd }).out).positive
    assert.same({ 1, 1, 1, json.null }, { #groups, groups[1].runs, groups[1].errors, groups[1].temperature })
  end)

  it("is not run at several temperatures", function()
    local result, records = run(current_openai, "openai/gpt-6-sol", { "--temps", "0,0.7", "-j1" })
    assert.same({ 3, 1, "settings" }, { result.code, #records, records[1].error_kind })
    assert.matches("give --temperature one value", result.err, 1, true)
  end)
end)

describe("DeepSeek", function()
  it("gets a temperature only when it does not think", function()
    local _, records, requests = run(solve, "deepseek-flash")
    assert.same({ json.null }, { records[1].temperature, requests[1].json.temperature })
    assert.equal(2, run(solve, "deepseek-flash", { "--temps", "0,1" }).code)
    local yaml = "models: { deepseek-flash: { body: { thinking: { type: disabled } } } }"
    _, records, requests = run(solve, "deepseek-flash", { yaml = yaml })
    assert.same({ 0.1, 0.1 }, { records[1].temperature, requests[1].json.temperature })
  end)
end)

describe("a record's settings", function()
  it("leave out what was overridden", function()
    local yaml = "models: { openai/m: { body: { temperature: 0.9, max_tokens: null, top_p: 0.5 } } }"
    local _, records, requests = run(solve, "openai/m", { "--max-tokens", "99", yaml = yaml })
    assert.same({ 0.1 }, { requests[1].json.temperature, requests[1].json.max_output_tokens })
    assert.same(
      { { max_tokens = json.null, top_p = 0.5 } },
      { records[1].settings.body, records[1].settings.max_tokens }
    )
  end)
end)

describe("a retired name", function()
  for name, words in pairs {
    ["deepseek-reasoner"] = "The supported API model names are a, b, but you passed deepseek-reasoner.",
    ["mimo-v2-pro"] = "Param Incorrect: Not supported model mimo-v2-pro",
  } do
    it("runs where it is taken, and else stops at once with the names on offer: " .. name, function()
      assert.equal(0, run(solve, name, { "--temps", "0.1,0.7" }).code)
      local result, records = run(function(request, response)
        if request.method == "GET" then
          return response:json { data = { { id = "z" }, { id = name .. "-2" } } }
        end
        refuse(response, words)
      end, name, { "-j1", cases = 5 })
      assert.same({ 3, 1, "not_found" }, { result.code, #records, records[1].error_kind })
      assert.matches(("the endpoint offers %s-2, z"):format(name), result.err, 1, true)
      assert.matches(name .. "; check the model name", result.err, 1, true)
    end)
  end
end)

describe("a refusal in unknown words", function()
  local function refusing(is_refused)
    local seen = 0
    return function(request, response)
      seen = seen + 1
      if is_refused(seen) then
        return refuse(response, ("No (request req_%d)"):format(seen))
      end
      solve(request, response)
    end
  end

  it("stops the model when it meets every request, and not when others work", function()
    local result, records = run(refusing(tostring), "openai/m", { "-j1", cases = 30 })
    assert.same({ 3, 10 }, { result.code, #records })
    local function most(seen)
      return seen % 7 > 1
    end
    assert.equal(30, #select(2, run(refusing(most), "openai/m", { "-j1", cases = 30 })))
  end)
end)

describe("Anthropic's refusal", function()
  it("is recorded with its category, and not blamed on a chat template", function()
    local result, records = run(function(_, response)
      local body = wire.body("anthropic", { finish = "content_filter" })
      body.stop_details = { type = "refusal", category = "cyber" }
      response:json(body)
    end, "anthropic/m")
    assert.matches("category cyber", records[1].rounds[1].stop_detail)
    assert.not_matches("chat template", result.out)
  end)
end)

describe("commentary", function()
  it("is on record as said, and is no part of the answer", function()
    local _, records = run(function(_, response)
      local body = wire.body("responses", { text = "Done." })
      table.insert(body.output, 1, wire.body("responses", { text = "One moment." }).output[1])
      body.output[1].phase, body.output[2].phase = "commentary", "final_answer"
      response:json(body)
    end, "openai/m")
    assert.same({ "Done.", "One moment." }, { records[1].text_reply, records[1].rounds[1].said[1].text })
  end)
end)

describe("the prompt cache", function()
  local SWEEP = { "sweep", "--sample", "12", "--no-analyze" }
  local answer

  for _, model in ipairs { "anthropic/m", "openai/gpt-5.6", "openrouter/anthropic/claude-x" } do
    it("serves four fifths of a sweep's input, which is counted and priced so: " .. model, function()
      answer = answer or replay.learn(SWEEP)
      local served <close>, counts = prompt_cache.start(answer)
      local cwd = cli.tempdir()
      cli.write(
        cwd .. "/tevl.yaml",
        json.encode { prices = { [model] = { input = 4, cached_input = 0.4, output = 0 } } }
      )
      local options = { cwd = cwd, env = environment(served) }
      -- With nothing cached, the sweep would pass this budget.
      local result = cli.run({ "--model", model, "--budget", "0.3", table.unpack(SWEEP) }, options)
      assert.equal(0, result.code, result.err)
      assert.is_true(counts.input * 4e-6 > 0.3 and counts.read >= 0.8 * counts.input, json.encode(counts))
      local cached, cost = 0, 0
      for _, record in ipairs(cli.records(cwd)) do
        cached, cost = cached + record.usage.cached_tokens, cost + record.cost
      end
      local fresh = counts.input - counts.read - counts.written
      assert.equal(counts.read, cached)
      assert.near((fresh * 4 + counts.read * 0.4 + counts.written * 5) / 1e6, cost, 1e-9)
      local planned = cli.run({ "--model", model, "--dry-run", table.unpack(SWEEP) }, options).out
      local with, without = planned:match "about %$([%d.]+), or %$([%d.]+) if nothing is cached"
      assert.is_true(tonumber(with) < tonumber(without) / 3)
    end)
  end

  it("is not asked of a model that needs no mark, or that refuses one", function()
    assert.not_matches("cache", select(3, run(solve, "openai/gpt-5.5"))[1].body)
    local _, records = run(function(request, response)
      if request.body:find "prompt_cache_breakpoint" then
        return refuse(response, "prompt_cache_breakpoint is not supported on this model")
      end
      solve(request, response)
    end, "openai/gpt-6")
    assert.same(
      { true, true },
      tables.map(records, function(record)
        return record.passed
      end)
    )
  end)
end)
