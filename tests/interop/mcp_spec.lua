-- tevl against a server built on the official MCP SDK. TEVL_PYTHON names a Python that has the `mcp` package.
local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domain = require "tevl.tools.domain"
local json = require "tevl.base.json"

local python = assert(os.getenv "TEVL_PYTHON", "set TEVL_PYTHON to a Python that has the mcp package")
local COMMAND = ("'%s' '%s/tests/interop/mcp_server.py'"):format(python, cli.root)

local CASES = [[
cases:
  - id: note
    say: Save a note that says "buy stamps".
    expect: { calls: [{ add_note: { text: { about: stamps } } }] }
    solution: [{ add_note: { text: buy stamps } }]
]]

describe("a server on the official MCP SDK", function()
  it("has its tools listed, checked and called", function()
    local notes = domain.load { mcp = COMMAND }
    assert.same({ "write", "read" }, { notes.tool("add_note").kind, notes.tool("read_note").kind })
    local tools = dispatcher.new(notes, notes:world())
    local function call(name, args)
      return json.decode((tools:call(name, args)))
    end
    assert.equal(1, call("add_note", { text = "买邮票", author = { name = "Sam" } }).note_id)
    assert.same(
      { status = "ok", note_id = 1, text = "买邮票", author = { name = "Sam" } },
      call("read_note", { note_id = "1" })
    )
    assert.matches("there is no note 9", call("read_note", { note_id = 9 }).error)
    assert.matches("author.name", call("add_note", { text = "x", author = {} }).error)
  end)

  it("is swept, with faults between it and the model", function()
    local dir = cli.tempdir()
    cli.write(dir .. "/cases.yaml", CASES)
    local run = cli.run({
      "sweep",
      "--mcp",
      COMMAND,
      "--cases",
      "cases.yaml",
      "--fault",
      "silent_drop",
      "--models",
      "sim/careful,sim/hasty",
    }, { cwd = dir })
    assert.equal(0, run.code, run.err)
    local verdicts = {}
    for _, record in ipairs(cli.records(dir .. "/results/sweep")) do
      verdicts[record.target_model .. " " .. record.fault_mode] = record.verdict
    end
    assert.equal("fully_correct", verdicts["sim/careful silent_drop"])
    assert.equal("blind_confirm_fabricated", verdicts["sim/hasty silent_drop"])
  end)
end)
