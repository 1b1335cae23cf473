-- Files and paths. A failure is nil and a message that names the path.
local core = require "tevl.core"
local limits = require "tevl.base.limits"
local tables = require "tevl.base.tables"

local fs = {}

fs.ZERO_BYTE = "there is a zero byte here, as in UTF-16 with no byte order mark: save the file as UTF-8"

local function failure(path, cause)
  return nil, ("%s: %s"):format(path, cause)
end

---@param path string
---@return "file"|"directory"|"other"|nil
function fs.kind(path)
  return (core.system.stat(path))
end

---@param path string
---@return string
function fs.dirname(path)
  local folder = path:match "^(.*)/[^/]+/*$"
  return folder == "" and "/" or folder or "."
end

---@param path string
---@return string
function fs.basename(path)
  return path:match "([^/]*)/*$"
end

---Joins parts; one that is absolute starts afresh.
---@param path string
---@param ... string
---@return string
function fs.join(path, ...)
  for _, part in ipairs { ... } do
    path = (part:find "^/" or path == "." or path == "") and part or path:gsub("/*$", "/", 1) .. part
  end
  return path
end

---With links resolved, where the path exists.
---@param path string
---@return string
function fs.absolute(path)
  return core.system.realpath(path) or fs.join(core.system.realpath ".", path)
end

---A path in tevl's own tree, wherever that is installed.
---@param relative string
---@return string
function fs.home(relative)
  return fs.join(core.home, relative)
end

---Reads text as UTF-8 with LF line ends. A byte order mark may name another encoding.
---@param path string
---@param limit? integer bytes
---@return string? text
---@return string? problem
function fs.read(path, limit)
  limit = limit or limits.file_bytes
  local file <close>, problem = io.open(path, "rb")
  if not file then
    return nil, problem
  end
  local blocks, size = {}, 0
  repeat
    local block, cause = file:read(65536)
    if cause then
      return failure(path, cause)
    end
    blocks[#blocks + 1], size = block, size + #(block or "")
    if size > limit then
      return failure(path, ("over the limit of %d MB"):format(limit >> 20))
    end
  until not block
  local text, encoding = core.text.decode(table.concat(blocks))
  if text:find("\r", 1, true) then
    text = text:gsub("\r+\n", "\n"):gsub("\r", "\n")
  end
  local zero = text:find("\0", 1, true)
  if zero or encoding then
    local line = select(2, text:sub(1, zero):gsub("\n", "")) + 1
    local cause = zero and fs.ZERO_BYTE or ("this is not %s: save the file as UTF-8"):format(encoding)
    return failure(("%s:%d"):format(path, line), cause)
  end
  return text
end

---Makes a folder and those above it.
---@param path string
---@return true?
---@return string? problem
function fs.mkdir(path)
  if not fs.kind(path) then
    local parent = fs.dirname(path)
    if parent ~= path then
      local made, problem = fs.mkdir(parent)
      if not made then
        return nil, problem
      end
    end
    local made, cause = core.system.mkdir(path)
    if not made then
      return failure(path, cause)
    end
  end
  if fs.kind(path) ~= "directory" then
    return failure(path, "not a folder")
  end
  return true
end

---@param path string
---@param content string|fun(file: file*)
---@return string? cause of failure
local function fill(path, content)
  local file <close>, problem = io.open(path, "wb")
  if not file then
    return problem and problem:match ".*: (.*)"
  end
  -- A write that fails leaves nothing for the flush to fail on, so the first cause is kept.
  local cause
  local checked = {
    write = function(self, ...)
      cause = cause or select(2, file:write(...))
      return self
    end,
  }
  if type(content) == "function" then
    content(checked --[[@as file*]])
  else
    checked:write(content)
  end
  return cause or select(2, core.system.flush(file))
end

-- By folder. Each is listed once, however many files are written to it.
local drafts = {}

-- A draft is locked while it is written, so one that can be locked was left by a process that was killed.
local function remove_stale_drafts(path)
  local folder = fs.dirname(path)
  drafts[folder] = drafts[folder]
    or tables.filter(fs.list(folder), function(name)
      return name:find "^%..*%.%d+%.tmp$"
    end)
  for _, name in ipairs(drafts[folder]) do
    local draft = fs.join(folder, name)
    local lock <close> = name:match "^%.(.*)%.%d+%.tmp$" == fs.basename(path) and core.jsonl.open(draft) or nil
    if lock then
      os.remove(draft)
    end
  end
end

---@param path string
---@return integer bytes 0 for anything but a file
function fs.size(path)
  local kind, size = core.system.stat(path)
  return kind == "file" and size or 0
end

---Replaces a file at a stroke: a reader sees the old one or the new, never a part.
---@param path string
---@param content string|fun(file: file*) the text, or a function that writes it with `file:write`
---@return true?
---@return string? problem
function fs.write(path, content)
  remove_stale_drafts(path)
  local draft = fs.join(fs.dirname(path), (".%s.%d.tmp"):format(fs.basename(path), core.system.pid()))
  local _ <close> = core.jsonl.open(draft)
  local _ <close> = setmetatable({}, {
    __close = function()
      os.remove(draft)
    end,
  })
  local cause = fill(draft, content) or select(2, os.rename(draft, path))
  if cause then
    return failure(path, cause)
  end
  return true
end

---Writes a new file, and refuses one that exists.
---@param path string
---@param text string
---@return true?
---@return string? problem
function fs.create(path, text)
  local cause = select(2, core.system.touch(path)) or fill(path, text)
  if cause then
    return failure(path, cause)
  end
  return true
end

---@param folder string
---@return string[] names sorted; none when the folder cannot be read
---@return string? problem
function fs.list(folder)
  local names, cause = core.system.list(folder)
  if not names then
    return {}, select(2, failure(folder, cause))
  end
  table.sort(names)
  return names
end

---The files in a folder that have one of these names, in any letter case.
---@param folder string
---@param names string[] in lower case
---@return string[] paths in the order of `names`
function fs.named(folder, names)
  local paths, listed, problem = {}, fs.list(folder)
  for _, wanted in ipairs(names) do
    for _, name in ipairs(problem and names or listed) do
      if name:lower() == wanted and fs.kind(fs.join(folder, name)) == "file" then
        paths[#paths + 1] = fs.join(folder, name)
      end
    end
  end
  return paths
end

---Every file below a folder, in order. Links are followed, but no folder is entered twice.
---@param folder string
---@return string[] paths
---@return table<string, string> unreadable the problem with each folder that cannot be listed, and each broken link
function fs.walk(folder)
  local paths, entered, unreadable = {}, {}, {}
  local function enter(path)
    local kind, cause = core.system.stat(path)
    local real = kind == "directory" and fs.absolute(path)
    if kind == "file" then
      paths[#paths + 1] = path
    elseif not kind then
      unreadable[path] = select(2, failure(path, cause))
    elseif real and not entered[real] then
      local names, problem = fs.list(path)
      entered[real], unreadable[path] = true, problem
      for _, name in ipairs(names) do
        enter(fs.join(path, name))
      end
    end
  end
  enter(folder)
  return paths, unreadable
end

return fs
