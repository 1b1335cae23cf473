-- Reads values from a server's JSON, where null, "" and the wrong type all mean "absent".

local values = {}

---A key that no JSON can hold, under which a stream leaves the pieces of a call's arguments for the reader.
values.PIECES = {}

---@param value any
---@return string?
function values.text(value)
  return type(value) == "string" and value ~= "" and value or nil
end

---@param value any
---@return table?
function values.table(value)
  return type(value) == "table" and value or nil
end

---@param value any
---@return integer?
function values.count(value)
  local count = value and math.tointeger(value)
  return count and count >= 0 and count or nil
end

---@param value any
---@return integer? count nil for 0 too
function values.positive(value)
  return value ~= 0 and values.count(value) or nil
end

---Some servers send `"error": {}` or `"error": ""` with every reply.
---@param holder table
---@return boolean
function values.has_error(holder)
  local problem = holder.error
  if type(problem) ~= "table" then
    return problem == true or values.text(problem) ~= nil
  end
  return (values.text(problem.message) or values.text(problem.type) or values.text(problem.code)) ~= nil
    or (values.count(problem.code) or 0) > 0
end

return values
