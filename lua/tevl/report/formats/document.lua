-- A report before it has a format: a list of blocks that the text and Markdown writers both lay out.
-- Every string in a block is plain text; the writers see to it that it stays so.
local document = {}

---@alias tevl.Style "good"|"bad"|"warn"|"faint"|"strong"

---@class tevl.Cell
---@field text string
---@field note? string stands beside the text, such as a count
---@field below? string stands under it, such as an interval
---@field style? tevl.Style

---@class tevl.Column
---@field title string
---@field left? boolean aligned left, as words are; figures are aligned right

---@class tevl.Entry
---@field label string
---@field text string may have several lines
---@field details? string[]
---@field command? string a line for the shell, which is never wrapped or escaped
---@field style? tevl.Style of the label

---@class tevl.Document
---@field blocks table[]
---@field tight? boolean a terminal gets no blank line between blocks
local Document = {}
Document.__index = Document

---@return tevl.Document
function document.new()
  return setmetatable({ blocks = {} }, Document)
end

---@param level integer 1 to 3
---@param text string
function Document:heading(level, text)
  table.insert(self.blocks, { kind = "heading", level = level, text = text })
end

---@param text string
---@param style? tevl.Style
function Document:paragraph(text, style)
  table.insert(self.blocks, { kind = "paragraph", text = text, style = style })
end

---Adds sentences that each start a line, if there are any.
---@param lines {text: string, style?: tevl.Style}[]
function Document:lines(lines)
  self.blocks[#self.blocks + 1] = lines[1] and { kind = "lines", lines = lines }
end

---Adds labelled items, if there are any.
---@param entries tevl.Entry[]
function Document:entries(entries)
  self.blocks[#self.blocks + 1] = entries[1] and { kind = "entries", entries = entries }
end

---Adds a table with a row for each item, if there are any. A column is `{title, cell, left?}`, where `cell(item)` gives
---a string, a tevl.Cell or nil; a column of nothing but nil is left out.
---@param items any[]
---@param columns table[]
---@param keys? integer how many leading columns name the row, and are repeated if the table is split (1)
function Document:table(items, columns, keys)
  local block = { kind = "table", columns = {}, rows = {}, keys = 0 }
  for place, column in ipairs(columns) do
    local cells = {}
    for i, item in ipairs(items) do
      cells[i] = column[2](item)
    end
    if next(cells) then
      table.insert(block.columns, { title = column[1], left = column.left })
      block.keys = block.keys + (place <= (keys or 1) and 1 or 0)
      for i = 1, #items do
        local cell = cells[i] or { text = "–", style = "faint" }
        block.rows[i] = block.rows[i] or {}
        table.insert(block.rows[i], type(cell) == "table" and cell or { text = tostring(cell) })
      end
    end
  end
  self.blocks[#self.blocks + 1] = #block.columns > block.keys and block or nil
end

return document
