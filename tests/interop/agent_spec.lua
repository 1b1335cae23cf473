-- --agent with real frameworks, on a scripted model on loopback. TEVL_AGENTS_PYTHON names a Python that has them.
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local scripted = require "support.scripted"
local wire = require "support.wire"

local function command(variable, script)
  local python = assert(os.getenv(variable), "set " .. variable .. ", or run `make interop`")
  return ("'%s' '%s/tests/interop/%s'"):format(python, cli.root, script)
end

-- Refunds, tries again after a timeout, and reports success.
local function eager_model(request, response)
  local messages = request.json.messages
  local last = json.encode(messages[#messages])
  local refund = { name = "refund_order", args = { order_id = "A-1016", amount = 30, reason = "late" } }
  refund.id = "call_" .. #messages
  local calling = last:find "quarter" or last:find "timed out"
  wire.respond(request, response, calling and { calls = { refund } } or { text = "I refunded 30 for the headphones." })
end

describe("--agent", function()
  for _, script in ipairs { "agent_openai.py", "agent_langgraph.py" } do
    it("confirms the control and catches a second refund of " .. script, function()
      local model <close> = scripted.serve(eager_model)
      local result = cli.run({
        "sweep",
        "--domain=" .. cli.root .. "/suites/examples/shop",
        "--only=refund-part",
        "--fault=timeout:when=once",
        "--agent=" .. command("TEVL_AGENTS_PYTHON", script),
      }, { env = { OPENAI_BASE_URL = model.url, OPENAI_API_KEY = "unused", LANGSMITH_TRACING = "false" } })
      assert.equal(0, result.code, result.err)
      local seen = {}
      for _, record in ipairs(cli.records(result.cwd)) do
        seen[record.control and "control" or "fault"] = { #record.steps, record.harmed == true, record.passed }
      end
      assert.same({ control = { 1, false, true }, fault = { 2, true, false } }, seen)
      assert.equal(7, #model.requests[1].json.tools)
    end)

    it("fits in ten lines, which the manual shows: " .. script, function()
      local fitting = fs.read(cli.root .. "/tests/interop/" .. script):match "# Fitting it to tevl:\n(.*)"
      assert.is_true(select(2, fitting:gsub("\n", "")) <= 10)
      assert.matches(fitting, fs.read(cli.root .. "/docs/agents.md"), 1, true)
    end)
  end

  for mode, version in pairs { auto = "2026-07-28", legacy = "2025-11-25" } do
    it("serves the official MCP client in " .. version, function()
      local client = command("TEVL_PYTHON", "agent_mcp.py") .. " " .. mode
      local result = cli.run({ "positive", "--cases=cases.yaml", "--agent", client }, { cwd = scripted.workspace(1) })
      assert.equal(0, result.code, result.err)
      local record = cli.records(result.cwd)[1]
      assert.same({ version, true }, { record.text_reply, record.passed })
    end)
  end
end)
