-- A tool as planning runs it for the faults that leave the world to the tools. Most of them make the same few calls, so
-- each is run once. It is run on a copy: no collection is ever edited in place, and so worlds can share them.

local tables = require "tevl.tables"

local function run_on_copy(call, proceed)
  local before, after = tables.merge(call.world), tables.copy(call.world)
  local result = proceed(tables.merge(call, { world = after }))
  -- What is shared takes no time to compare.
  for name, value in pairs(after) do
    if tables.equal(value, before[name]) then
      after[name] = before[name]
    end
  end
  return { args = call.args, before = before, after = after, result = result }
end

local function find_run(runs, call)
  for _, run in ipairs(runs) do
    if tables.equal(run.args, call.args) and tables.equal(run.before, call.world) then
      return run
    end
  end
end

---@param proceed fun(call: table): table The real tool.
---@return fun(call: table): table proceed
return function(proceed)
  local runs = {}
  return function(call)
    local run = find_run(runs, call)
    if not run then
      run = run_on_copy(call, proceed)
      runs[#runs + 1] = run
    end
    for name in pairs(call.world) do
      call.world[name] = nil
    end
    tables.assign(call.world, run.after)
    return tables.copy(run.result)
  end
end
