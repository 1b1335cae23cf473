local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local scripted = require "support.scripted"
local wire = require "support.wire"

local function workspace(files)
  local cwd = cli.tempdir()
  for name, text in pairs(files) do
    cli.write(fs.join(cwd, name), text)
  end
  return cwd
end

local function play(cwd, args, ...)
  local words = { "--model", "sim/careful", "--no-analyze", ... }
  return cli.run(table.move(args, 1, #args, #words + 1, words), { cwd = cwd })
end

-- How many runs each group has, most first.
local function runs_by_group(cwd)
  local report, counts = json.decode(cli.run({ "report", "--json" }, { cwd = cwd }).out), {}
  for _, list in ipairs { "positive", "hallucination", "sweep", "custom" } do
    for _, group in ipairs(report[list]) do
      counts[#counts + 1] = group.runs
    end
  end
  table.sort(counts, function(a, b)
    return a > b
  end)
  return counts
end

local function suite(body)
  return ([[local tevl = require "tevl"
tevl.suite { name = "mine", cases = { { id = "a" }, { id = "b" } }, run = function(case) %s return { passed = true } end }
]]):format(body)
end

describe("an edit keeps runs apart", function()
  local function released(name)
    return fs.read(fs.home("tests/released/1/programs/" .. name))
  end
  local FAULT = 'return require("tevl").fault { name = "f", inject = function() return dofile "edited" end }'
  local JUDGE = 'return function() return require("edi" .. "ted") end'

  for what, case in pairs {
    ["a YAML tool's result"] = {
      { "positive", "--domain", "desk.yaml" },
      {
        ["desk.yaml"] = released "desk.yaml",
        ["desk_cases.yaml"] = released "desk_cases.yaml",
        ["brief.lua"] = released "brief.lua",
      },
      "desk.yaml",
      function(text)
        return (text:gsub("result: {", "result: { note: new,", 1))
      end,
    },
    ["a Lua tool"] = {
      { "positive", "--domain", "domain.lua" },
      {
        ["domain.lua"] = fs.read(fs.home "suites/examples/shop/domain.lua"),
        ["cases.yaml"] = fs.read(fs.home "suites/examples/shop/cases.yaml"),
      },
      "domain.lua",
    },
    ["an assertion"] = { { "positive", "--only", "direct-01", "--assertions", "edited" }, { edited = "" } },
    ["a fault's data"] = {
      { "sweep", "--only", "direct-01", "--fault", "f.lua" },
      { ["f.lua"] = FAULT, edited = "return {}" },
    },
    ["a module that a judge requires late, by a computed name"] = {
      { "hallucination", "--judge", "j.lua" },
      { ["j.lua"] = JUDGE, ["edited.lua"] = "return {}" },
      "edited.lua",
    },
    ["a file that an episode reads"] = { { "s.lua" }, { ["s.lua"] = suite 'io.lines "edited"', edited = "" } },
  } do
    it("when it is to " .. what, function()
      local args, cwd = case[1], workspace(case[2])
      local path = fs.join(cwd, case[3] or "edited")
      for round = 1, 3 do
        if round == 3 then
          cli.write(path, case[4] and case[4](fs.read(path)) or "local _ = 1\n" .. fs.read(path))
          assert.matches(
            "cannot resume .* changed; to start afresh, leave out %-%-resume",
            play(cwd, args, "--resume").err
          )
        end
        local result = play(cwd, args)
        assert.equal(0, result.code, result.err)
      end
      assert.same({ 2, 1 }, runs_by_group(cwd))
    end)
  end

  it("when it is to the assertions with which they were scored again", function()
    local cwd = workspace { ["a.lua"] = "", ["b.lua"] = "local _" }
    play(cwd, { "positive", "--only", "direct-01", "--out", "first" })
    for _, name in ipairs { "a", "b" } do
      local rescored = cli.run({ "rescore", "first", "--assertions", name .. ".lua" }, { cwd = cwd }).out
      cli.write(("%s/results/%s.jsonl"):format(cwd, name), rescored)
    end
    assert.same({ 1, 1 }, runs_by_group(cwd))
  end)

  for when, source in pairs {
    ["as it loads"] = 'local _ = os.getenv "MODE" ' .. suite 'os.getenv "MY_KEY"',
    ["in an episode"] = suite 'os.getenv "MY_KEY" pcall(function() return os.getenv "MODE" end)',
  } do
    it("when it is to a variable that a script reads " .. when, function()
      local cwd = workspace { ["s.lua"] = source }
      local function with(env, ...)
        return cli.run({ "s.lua", "--model", "sim/idle", "--no-analyze", ... }, { cwd = cwd, env = env })
      end
      with { MODE = "a", MY_KEY = "one" }
      with { MODE = "a", MY_KEY = "two", NO_COLOR = "1" }
      assert.matches("cannot resume .* changed", with({ MODE = "b" }, "--resume").err)
      with { MODE = "b" }
      assert.same({ 2, 1 }, runs_by_group(cwd))
    end)
  end

  it("when it may be to a service that a script calls", function()
    local served <close> = scripted.serve(function(_, response)
      response:json {}
    end)
    local cwd = workspace { ["s.lua"] = suite(("if case.id == 'b' then tevl.http %q end"):format(served.url)) }
    play(cwd, { "s.lua" })
    play(cwd, { "s.lua" })
    assert.same({ 1, 1 }, runs_by_group(cwd))
  end)

  it("and in mid-run fails the gate", function()
    local body = 'tevl.fs.read "data" os.execute "echo more >> data"'
    local result = play(workspace { ["s.lua"] = suite(body), data = "" }, { "s.lua", "-j1", "--fail-under", "0" })
    assert.equal(1, result.code)
    assert.matches("data changed during the run", result.err)
  end)
end)

describe("runs stay pooled", function()
  it("when their files have only moved, or are what episodes write", function()
    local body = [[tevl.fs.read "data"
      tevl.fs.write("state", (tevl.fs.read "state" or "") .. "x")
      os.getenv "HOME"]]
    local files, out = { ["s.lua"] = suite(body), data = "1" }, cli.tempdir()
    local first = workspace(files)
    for _, cwd in ipairs { first, first, workspace(files) } do
      local result = play(cwd, { cwd .. "/s.lua", "-j1", "--fail-under", "100", "--out", out .. "/results" })
      assert.equal(0, result.code, result.err)
    end
    assert.same({ 3 }, runs_by_group(out))
  end)

  it("within a command whose script runs a program and reads its output", function()
    local cwd = workspace { ["s.lua"] = suite 'os.execute "echo $$ > output" tevl.fs.read "output"' }
    for _ = 1, 2 do
      assert.equal(0, play(cwd, { "s.lua", "-j1", "--runs", "2", "--fail-under", "100" }).code)
    end
    assert.same({ 2, 2 }, runs_by_group(cwd))
  end)

  it("whichever built-in suites ran beside them", function()
    local cwd = cli.tempdir()
    play(cwd, { "sweep", "--only", "direct-01" })
    play(cwd, { "positive", "sweep", "--only", "direct-01" })
    play(cwd, { "positive", "--only", "direct-01" })
    assert.same({ 2, 2 }, runs_by_group(cwd))
  end)
end)

describe("the served model", function()
  it("is recorded in every format, streamed or not", function()
    local served <close> = scripted.serve(function(request, response)
      wire.respond(request, response, { text = "Hello." })
    end)
    for _, api in ipairs { "chat", "anthropic", "responses" } do
      for _, more in ipairs { {}, { "--stream" } } do
        local result =
          cli.run(scripted.command(served, "--api", api, table.unpack(more)), { cwd = scripted.workspace(1) })
        assert.equal("m", cli.records(result.cwd .. "/results")[1].served_model, api)
      end
    end
  end)

  -- Answers as "first" so many times, and then as "second".
  local function swapping(count)
    return scripted.serve(function(request, response)
      count = count - 1
      local last = request.json.messages[#request.json.messages]
      local call = { id = "c", ["function"] = { name = "create_todo", arguments = '{"content":"errand"}' } }
      local message = last.role == "tool" and { content = "Added." } or { tool_calls = { call } }
      response:json { model = count >= 0 and "first" or "second", choices = { { message = message } } }
    end)
  end

  it("keeps runs apart", function()
    local served <close>, here = swapping(4), { cwd = scripted.workspace(2) }
    cli.run(scripted.command(served), here)
    cli.run(scripted.command(served), here)
    assert.matches("m %(served as first%).*m %(served as second%)", cli.run({ "report" }, here).out)
  end)

  for when, case in pairs {
    ["between runs"] = { 4, "--runs", "2" },
    ["between episodes"] = { 2 },
    ["in a shard"] = { 1, "--shard", "1/2" },
    ["within an episode"] = { 1, "--only", "todo-1" },
  } do
    it("fails the gate when it changes " .. when, function()
      local served <close>, here = swapping(case[1]), { cwd = scripted.workspace(2) }
      local result = cli.run(scripted.command(served, "-j1", "--fail-under", "0", table.unpack(case, 2)), here)
      assert.equal(1, result.code)
      assert.matches("the server answered as first.*second", result.err)
      assert.matches("first.*second", result.out)
      assert.equal(1, cli.run({ "report", "--fail-under", "0" }, here).code)
    end)
  end
end)
