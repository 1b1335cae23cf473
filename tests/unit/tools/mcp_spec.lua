local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domain = require "tevl.tools.domain"
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"
local task = require "tevl.base.task"

local COMMAND = ("'%s' '%s/tests/support/mcp_server.lua'"):format(cli.binary, cli.root)

local function connect(options)
  options.command = options.command or COMMAND
  local notes = domain.define { mcp = options }
  return dispatcher.new(notes, notes:world()), notes
end

local function failure(...)
  local ok, err = pcall(...)
  assert.is_false(ok)
  return errors.message(err)
end

describe("an MCP server", function()
  it("gives its tools, from every page, as reads and writes that can be overridden", function()
    local _, notes = connect { reads = { "hang" } }
    assert.is_true(notes.stateless)
    assert.same(
      { "write", "read", "read" },
      { notes.tool("add_note").kind, notes.tool("list_notes").kind, notes.tool("hang").kind }
    )
    assert.matches('"text":.*"stars":', json.encode(notes:schemas()))
  end)

  it("answers many episodes at once, each with its own result", function()
    local tools = connect {}
    local texts = { "a", "b", "c", "d" }
    local echoed = task.map(texts, function(text)
      return json.decode((tools:call("add_note", { text = text }))).text
    end, #texts)
    assert.same(texts, echoed)
    assert.equal(4, #json.decode((tools:call "list_notes")).notes)
    local result, step = tools:call("add_note", { text = "bad" })
    assert.same({ '{"error":"no bad notes","status":"error"}', true }, { result, step.rejected })
  end)

  it("raises when it dies, and from then on", function()
    local tools = connect {}
    assert.matches(
      "exited, or closed its output before it answered tools/call (die)",
      failure(tools.call, tools, "die"),
      1,
      true
    )
    assert.matches("exited", failure(tools.call, tools, "list_notes"))
  end)

  it("raises when it hangs, or is no server", function()
    assert.matches(
      "did not answer initialize within 0.05 s",
      failure(connect, { command = "while read -r line; do :; done", timeout = 0.05 })
    )
    assert.matches("`true` exited", failure(connect, { command = "true" }))
    assert.matches("no tool 'list_note' (did you mean", failure(connect, { reads = { "list_note" } }), 1, true)
  end)
end)
