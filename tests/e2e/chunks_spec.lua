local cli = require "support.cli"
local fs = require "tevl.fs"
local process = require "tevl.process"

local function run(command)
  local child <close> = assert(process.spawn(command))
  local out = child:read_all()
  assert(child:wait() == 0, out)
  return out
end

local function bytes_of(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

describe("precompiled modules", function()
  local home, module, chunk, originals

  -- Whether the module's chunk is used, then what its `add_days` gives or raises.
  local function try(date)
    local code = 'package.searchers[2] "tevl.calendar" ~= nil, select(2, pcall(function() %s end))'
    local call = ('return require("tevl.calendar").add_days(%q, 1)'):format(date)
    return run { home .. "/tevl", "-e", code:format(call), cwd = home, env = {} }
  end

  local function edit(old, new)
    local source, count = originals[module]:gsub(old, new)
    assert.equal(1, count)
    cli.write(module, source)
  end

  -- The copy's path is long, so that its length takes two bytes in a chunk.
  setup(function()
    home = cli.tempdir() .. "/" .. ("moved"):rep(30)
    module, chunk = home .. "/lua/tevl/calendar.lua", home .. "/.build/chunks/tevl.calendar"
    assert(fs.mkdir(home .. "/.build"))
    run { "cp", "-R", cli.binary, fs.home "lua", home }
    run { "cp", "-R", fs.home ".build/chunks", home .. "/.build" }
    assert(os.rename(home .. "/" .. fs.basename(cli.binary), home .. "/tevl"))
    originals = { [module] = bytes_of(module), [chunk] = bytes_of(chunk) }
  end)

  after_each(function()
    for path, bytes in pairs(originals) do
      cli.write(path, bytes)
    end
  end)

  it("serve in a tree that has moved, and name its files and lines as the source would", function()
    assert.equal("true\n2026-05-01\n", try "2026-04-30")
    local where = 'debug.getinfo(require("tevl.calendar").add_days).source'
    assert.equal("@" .. module .. "\n", run { home .. "/tevl", "-e", where, cwd = home, env = {} })
    local raised = try "soon"
    assert.matches("^true\n.*calendar%.lua:%d+: ", raised)
    os.remove(chunk)
    assert.equal(raised:gsub("^true", "false"), try "soon")
  end)

  it("give way to an edit, even one that keeps the size and is dated earlier", function()
    edit("number_of%(date%) %+ days", "number_of(date) - days")
    run { "touch", "-t", "200001010000", module }
    assert.equal("false\n2026-04-29\n", try "2026-04-30")
  end)

  it("hide neither a mistake in a module nor its removal", function()
    edit("^%-%-", "=-")
    assert.matches("^false\nerror loading module.*calendar%.lua:1: unexpected symbol", try "2026-04-30")
    os.remove(module)
    assert.matches("^false\n.*module 'tevl.calendar' not found", try "2026-04-30")
  end)

  it("are passed over when empty, cut, damaged or another module's", function()
    local whole = originals[chunk]
    for _, bytes in ipairs {
      "",
      whole:sub(1, 10),
      whole:sub(1, #originals[module] + 20),
      whole:sub(1, -2),
      whole .. "\0",
      whole:sub(1, -101) .. string.char(whole:byte(-100) ~ 1) .. whole:sub(-99),
      bytes_of(home .. "/.build/chunks/tevl.text"),
    } do
      cli.write(chunk, bytes)
      assert.equal("false\n2026-05-01\n", try "2026-04-30")
    end
  end)
end)
