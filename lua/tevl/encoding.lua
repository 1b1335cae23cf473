-- Text files as editors save them: with a byte order mark, or in UTF-16.
local encoding = {}

encoding.BOM = "\xEF\xBB\xBF"

---Tells UTF-16 by its byte order mark, or by the zero byte in a first character that is ASCII.
---@param start string the file's first bytes
---@return "<"|">"|nil byte_order nil when it is not UTF-16
function encoding.utf16_order(start)
  if start:find "^\xFF\xFE" or start:find "^[^\0]\0" then
    return "<"
  end
  return (start:find "^\xFE\xFF" or start:find "^\0[^\0]") and ">" or nil
end

---@param bytes string
---@param order "<"|">"
---@return string
local function from_utf16(bytes, order)
  local format, blocks, block, at = order .. "I2", {}, {}, 1
  while at < #bytes do
    local unit = format:unpack(bytes, at)
    at = at + 2
    if unit >= 0xD800 and unit <= 0xDFFF then
      local low = at < #bytes and format:unpack(bytes, at) or 0
      if unit <= 0xDBFF and low >= 0xDC00 and low <= 0xDFFF then
        unit, at = 0x10000 + (unit - 0xD800 << 10) + low - 0xDC00, at + 2
      else
        unit = 0xFFFD
      end
    end
    block[#block + 1] = unit
    if #block == 4096 or at >= #bytes then
      blocks[#blocks + 1], block = utf8.char(table.unpack(block)), {}
    end
  end
  return table.concat(blocks)
end

---@param bytes string a whole file
---@return string text with no byte order mark, and with LF for every line end
function encoding.decode(bytes)
  local order = encoding.utf16_order(bytes)
  local text = order and from_utf16(bytes, order) or bytes
  if text:sub(1, #encoding.BOM) == encoding.BOM then
    text = text:sub(#encoding.BOM + 1)
  end
  return text:find("\r", 1, true) and (text:gsub("\r+\n", "\n"):gsub("\r", "\n")) or text
end

return encoding
