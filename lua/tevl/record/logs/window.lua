-- Holds what may yet be continued, until enough has come after it. Items leave in the order in which they came.

---@class tevl.LogWindow
---@field private items table[]
---@field private first integer
---@field private last integer
---@field private clock integer bytes taken in so far
---@field private release fun(item: table)
local Window = {}
Window.__index = Window

---Adds an item, or notes that one has grown.
---@param item table
---@param bytes integer by which it grew
---@param patience integer how many bytes may come after this before it leaves
function Window:touch(item, bytes, patience)
  if not item.due then
    self.last = self.last + 1
    self.items[self.last], item.overdue = item, self.clock + 2 * patience
  end
  self.clock = self.clock + bytes
  item.due, item.patience = self.clock + patience, patience
end

---Releases what is due.
---@param all? boolean and all else
function Window:drain(all)
  while self.first <= self.last do
    local item = self.items[self.first]
    local is_due = all or item.due < self.clock
    if not is_due and item.overdue >= self.clock then
      return
    end
    self.items[self.first], self.first = nil, self.first + 1
    if is_due then
      self.release(item)
    else -- one that goes on and on must not hold up the rest
      self.last = self.last + 1
      self.items[self.last], item.overdue = item, self.clock + item.patience
    end
  end
end

---@param release fun(item: table)
---@return tevl.LogWindow
return function(release)
  return setmetatable({ items = {}, first = 1, last = 0, clock = 0, release = release }, Window)
end
