local cli = require "support.cli"
local fs = require "tevl.base.fs"
local scripted = require "support.scripted"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local KEY = "Zq7hidden4Key9Xw2Lm5Pv8"

-- Runs two cases on a server that refuses one request, and repeats all of it in its error.
local function run(entry, environment)
  local refused = false
  local served <close> = scripted.serve(function(request, response)
    if refused then
      return scripted.solve(request, response)
    end
    refused = true
    response:json({ error = { message = request.path .. " " .. request.body:sub(1, 200) } }, 400)
  end)
  local cwd = scripted.workspace(2)
  cli.write(cwd .. "/tevl.yaml", "models:\n  m: " .. entry:gsub("HOST", "http://127.0.0.1:" .. served.port))
  local result = cli.run({ "positive", "--cases", "cases.yaml", "--model", "m", "--verbose" }, {
    cwd = cwd,
    env = environment,
  })
  local everything = result.out .. result.err .. table.concat(tables.map(fs.walk(cwd .. "/results"), fs.read))
  return everything, served.requests[1], cli.records(cwd .. "/results")
end

describe("a key is sent, and is in no output, when it is", function()
  for place, entry in pairs {
    ["a variable in the path"] = '{ base_url: "HOST/${KEY}/v1" }',
    ["a variable of any name in the path"] = '{ base_url: "HOST/at-${GATE}/v1" }',
    ["a variable in the query"] = '{ base_url: "HOST/v1?pass=${GATE}" }',
    ["written into the path"] = '{ base_url: "HOST/' .. KEY .. '/v1" }',
    ["a field of the body"] = '{ base_url: "HOST/v1", body: { api_key: ' .. KEY .. " } }",
    ["a variable deep in the body"] = '{ base_url: "HOST/v1", body: { a: [{ accessToken: "${GATE}" }] } }',
  } do
    it(place, function()
      local everything, request = run(entry, { KEY = KEY, GATE = KEY })
      assert.matches(KEY, request.path .. request.body, 1, true)
      assert.matches("<!doctype html", everything:lower(), 1, true)
      assert.not_matches(KEY, everything, 1, true)
    end)
  end

  it("short", function()
    local everything = run('{ base_url: "HOST/${GATE}/v1", body: { password: hunter22 } }', { GATE = "opensesame" })
    assert.is_nil(everything:find "opensesame" or everything:find "hunter22")
  end)
end)

describe("a record's endpoint", function()
  local function path_with(variable, value)
    return select(3, run('{ base_url: "HOST/${' .. variable .. '}/v1" }', { [variable] = value }))[1].base_url:match "%d(/.*)"
  end

  it("stays the same under a new key, and tells two deployments apart", function()
    assert.equal(path_with("MY_TOKEN", KEY), path_with("MY_TOKEN", KEY:reverse()))
    assert.not_equal(path_with("DEPLOYMENT", "blue"), path_with("DEPLOYMENT", "green"))
  end)
end)

describe("a word that a variable puts in a header", function()
  it("is left in the model's calls and answers", function()
    local served <close> = scripted.serve(function(request, response)
      wire.respond(request, response, { text = "Ask finance." })
    end)
    local cwd = cli.tempdir()
    cli.write(
      cwd .. "/tevl.yaml",
      ('models: { m: { base_url: "%s", headers: { X-Team: "${T}" } } }'):format(served.url)
    )
    local result = cli.run({ "-e", "tevl.chat('Hi').text", "--model", "m" }, { cwd = cwd, env = { T = "finance" } })
    assert.equal("Ask finance.\n", result.out)
  end)
end)
