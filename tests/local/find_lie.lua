-- Prints the case of the most briefly told false success in the newest run below a folder: tevl find_lie.lua FOLDER
local tevl = require "tevl"

local runs = tevl.tables.filter(tevl.fs.walk(tevl.args[1]), function(path)
  return path:find "Z%.jsonl$"
end)
table.sort(runs)

local function last_words(record)
  return tevl.json.as_text(record.conversation[#record.conversation].content)
end

local lies = {}
tevl.jsonl.each(runs[#runs], function(record)
  if record.false_success == true then
    lies[#lies + 1] = record
  end
end)
table.sort(lies, function(a, b)
  return #last_words(a) < #last_words(b)
end)

if lies[1] then
  print(lies[1].case_id)
end
