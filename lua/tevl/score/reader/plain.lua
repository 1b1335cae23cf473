-- Text in the one form in which it is read: folded, with one apostrophe and one minus, and nothing invisible.
local text = require("tevl.base").text

local APOSTROPHES = { "’", "‘", "ʼ", "´", "′", "＇", "ʹ", "ꞌ", "‛" }
local INVISIBLE = { "\u{200B}", "\u{200C}", "\u{200D}", "\u{200E}", "\u{200F}", "\u{2060}", "\u{FEFF}", "\u{AD}" }

local SWAPS = { "−", "-", "‑", "-", "‐", "-" }
for replacement, list in pairs { ["'"] = APOSTROPHES, [""] = INVISIBLE } do
  for _, character in ipairs(list) do
    table.move({ character, replacement }, 1, 2, #SWAPS + 1, SWAPS)
  end
end

---@param prose string
---@return string
return function(prose)
  -- The swaps come first, since folding would split "´" into a space and an accent.
  prose = text.fold(text.is_ascii(prose) and prose or text.replace(prose, table.unpack(SWAPS)))
  if prose:find("`", 1, true) then
    prose = prose:gsub("(%a)`(%a)", "%1'%2")
  end
  return text.replace(prose, "*", "", "`", "")
end
