-- Lays a document out for a terminal or a log.
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local plain = {}

local WIDTH, MIN_WIDTH, GAP = 100, 40, "  "
local SCREEN_LINES = 23 -- of 24: the prompt follows
local SQUEEZES = { {}, { titles = true }, { titles = true, notes = true } } -- fold the titles; put notes below
local COLOURS = { good = "green", bad = "red", warn = "yellow", faint = "dim", strong = "bold" }

---@class tevl.Layout
---@field width integer
---@field wrap_entries boolean off in a pipe, so that a reason or a reply can be searched for as one line
---@field paint fun(style: tevl.Style?, s: string): string

local function clean(s)
  return (text.printable(s):gsub("\t", "  "))
end

local function one_line(s)
  return (clean(s):gsub("\n", " "))
end

-- The places where a line may break: before a space, and around a wide character, since Chinese has no spaces.
local function pieces_of(line)
  local pieces = {}
  for word in line:gmatch(" *[^ ]+") do
    local start = 1
    for character, after in word:gmatch("([\227-\239][\128-\191][\128-\191])()") do
      if text.width(character) == 2 then
        pieces[#pieces + 1], start = word:sub(start, after - 1), after
      end
    end
    pieces[#pieces + 1] = start <= #word and word:sub(start) or nil
  end
  return pieces
end

-- A column's title may also break inside a model's name.
local function pieces_of_title(line)
  local pieces = {}
  for piece in line:gmatch(" *[^ /-]*[/-]?") do
    pieces[#pieces + 1] = piece
  end
  return pieces
end

local function wrap(s, width, split)
  local lines = {}
  for line in (clean(s) .. "\n"):gmatch("([^\n]*)\n") do
    local current, used = "", 0
    for _, piece in ipairs(text.width(line) <= width and { line } or (split or pieces_of)(line)) do
      if used > 0 and used + text.width(piece) > width then
        lines[#lines + 1], current, used, piece = current, "", 0, piece:gsub("^ +", "")
      end
      current, used = current .. piece, used + text.width(piece)
    end
    lines[#lines + 1] = current
  end
  return lines
end

local function spaces(count)
  return (" "):rep(count)
end

local function widest(strings)
  local width = 0
  for _, s in ipairs(strings) do
    width = math.max(width, text.width(s))
  end
  return width
end

local function measure(block, place, squeeze)
  local column = { left = block.columns[place].left, cells = {} }
  local texts, notes, belows = {}, {}, {}
  for i, row in ipairs(block.rows) do
    local cell = row[place]
    texts[i], notes[i], belows[i] = one_line(cell.text), one_line(cell.note or ""), one_line(cell.below or "")
    if squeeze.notes and not cell.below then
      notes[i], belows[i] = "", notes[i]
    end
    column.cells[i] = { text = texts[i], note = notes[i], below = belows[i], style = cell.style }
  end
  column.text_width, column.note_width = widest(texts), widest(notes)
  local body = math.max(widest(belows), column.text_width + (column.note_width > 0 and column.note_width + 1 or 0))
  local title = one_line(block.columns[place].title)
  column.titles = squeeze.titles and wrap(title, math.max(body, text.width(title) // 2 + 1), pieces_of_title)
    or { title }
  column.width = math.max(body, widest(column.titles))
  return column
end

local function width_of(columns)
  local total = -#GAP
  for _, column in ipairs(columns) do
    total = total + #GAP + column.width
  end
  return total
end

-- The columns under the gentlest squeeze that fits them; if none does, with only their titles folded.
local function fit(block, width)
  local tried = {}
  for i, squeeze in ipairs(SQUEEZES) do
    tried[i] = {}
    for place in ipairs(block.columns) do
      tried[i][place] = measure(block, place, squeeze)
    end
    if width_of(tried[i]) <= width then
      return tried[i]
    end
  end
  return tried[2]
end

local function align(column, painted, width)
  local padding = spaces(column.width - width)
  return column.left and painted .. padding or padding .. painted
end

local function cell_text(column, cell, layout)
  local padding, shown = spaces(column.text_width - text.width(cell.text)), layout.paint(cell.style, cell.text)
  shown = column.left and shown .. padding or padding .. shown
  if column.note_width == 0 then
    return align(column, shown, column.text_width)
  end
  local note = spaces(1 + column.note_width - text.width(cell.note)) .. layout.paint("faint", cell.note)
  return align(column, shown .. note, column.text_width + 1 + column.note_width)
end

local function draw_table(columns, layout, lines)
  local function add(piece)
    local pieces = {}
    for i, column in ipairs(columns) do
      pieces[i] = piece(column)
    end
    lines[#lines + 1] = table.concat(pieces, GAP):find("%S") and table.concat(pieces, GAP) or nil
  end
  local function styled(column, style, s)
    return align(column, layout.paint(style, s), text.width(s))
  end
  local height = 0
  for _, column in ipairs(columns) do
    height = math.max(height, #column.titles)
  end
  for level = 1, height do
    add(function(column)
      return styled(column, "strong", column.titles[level - height + #column.titles] or "")
    end)
  end
  add(function(column)
    return layout.paint("faint", ("─"):rep(column.width))
  end)
  for i = 1, #columns[1].cells do
    add(function(column)
      return cell_text(column, column.cells[i], layout)
    end)
    add(function(column)
      return styled(column, "faint", column.cells[i].below)
    end)
  end
end

local blocks = {}

-- A table that is too wide even when squeezed goes on below, with its key columns repeated.
function blocks.table(block, layout, lines)
  local columns, next_column = fit(block, layout.width), block.keys + 1
  local keys_width = width_of(table.move(columns, 1, block.keys, 1, {}))
  local parts = math.ceil((width_of(columns) - keys_width) / math.max(1, layout.width - keys_width))
  local most = block.keys + math.ceil((#columns - block.keys) / parts) -- so that no column is left on its own
  while next_column <= #columns do
    local part = table.move(columns, 1, block.keys, 1, {})
    repeat
      part[#part + 1], next_column = columns[next_column], next_column + 1
    until next_column > #columns or #part == most or width_of(part) + #GAP + columns[next_column].width > layout.width
    lines[#lines + 1] = lines[1] and "" or nil
    draw_table(part, layout, lines)
  end
end

function blocks.heading(block, layout, lines)
  local title = one_line(block.text)
  lines[1] = layout.paint("strong", title)
  if block.level < 3 then
    lines[2] =
      layout.paint("faint", (block.level == 1 and "━" or "═"):rep(math.min(layout.width, text.width(title))))
  end
end

function blocks.paragraph(block, layout, lines)
  for i, line in ipairs(wrap(block.text, layout.width)) do
    lines[i] = layout.paint(block.style, line)
  end
end

function blocks.lines(block, layout, lines)
  for _, sentence in ipairs(block.lines) do
    for _, line in ipairs(wrap(sentence.text, layout.width)) do
      lines[#lines + 1] = layout.paint(sentence.style, line)
    end
  end
end

function blocks.entries(block, layout, lines)
  local indent = 0
  for _, entry in ipairs(block.entries) do
    indent = math.max(indent, text.width(one_line(entry.label)) + #GAP)
  end
  local width = layout.wrap_entries and layout.width - indent or math.huge
  for _, entry in ipairs(block.entries) do
    local label = one_line(entry.label)
    local margin = layout.paint(entry.style, label) .. spaces(indent - text.width(label))
    for _, passage in ipairs(table.move(entry.details or {}, 1, #(entry.details or {}), 2, { entry.text })) do
      for _, line in ipairs(wrap(passage, width)) do
        lines[#lines + 1], margin = margin .. line, spaces(indent)
      end
    end
    lines[#lines + 1] = entry.command and margin .. layout.paint("strong", one_line(entry.command))
  end
end

---@param document tevl.Document
---@param file? file* where it will be written, which decides on colour and width (a pipe)
---@return string
function plain.render(document, file)
  local on_screen = file ~= nil and terminal.is_tty(file)
  ---@type tevl.Layout
  local layout = {
    width = on_screen and math.max(MIN_WIDTH, terminal.columns()) or WIDTH,
    wrap_entries = on_screen,
    paint = function(style, s)
      return on_screen and style and s ~= "" and terminal.paint(COLOURS[style], s, file) or s
    end,
  }
  local parts = {}
  for i, block in ipairs(document.blocks) do
    local lines = {}
    blocks[block.kind](block, layout, lines)
    for n, line in ipairs(lines) do
      lines[n] = line:match("^.*[^ ]") or ""
    end
    parts[i] = table.concat(lines, "\n") .. "\n"
  end
  return table.concat(parts, document.tight and "" or "\n")
end

---Whether a document and the notices after it fit one screen of standard output.
---@param document tevl.Document
---@param notices string[]
---@return boolean
function plain.fits(document, notices)
  local height, width = 0, terminal.is_tty(io.stdout) and terminal.columns() or WIDTH
  local shown = plain.render(document, io.stdout):gsub("\27%[%d+m", "") .. table.concat(notices, "\n")
  for _, line in ipairs(text.split((shown:gsub("\n$", "")), "\n")) do
    height = height + math.max(1, math.ceil(text.width(line) / width))
  end
  return height <= SCREEN_LINES
end

---Writes a document to standard output.
---@param document tevl.Document
function plain.print(document)
  io.stdout:write(plain.render(document, io.stdout))
  io.stdout:flush()
end

return plain
