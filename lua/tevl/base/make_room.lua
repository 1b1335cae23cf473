-- Collects garbage before work on a text that is large beside the heap. Lua would wait for the heap to double, and so
-- keep the copies made of one large record beside those of the next.

local SMALL_BYTES = 1024 * 1024

---@param bytes integer
return function(bytes)
  if bytes > SMALL_BYTES and bytes * 16 > collectgarbage "count" * 1024 then
    collectgarbage()
  end
end
