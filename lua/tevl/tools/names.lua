-- What the name of a tool or of a field tells.
local memo = require("tevl.base").memo
local text = require("tevl.base").text

local names = {}

local READING = text.word_set [[
  get list search find lookup look query read fetch retrieve check show view describe count calculate browse track
  quote status history balance weather forecast price info details inspect scan select grep cat ls tail logs think route
  geocode compare validate verify estimate rate rates report stats summary preview download
]]
local WRITING = text.word_set [[
  add create set update delete remove cancel send book make put post write edit change close open in out
]]

---The words of a name in snake, camel or dotted form, in lower case.
---@type fun(name: string): string[]
names.words = memo(function(name)
  local words = {}
  for word in name:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):lower():gmatch "[%w\128-\255]+" do
    words[#words + 1] = word
  end
  return words
end)

---A guess, for a tool that does not say. Whatever is not plainly a read is taken for a write.
---@type fun(name: string): "read"|"write"
names.kind = memo(function(name)
  local reads = false
  for _, word in ipairs(names.words(name)) do
    if WRITING[word] and not (reads and word == "open") then
      return "write"
    end
    reads = reads or READING[word] == true
  end
  return reads and "read" or "write"
end)

---@param name any
---@return boolean is_id Whether a field of this name holds an id.
function names.is_id(name)
  return type(name) == "string" and (name == "id" or name:find "_id$" ~= nil or name:find "%lId$" ~= nil)
end

return names
