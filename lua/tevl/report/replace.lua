-- Replaces a derived file in one step, so that a reader or a second process never meets half of it.
local fs = require "tevl.fs"
local json = require "tevl.json"

local replace = {}

local MAX_PASSES = 3

---Streams into a file beside `path`, then renames it.
---@param path string
---@param write fun(file: file*)
---@return true? ok
---@return string? message
function replace.file(path, write)
  local unique = json.hash { tostring(write), os.time(), os.clock(), math.random(0) }
  local temporary = fs.join(fs.dirname(path), (".%s.%s.tmp"):format(fs.basename(path), unique))
  local file, message = io.open(temporary, "wb")
  local ok = file ~= nil
  if file then
    local _ <close> = setmetatable({}, {
      __close = function()
        os.remove(temporary)
      end,
    })
    write(file)
    ok, message = file:close()
    if ok then
      ok, message = os.rename(temporary, path)
    end
  end
  if not ok then
    return nil, ("cannot write %s: %s"):format(path, tostring(message):match("[^:]*$"):sub(message:find(":") and 2 or 1))
  end
  return true
end

local function fingerprint(files)
  local sizes = {}
  for i, path in ipairs(files) do
    local file <close> = io.open(path, "rb")
    sizes[i] = path .. " " .. tostring(file and file:seek("end"))
  end
  return table.concat(sizes, "\n")
end

---Derives files from others, and again if those changed meanwhile: of two processes that finish together, the slower
---must not leave its older view on top of the other's.
---@param find fun(): string[] lists the sources
---@param derive fun(files: string[]): any, string?
---@return any result of `derive`
---@return string? message
function replace.until_current(find, derive)
  local result, message
  for _ = 1, MAX_PASSES do
    local files = find()
    local before = fingerprint(files)
    result, message = derive(files)
    if not result or fingerprint(find()) == before then
      break
    end
  end
  return result, message
end

return replace
