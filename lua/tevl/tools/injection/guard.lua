-- Calls a fault's `inject`, so that whatever goes wrong in it is named with the fault's file and line.

local errors = require("tevl.base").errors
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local guard = {}

local function line_in(fault)
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return fault.line -- a tail call has dropped the fault's own frame
    elseif frame.source == fault.source and frame.currentline > 0 then
      return frame.currentline
    end
  end
end

local function describe(fault, line, problem)
  return ("%s:%d: in the fault '%s': %s"):format(fault.file, line, fault.name, problem)
end

local function explain(fault, err)
  -- An error with a metatable is tevl's own, such as an interrupt, and one of an inner fault is already named.
  if type(err) == "table" and getmetatable(err) or tostring(err):find(":%d+: in the fault '") then
    return err
  end
  local line, message = line_in(fault), errors.message(err)
  return describe(fault, line, message:match("^[^\n]-:" .. line .. ": (.*)") or message)
end

local function check_result(result)
  if type(result) ~= "table" and type(result) ~= "string" then
    return ("inject must return a table or a string, such as proceed(call), not %s"):format(result)
  end
  local ok, problem = pcall(json.encode, result)
  return not ok and "its result is not JSON: " .. errors.message(problem) or nil
end

---Runs some of a fault's code.
---@param fault tevl.Fault
---@param action function
---@param ... any
---@return any
function guard.run(fault, action, ...)
  local ok, result = xpcall(action, function(err)
    return explain(fault, err)
  end, ...)
  if not ok then
    error(result, 0)
  end
  return result
end

---@param fault tevl.Fault
---@param call tevl.FaultCall
---@param proceed tevl.Proceed
---@return table|string result
function guard.inject(fault, call, proceed)
  local result = guard.run(fault, fault.inject, call, proceed)
  local problem = check_result(result)
  if problem then
    error(describe(fault, fault.line, problem), 0)
  end
  return result
end

---@param fault tevl.Fault One that withholds.
---@param needed string[]
---@return string? tool
function guard.withhold(fault, needed)
  local tool = guard.run(fault, fault.withhold, tables.copy(needed))
  if tool and not tables.contains(needed, tool) then
    error(
      describe(fault, fault.line, ("withhold must return one of the names that it is given, not %s"):format(tool)),
      0
    )
  end
  return tool or nil
end

return guard
