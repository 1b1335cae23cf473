-- The collector's settings for reading stored records. Those for playing episodes are set at start, in the core.
local collector = {}

local DEFAULT_PAUSE = 200

---Records die at once. Small generations keep the heap near the size of what lasts, and reuse memory that is cached.
function collector.for_streaming()
  collectgarbage("incremental", DEFAULT_PAUSE) -- which the generational mode falls back on while the heap grows
  collectgarbage("generational", 4, 100)
end

---For what comes after, when less of what is made dies young.
function collector.for_working()
  collectgarbage("generational", 20, 100)
end

return collector
