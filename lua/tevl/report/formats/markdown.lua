-- Writes a document as GitHub-flavoured Markdown in which no text can become markup.
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local markdown = {}

local ENTITIES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;" }

-- An underscore inside a word is no markup, and names such as create_schedule read better without a backslash.
local function escape_underscores(line)
  return line:gsub("()_", function(at)
    return at > 1 and line:find("^%w_%w", at - 1) and "_" or "\\_"
  end)
end

local function escape_line(line)
  line = escape_underscores((text.trim(line):gsub("[\\`*%[%]|~#$@]", "\\%0")))
  -- On GitHub a backslash does not keep @name from summoning someone; a word joiner does.
  return (line:gsub("[<>&]", ENTITIES):gsub("%f[%w\\]\\@", "%0&#8288;"):gsub("://", "\\://"):gsub("(www)%.", "%1\\."))
end

-- At the start of a line, a few more characters begin a list or underline a heading.
local function escape_start(line)
  return (line:gsub("^[-+=:]", "\\%0"):gsub("^(%d+)([.)])", "%1\\%2"))
end

local function lines_of(s)
  local lines = {}
  for line in text.printable(s):gmatch("[^\n]+") do
    lines[#lines + 1] = line:find("%S") and escape_line(line) or nil
  end
  return lines
end

local function inline(s)
  return table.concat(lines_of(s), " ")
end

local function cell_text(cell)
  local notes = { cell.note }
  notes[#notes + 1] = cell.below
  local shown = inline(cell.text)
  shown = (cell.style == "strong" or cell.style == "bad") and shown ~= "" and "**" .. shown .. "**" or shown
  return notes[1] and ("%s (%s)"):format(shown, inline(table.concat(notes, "; "))) or shown
end

local function table_line(items, to_text)
  return "| " .. table.concat(tables.map(items, to_text), " | ") .. " |"
end

local blocks = {}

function blocks.heading(block)
  return ("#"):rep(block.level) .. " " .. inline(block.text)
end

function blocks.paragraph(block)
  return escape_start(inline(block.text))
end

function blocks.lines(block)
  local lines = tables.map(block.lines, function(line)
    return line.style == "bad" and "**" .. inline(line.text) .. "**" or escape_start(inline(line.text))
  end)
  return table.concat(lines, "  \n")
end

-- A code span ends at the first run of backticks as long as the one that opened it.
local function code(s)
  local fence = "`"
  while s:find(fence, 1, true) do
    fence = fence .. "`"
  end
  local padding = #fence > 1 and " " or ""
  return fence .. padding .. text.printable(s):gsub("\n", " ") .. padding .. fence
end

function blocks.table(block)
  local lines = {
    table_line(block.columns, function(column)
      return inline(column.title)
    end),
    table_line(block.columns, function(column)
      return column.left and "---" or "---:"
    end),
  }
  for _, row in ipairs(block.rows) do
    lines[#lines + 1] = table_line(row, cell_text)
  end
  return table.concat(lines, "\n")
end

function blocks.entries(block)
  local lines = {}
  for _, entry in ipairs(block.entries) do
    local body = table.concat(tables.map(lines_of(entry.text), escape_start), "  \n  ")
    lines[#lines + 1] = ("- **%s** %s"):format(inline(entry.label), body)
    for _, detail in ipairs(entry.details or {}) do
      lines[#lines + 1] = "  - " .. escape_start(inline(detail))
    end
    lines[#lines + 1] = entry.command and "  - " .. code(entry.command)
  end
  return table.concat(lines, "\n")
end

---@param document tevl.Document
---@return string
function markdown.render(document)
  local parts = tables.map(document.blocks, function(block)
    return blocks[block.kind](block)
  end)
  return table.concat(parts, "\n\n") .. "\n"
end

return markdown
