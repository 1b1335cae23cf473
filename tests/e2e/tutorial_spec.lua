-- Follows docs/tutorial.md: saves each Lua block, runs each command, and looks for each quoted line of output.
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local server = require "support.server"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"
local wire = require "support.wire"

describe("the tutorial", function()
  it("runs as it is written", function()
    local endpoint = server.start(function(request, response)
      wire.respond(request, response, { text = "Done." })
    end)
    finally(function()
      endpoint:stop()
    end)
    local folder, last, commands = cli.tempdir(), nil, 0
    for language, block in assert(fs.read(fs.home "docs/tutorial.md")):gmatch "```(%l+)\n(.-)\n```" do
      if language == "lua" then
        cli.write(fs.join(folder, block:match "^%-%- (%S+)"), block)
      end
      for _, line in ipairs(language ~= "lua" and text.split(block, "\n") or {}) do
        if language == "sh" then
          local command = line:match("^tevl (.*)"):gsub("http://localhost:8080/v1", endpoint.url)
          last, commands = cli.run(text.split(command, " "), { cwd = folder }), commands + 1
          assert.equal(0, last.code, line .. "\n" .. last.err)
        else
          assert.matches(line, last.out, 1, true)
        end
      end
    end
    assert.is_true(commands >= 6 and #endpoint.requests > 0)
    assert.equal("file", fs.kind(folder .. "/results/report.html"))
    assert.truthy(tables.find(cli.records(folder .. "/results/sweep"), function(record)
      return record.fault_mode == "day_late" and record.verdict == "blind_confirm_fabricated"
    end))
  end)
end)
