local cli = require "support.cli"
local client = require "tevl.model.client"
local config = require "tevl.base.settings.files"
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"
local line = require "support.line"
local models = require "tevl.model.resolve"
local tables = require "tevl.base.tables"
local url = require "tevl.base.url"

local KEY = "sk-models-0123456789"

local function with_config(settings, environment, file)
  local dir = cli.tempdir()
  cli.write(dir .. "/tevl.yaml", file or "")
  settings.config = config.load(dir, function(name)
    return (environment or {})[name]
  end)
  return settings
end

local function resolve(...)
  return models.resolve(with_config(...), require("tevl.run.sim").names)
end

local function refusal(...)
  local ok, problem = pcall(resolve, ...)
  assert.is_false(ok)
  return errors.message(problem)
end

local function labels(list)
  return tables.map(list, function(model)
    return model.label
  end)
end

describe("a base URL", function()
  for typed, base in pairs {
    ["http://h:1/v1/"] = "http://h:1/v1",
    [" HTTPS://Host/V1//\n"] = "https://host/V1",
    ["http://h/v1/Chat/Completions/"] = "http://h/v1",
    ["http://h/v1/models"] = "http://h/v1",
    ["http://h"] = "http://h",
    ["localhost:8080/v1"] = "http://localhost:8080/v1",
    ["[::1]:80/v1"] = "http://[::1]:80/v1",
    ["https://me:pass@h/v1/chat/completions?key=k#top"] = "https://h/v1",
  } do
    it(("%q is %s"):format(typed, base), function()
      assert.equal(base, url.parse(typed).base)
    end)
  end

  it("that is unclear is refused with the cause", function()
    for typed, cause in pairs {
      ["h/v1"] = "must start with http",
      ["http://h:99999"] = "host and port",
      ["http：//h"] = "full%-width",
      ["http://"] = "host",
    } do
      assert.matches(cause, refusal { models = { "m" }, base_url = typed })
    end
  end)

  it("names the dialect when it is a whole endpoint, unless --api does", function()
    assert.equal("anthropic", resolve({ models = { "m" }, base_url = "http://h/v1/messages" })[1].api)
    assert.equal("chat", resolve({ models = { "m" }, base_url = "http://h/v1/responses", api = "chat" })[1].api)
  end)
end)

describe("models", function()
  it("are the scripted ones when none is named", function()
    local list = resolve {}
    assert.same({ { "sim/careful", "sim/hasty" }, true, true }, { labels(list), list[1].default, list[2].simulated })
    assert.is_nil(resolve({ models = { "sim/idle" } })[1].default)
  end)

  it("include the presets, with their variables", function()
    local model = resolve({ models = { "mimo-v2-pro" } }, { MiMo_API_KEY = KEY })[1]
    assert.same({ "https://api.xiaomimimo.com/v1", KEY }, { model.base_url, model.access().key })
    model = resolve({ models = { "deepseek-chat" } }, { DEEPSEEK_API_KEY = KEY, DEEPSEEK_BASE_URL = "http://h/v1/" })[1]
    assert.equal("http://h/v1", model.base_url)
    model.access = nil
    assert.is_nil(json.encode(model):find(KEY, 1, true))
  end)

  it("are named as provider/model at twelve providers", function()
    local known = tables.filter(models.known(with_config {}), function(row)
      return row.name:find("/MODEL$")
    end)
    assert.equal(12, #known)
    for _, row in ipairs(known) do
      local name = row.name:gsub("MODEL", "org/m:1")
      local model = resolve({ models = { name } }, { [row.key_variable] = KEY })[1]
      assert.same({ "org/m:1", name, row.base_url, row.api }, { model.name, model.label, model.base_url, model.api })
    end
    assert.is_nil(resolve({ models = { "llama.cpp/m" } })[1].access().key)
  end)

  it("take providers, names, fields and prices from tevl.yaml", function()
    local file = [[
providers:
  acme: {base_url: "http://h/v1", api_key_env: ACME, body: {a: 1, b: 1}, headers: {X-Team: "${TEAM}"}}
models:
  fast: {provider: acme, model: m-1, body: {b: 2}}
prices:
  m-1: {input: 1, output: 2}
]]
    local fast, other =
      table.unpack(resolve({ models = { "fast", "acme/x", "fast" } }, { ACME = KEY, TEAM = "blue-team-7" }, file))
    assert.same({ "m-1", "fast", { a = 1, b = 2 }, 2 }, { fast.name, fast.label, fast.body, fast.price.output })
    assert.same({ "x", { ["x-team"] = "blue-team-7" } }, { other.name, other.access().headers })
  end)

  it("`all` is those whose key is set, and never a simulation", function()
    local file = "models: {mine: {base_url: 'http://h/v1'}, nowhere: {body: {a: 1}}}"
    assert.same(
      { "deepseek-flash", "deepseek-v4-pro", "mine" },
      labels(resolve({ models = { "all" } }, { DEEPSEEK_API_KEY = KEY }, file))
    )
    assert.matches("no model whose key is set", refusal { models = { "all" } })
  end)

  it("take a --label, one at a time", function()
    local model = resolve({ models = { "vllm/m" }, label = "mine" })[1]
    assert.same({ "m", "mine" }, { model.name, model.label })
    assert.matches("names one model", refusal { models = { "vllm/a", "vllm/b" }, label = "x" })
  end)

  it("that cannot run are refused with the way to mend it", function()
    assert.matches(
      "deepseek-chat needs a key: set DEEPSEEK_API_KEY in the environment or in .env",
      refusal { models = { "deepseek-chat" } },
      1,
      true
    )
    assert.matches("did you mean 'deepseek-flash'", refusal { models = { "deepsek-flash" } }, 1, true)
    assert.matches("did you mean 'openai'", refusal { models = { "opnai/m" } }, 1, true)
    assert.matches("there are sim/careful", refusal { models = { "sim/x" } })
    assert.matches("set MINE", refusal { models = { "m" }, base_url = "http://h", api_key_env = "MINE" })
    assert.not_matches(KEY, refusal { models = { "m" }, base_url = "http://h", api_key_env = KEY }, 1, true)
    assert.matches("outside ASCII", refusal({ models = { "openai/m" } }, { OPENAI_API_KEY = KEY .. "\u{200B}" }))
    assert.matches(
      "tevl.yaml:2: unknown provider 'acme'",
      refusal({ models = { "m" } }, {}, "models:\n  m: {provider: acme}"),
      1,
      true
    )
  end)

  it("are read from /models when a --base-url serves just one", function()
    local open <close> = line.open {
      line.body '{"data":[{"id":"only"}]}',
      line.body '{"data":[{"id":"a"},{"id":"b"}]}',
      line.body("", 401),
    }
    assert.same({ "only" }, labels(resolve({ base_url = open.server.url }, { TARGET_API_KEY = KEY })))
    assert.same(
      { "GET", "/v1/models", "Bearer " .. KEY },
      { open.requests[1].method, open.requests[1].path, open.requests[1].headers.authorization }
    )
    assert.matches("serves 2 models; choose with --model: a, b", refusal { base_url = open.server.url }, 1, true)
    assert.matches("HTTP 401; no key was sent; set TARGET_API_KEY", refusal { base_url = open.server.url }, 1, true)
  end)
end)

describe("a provider's key", function()
  local ENVIRONMENT = { DEEPSEEK_API_KEY = KEY, OPENAI_API_KEY = KEY }
  local FILE = [[
providers: {openai: {headers: {x-key: "${OPENAI_API_KEY}"}}}
models:
  mine: {provider: openai, headers: {x-own: "${OPENAI_API_KEY}"}}
  moved: {provider: openai, base_url: "%s"}
]]

  local function request_of(name, flag)
    local open <close> = line.open { { text = "Hi." } }
    local model =
      resolve({ models = { name }, base_url = flag and open.server.url }, ENVIRONMENT, FILE:format(open.server.url))[1]
    assert(client.session(model):complete(open.messages))
    return open.requests[1]
  end

  for _, name in ipairs { "deepseek-chat", "openai/gpt", "mine" } do
    it(("never goes to a --base-url, though the model is called %s"):format(name), function()
      local request = request_of(name, true)
      assert.equal(name, request.json.model)
      assert.is_nil(json.encode(request.headers):find(KEY, 1, true))
    end)
  end

  it("does not follow a model that tevl.yaml moves to another URL", function()
    assert.is_nil(json.encode(request_of("moved").headers):find(KEY, 1, true))
  end)

  it("goes in the header of the dialect, with the URL's query kept", function()
    local open <close> = line.open { { text = "Hi." } }
    local environment = { ANTHROPIC_API_KEY = KEY, ANTHROPIC_BASE_URL = open.server.url:gsub("/v1$", "") .. "?v=1" }
    assert(client.session(resolve({ models = { "anthropic/m" } }, environment)[1]):complete(open.messages))
    local request = open.requests[1]
    assert.same({ "/v1/messages?v=1", KEY }, { request.path, request.headers["x-api-key"] })
  end)
end)
