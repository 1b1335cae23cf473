local cli = require "support.cli"
local recent = require("tevl.record").recent
local tables = require "tevl.base.tables"

local MB = 1024 * 1024

local function name(folder, day, suffix)
  return ("%s/run_202604%02d_120000%s.jsonl"):format(folder, day, suffix or "")
end

-- The files that are chosen from these, which map a name to its size.
local function chosen(sizes, own)
  local root = cli.tempdir()
  for path, size in pairs(sizes) do
    cli.write(root .. "/" .. path, (" "):rep(size))
  end
  local files, left_out = recent.files(
    root,
    tables.map(own or {}, function(path)
      return root .. "/" .. path
    end)
  )
  return tables.map(files, function(path)
    return path:sub(#root + 2)
  end), left_out
end

describe("the runs of a run's page", function()
  it("are the three newest of each model and suite", function()
    local sizes = { [name("sweep/a", 1)] = 1 }
    for day = 1, 9 do
      sizes[name("a", day)] = 1
    end
    assert.same({ { name("a", 7), name("a", 8), name("a", 9), name("sweep/a", 1) }, 6 }, { chosen(sizes) })
  end)

  it("take in each temperature and each shard", function()
    local sizes = { ["a/t0.7_20260301T120000Z.jsonl"] = 1, [name("b", 1, "_shard1of2")] = 1 }
    for day = 2, 6 do
      sizes[("a/t0.1_202604%02dT120000Z.jsonl"):format(day)], sizes[name("b", day, "_shard2of2")] = 1, 1
    end
    local files = chosen(sizes)
    assert.equal(8, #files)
    assert.is_true(tables.contains(files, "a/t0.7_20260301T120000Z.jsonl"))
    assert.is_true(tables.contains(files, name("b", 1, "_shard1of2")))
  end)

  it("are all of the command's own, and as many before them", function()
    local sizes, own = {}, {}
    for day = 1, 12 do
      sizes[name("a", day)], own[#own + 1] = 1, day > 8 and name("a", day) or nil
    end
    local files, left_out = chosen(sizes, own)
    assert.same({ name("a", 5), 8, 4 }, { files[1], #files, left_out })
  end)

  it("are fewer where they are large", function()
    local sizes = { [name("a", 1)] = 3 * MB, [name("a", 2)] = 3 * MB, [name("b", 1)] = 33 * MB }
    assert.same({ { name("a", 2) }, 2 }, { chosen(sizes) })
  end)
end)
