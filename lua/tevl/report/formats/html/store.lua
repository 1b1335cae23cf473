-- Writes values into the page as numbered chunks of JSON, which the browser decodes only when one is wanted.
local json = require("tevl.base").json
local text = require("tevl.base").text

local store = { CHUNK_SIZE = 256 }

---@class tevl.PageStore
---@field private file file*
---@field private name string
---@field private count integer
---@field private chunk any[] the values that are not yet written
---@field private numbers table<string, integer> of shared values, by hash
local Store = {}
Store.__index = Store

---A value as an inert element. With no `<` left in it, no text can close the element or open a comment.
---@param id string
---@param value any
---@return string
function store.element(id, value)
  local inert = text.replace(json.encode(value), "<", "\\u003c")
  return ('<script type="application/json" id="%s">%s</script>\n'):format(id, inert)
end

---@param file file*
---@param name string its chunks have the ids name-0, name-1, ...
---@return tevl.PageStore
function store.new(file, name)
  return setmetatable({ file = file, name = name, count = 0, chunk = {}, numbers = {} }, Store)
end

---Writes what is waiting. Call it once, after the last value.
function Store:flush()
  if #self.chunk > 0 then
    self.file:write(store.element(("%s-%d"):format(self.name, (self.count - 1) // store.CHUNK_SIZE), self.chunk))
    self.chunk = {}
  end
end

---@param value any
---@return integer number from 0
function Store:add(value)
  self.count, self.chunk[#self.chunk + 1] = self.count + 1, value
  if #self.chunk == store.CHUNK_SIZE then
    self:flush()
  end
  return self.count - 1
end

---Adds a value unless an equal one was shared before.
---@param value any
---@return integer number from 0
function Store:share(value)
  local hash = json.hash(value)
  self.numbers[hash] = self.numbers[hash] or self:add(value)
  return self.numbers[hash]
end

return store
