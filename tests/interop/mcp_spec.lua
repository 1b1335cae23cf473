-- tevl against a server built on the official MCP SDK. TEVL_PYTHON names a Python that has the `mcp` package.
local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domain = require "tevl.tools.domain"
local http = require "tevl.base.http"
local json = require "tevl.base.json"
local process = require "tevl.base.process"
local server = require "support.server"
local task = require "tevl.base.task"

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
  local function assert_serves(mcp)
    local notes = domain.define { mcp = mcp }
    assert.same({ "write", "read" }, { notes.tool("add_note").kind, notes.tool("read_note").kind })
    local tools = dispatcher.new(notes, notes:world())
    local function call(name, args)
      local result, step = tools:call(name, args)
      return json.decode(result), step.rejected
    end
    assert.equal(1, call("add_note", { text = "买邮票", author = { name = "Sam" } }).note_id)
    assert.same({ note_id = 1, text = "买邮票", author = { name = "Sam" } }, (call("read_note", { note_id = "1" })))
    local refusal, rejected = call("read_note", { note_id = 9 })
    assert.matches("there is no note 9", rejected and refusal.content[1].text)
    assert.matches("author.name", call("add_note", { text = "x", author = {} }).error)
    assert.same({ "书架", "None" }, call("notes_tag", { shelf = "书架", value = json.null }).result)
    notes:reset()
    return call("add_note", { text = "again" }).note_id
  end

  it("is called on stdio, and restarted", function()
    assert.equal(1, assert_serves { command = COMMAND, reset = "restart" })
  end)

  it("is called over HTTP", function()
    local taken = server.start(print)
    taken.stop()
    local _ <close> = assert(process.spawn { python, cli.root .. "/tests/interop/mcp_server.py", tostring(taken.port) })
    local url = ("http://127.0.0.1:%d/mcp"):format(taken.port)
    local _ <close> = task.deadline(60, "the server did not start")
    while not http.request { url = url, body = "{}" } do
      task.sleep(0.1)
    end
    assert.equal(2, assert_serves(url))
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
