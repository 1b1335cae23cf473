-- Runs the real binary as a user would, in a scratch folder and with none of the tester's settings.
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local jsonl = require "tevl.base.jsonl"
local process = require "tevl.base.process"
local tables = require "tevl.base.tables"

local cli = { root = core.home, binary = core.binary }

local scratch, folders = nil, 0

function cli.tempdir()
  if not scratch then
    scratch = os.tmpname()
    os.remove(scratch)
  end
  folders = folders + 1
  local path = ("%s/%d"):format(scratch, folders)
  assert(fs.mkdir(path))
  return path
end

function cli.clean_up()
  if scratch then
    local remover <close> = assert(process.spawn { "rm", "-rf", scratch })
    remover:wait()
  end
end

function cli.write(path, text)
  assert(fs.mkdir(fs.dirname(path)))
  assert(fs.write(path, text))
  return path
end

-- Returns the process; its `finish()` waits and gives what `run` gives. `options.through` is a command to run it by.
function cli.start(args, options)
  options = options or {}
  local cwd = options.cwd or cli.tempdir()
  local command = { table.unpack(options.through or {}) }
  table.insert(command, cli.binary)
  table.move(args, 1, #args, #command + 1, command)
  command.cwd, command.stderr = cwd, "pipe"
  command.env = tables.merge({
    PATH = os.getenv "PATH",
    HOME = cwd,
    TEVL_BACKOFF_MS = "1",
    ASAN_OPTIONS = os.getenv "ASAN_OPTIONS",
    UBSAN_OPTIONS = os.getenv "UBSAN_OPTIONS",
  }, options.env)
  local child = assert(process.spawn(command))
  child:write(options.stdin or "")
  child:close_input()
  function child.finish()
    local out, err = child:read_all()
    local code, signal = child:wait()
    child:close()
    -- A test that expects a failure must not take a sanitizer's for it.
    assert(not err:find "Sanitizer" and not err:find "%.c:%d+:%d+: runtime error", err)
    return { code = signal > 0 and 128 + signal or code, out = out, err = err, cwd = cwd }
  end
  return child
end

function cli.run(args, options)
  return cli.start(args, options).finish()
end

-- Every record in a file, or in the runs below a folder.
function cli.records(path)
  local records = {}
  for _, file in ipairs(fs.walk(path)) do
    if file == path or (file:find "%.jsonl$" and fs.basename(file) ~= "merged.jsonl") then
      jsonl.each(file, function(record)
        records[#records + 1] = record
      end)
    end
  end
  return records
end

return cli
