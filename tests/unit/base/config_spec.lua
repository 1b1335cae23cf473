local cli = require "support.cli"
local config = require "tevl.base.settings.files"
local errors = require "tevl.base.errors"

local function load(files, environment)
  local dir = cli.tempdir()
  for name, content in pairs(files) do
    cli.write(dir .. "/" .. name, content)
  end
  return config.load(dir, function(name)
    return (environment or {})[name]
  end)
end

local function refusal(files)
  local ok, problem = pcall(load, files)
  assert.is_false(ok)
  return errors.message(problem):match("/([.%w]+:%d+:.*)$")
end

local function utf16(text, format, mark)
  return (mark and "\u{FEFF}" .. text or text):gsub(utf8.charpattern, function(character)
    return format:pack(utf8.codepoint(character))
  end)
end

local SAVED = {
  clean = tostring,
  ["with a BOM"] = function(text)
    return "\u{FEFF}" .. text
  end,
  ["with CRLF and blank lines"] = function(text)
    return "\r\n" .. text:gsub("\n", "\r\n\r\n")
  end,
  ["as UTF-16LE"] = function(text)
    return (utf16(text:gsub("\n", "\r\n"), "<I2", true))
  end,
  ["as UTF-16BE"] = function(text)
    return (utf16(text, ">I2", true))
  end,
}

describe("settings files", function()
  for name, save in pairs(SAVED) do
    it("read the same " .. name, function()
      local loaded = load { [".env"] = save "A=1\nB=二\n", ["tevl.yaml"] = save "defaults:\n  label: 二\n" }
      assert.same({ "1", "二", { label = "二" } }, { loaded.env "A", loaded.env "B", loaded.defaults })
    end)
  end

  it("may be absent, empty or all comments", function()
    for _, files in ipairs {
      {},
      { [".env"] = "", ["tevl.yaml"] = "" },
      { [".env"] = "# x", ["tevl.yaml"] = "# x\nmodels:\n" },
    } do
      local loaded = load(files)
      assert.same({ {}, {} }, { loaded.defaults, loaded.models, loaded.env "A" })
    end
  end)
end)

describe(".env", function()
  for written, value in pairs {
    ["export A=b"] = "b",
    ["set A=b"] = "b",
    ['$env:A = "b"'] = "b",
    ["  A = b c  "] = "b c",
    ["A=b # note"] = "b",
    ["A=b#c=d"] = "b#c=d",
    ["A= # note"] = false,
    ['A="b # \\"c\\"\\n d" # note'] = 'b # "c"\n d',
    ["A='${B} \\n'"] = "${B} \\n",
    ['B=x\nA="${B}/${C:-y}"'] = "x/y",
    ['A="one\ntwo"\nB=x'] = "one\ntwo",
    ["A=first\nA=last"] = "last",
    ["a=b\u{A0}"] = "b",
    ["A=100%1$B"] = "100%1$B",
  } do
    it(("reads %q"):format(written), function()
      assert.equal(value or nil, load({ [".env"] = written }).env "A")
    end)
  end

  it("gives way to the environment, unless that is blank", function()
    local loaded = load({ [".env"] = "A=file\nB=file\nMIMO_API_KEY=k" }, { A = "shell", B = "" })
    assert.same({ "shell", "file", "k" }, { loaded.env "A", loaded.env "B", loaded.env "MiMo_API_KEY" })
  end)

  for written, message in pairs {
    ["A=1\n\nsk-secret"] = ".env:3: expected NAME=value",
    ["A＝sk-secret"] = ".env:1: expected NAME=value, with = and not the full-width ＝",
    ['\nA="sk-secret\nB=1'] = ".env:2: the quote that opens the value of A is never closed",
    ["A='sk'-secret"] = ".env:1: there is text after the closing quote of A",
    ["A=“sk-secret”"] = '.env:1: the value of A opens with the typographic quote “; use " or no quotes',
  } do
    it(("refuses %q by its line, and does not quote it"):format(written), function()
      assert.equal(message, refusal { [".env"] = written })
    end)
  end
end)

describe("tevl.yaml", function()
  it("takes keys in any case, with dashes or underscores", function()
    local loaded =
      load { ["tevl.yaml"] = "Defaults:\n  --Max-Tokens: 9\nmodels:\n  M: {Base-URL: 'http://127.0.0.1', API: Chat}" }
    assert.same({ { max_tokens = 9 }, 2, "chat" }, { loaded.defaults, loaded.lines.max_tokens, loaded.models.M.api })
  end)

  it("has prices on a model or on their own", function()
    local loaded =
      load { ["tevl.yaml"] = "models: {a: {price: {input: 1, output: 2}}}\nprices: {b: {input: 0, output: 0.5}}" }
    assert.same(
      { { input = 1, output = 2 }, { input = 0, output = 0.5 } },
      { config.price(loaded, "a"), config.price(loaded, "b"), config.price(loaded, "c") }
    )
  end)

  for written, message in pairs {
    ["\nmodles: {}"] = "2: unknown key 'modles' (did you mean 'models'?)",
    ["runs: 3"] = "1: unknown key 'runs' (there are: defaults, models",
    ["- a"] = "1: the file must be a map",
    ["models:\n  - a"] = "1: 'models' must be a map",
    ["models:\n  a:\n    api: grpc"] = "3: 'api' must be chat, anthropic or responses",
    ["models:\n  a:\n    api_key: sk-secret"] = "3: 'api_key' would put a key in this file",
    ["models:\n  a:\n    api_key_env: sk-secret"] = "3: 'api_key_env' must be the name of a variable",
    ["models:\n  a:\n    base_url: ftp://x"] = "3: 'base_url' must start with http:// or https://",
    ["models:\n  a:\n    body: {stream: true}"] = "3: 'stream' is set by tevl itself",
    ["models:\n  a:\n    headers: {a b: c}"] = "3: 'a b' is not a header's name",
    ["models:\n  a:\n    api: chat\n    API: chat"] = "4: 'api' is given twice",
    ["prices:\n  a: {input: 1}"] = "2: 'output' is missing: it must be a number",
    ["prices:\n  a: {input: $1, output: 1}"] = "2: 'input' must be a number",
  } do
    it(("refuses %q"):format(written), function()
      local found = refusal { ["tevl.yaml"] = written }
      assert.equal("tevl.yaml:" .. message, found:sub(1, #message + 10))
      assert.is_nil(found:find("secret"))
    end)
  end
end)
