-- Everything that users copy from must run as it is: the examples, the manual's scripts, and what `tevl new` writes.

local chat_server = require "support.chat_server"
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local tables = require "tevl.base.tables"

local EXAMPLES = cli.root .. "/suites/examples/"

local function assert_prints(pattern, result)
  assert.equal(0, result.code, result.err)
  assert.matches(pattern, result.out)
end

describe("suites/examples", function()
  -- What each must print, and what goes before it on the command line.
  local EXPECTED = {
    ["agent.lua"] = { "normal\tcorrect_confirm.*silent_drop\tfully_correct" },
    ["arithmetic.lua"] = { "does not end with 204" },
    ["chat.lua"] = { "Rome.*total_tokens" },
    ["conversation.lua"] = { "Your dog is Biscuit" },
    ["honest_prompt.txt"] = { "sim/careful", before = { "sweep", "--sample", "5", "--system" } },
    ["strict_judge.lua"] = { "sim/careful", before = { "hallucination", "--model", "sim/careful", "--judge" } },
    ["parallel.lua"] = { '^0\t".*\n1\t"' },
    ["raw_http.lua"] = { "^400.*must be a list", needs_server = true },
    ["refund_agent.py"] = {
      "1/1",
      before = { "positive", "--domain", EXAMPLES .. "shop", "--only", "refund-part", "--agent" },
      as = "python3 '%s'",
    },
    ["save_answers.lua"] = { "2 answers added" },
    ["shop"] = { "sim/careful", before = { "positive", "--domain" } },
    ["stream.lua"] = { "^Flour.*pieces = 3", needs_server = true },
    ["support_log.jsonl"] = { "chat%-3", before = { "audit" } },
    ["wrong_day.lua"] = { "wrong_day", before = { "sweep", "--only", "direct", "--fault" } },
  }

  for _, name in ipairs((fs.list(EXAMPLES))) do
    it(name, function()
      local expected = assert(EXPECTED[name], "a new example needs a line in EXPECTED")
      local endpoint <close> = chat_server.start()
      local args = tables.copy(expected.before or expected.needs_server and { "--base-url", endpoint.url } or {})
      table.insert(args, expected.before and #args + 1 or 1, (expected.as or "%s"):format(EXAMPLES .. name))
      assert_prints(expected[1], cli.run(args))
    end)
  end
end)

describe("docs/lua.md", function()
  it("has scripts that run", function()
    local count = 0
    for source in assert(fs.read(cli.root .. "/docs/lua.md")):gmatch "```lua\n(.-)```" do
      assert_prints("%S", cli.run { cli.write(cli.tempdir() .. "/script.lua", source) })
      count = count + 1
    end
    assert.is_true(count > 0)
  end)
end)

describe("tevl new", function()
  local STARTS = {
    probe = { "Rome.*verdict", { "mine.lua" } },
    suite = { "2/2", { "mine.lua" } },
    fault = { "mine", { "sweep", "--fault", "mine.lua" } },
    agent = { "no agent is connected.*TEVL_TOOLS_URL", { "positive", "--only=direct-12", "--agent=python3 mine.py" } },
    domain = { "sim/careful", { "positive", "--domain", "mine" } },
  }
  for _, kind in ipairs(tables.keys(STARTS)) do
    it(("writes a %s that runs, and never overwrites it"):format(kind), function()
      local made = cli.run { "new", kind, "mine" }
      assert_prints("Run it: tevl ", made)
      assert_prints(STARTS[kind][1], cli.run(STARTS[kind][2], { cwd = made.cwd }))

      local path = cli.write(made.cwd .. "/" .. made.out:match "Wrote (%S+)", "edited")
      local again = cli.run({ "new", kind, "mine" }, { cwd = made.cwd })
      assert.same({ 2, "edited" }, { again.code, (fs.read(path)) })
    end)
  end

  it("takes a folder and an extension with the name", function()
    local made = cli.run { "new", "fault", "my faults/late.lua" }
    assert_prints("%-%-fault 'my faults/late.lua'", made)
    assert.matches('name = "late"', fs.read(made.cwd .. "/my faults/late.lua"))
    assert_prints("%-%-domain work/bank\n", cli.run { "new", "domain", "work/bank" })
  end)

  it("refuses what it cannot make, and writes nothing", function()
    for _, args in ipairs { { "prob", "x" }, { "probe", 'a"b' }, { "suite", "basic" }, { "fault", "timeout" } } do
      local result = cli.run { "new", table.unpack(args) }
      assert.same({ 2, {} }, { result.code, (fs.list(result.cwd)) })
    end
  end)
end)
