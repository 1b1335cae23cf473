-- Parts a reply into the assistant's own words and the code or data that it pasted between fences.
-- A fence does not make words into code: "Status: SENT" tells the user the same inside one as outside.
local text = require("tevl.base").text

local FENCE = "```"
-- A long line is known by its two ends, so that the patterns cost little.
local END_BYTES = 80

-- stylua: ignore start
local PROSE_LABELS = text.word_set "text txt plain plaintext markdown md log logs output console status none"
local find_code = text.finder {
  "^[{}<\"'/@)%]]", "^%./", "^~/", "^#!", "^%[%s*[{\"%[%]]", "^%[%s*$", "^%[[%l_.]+%]$", "[{;(\\]$", "^[%w_.]+%(", "%w%(%)", "%w%([%w_]+=", "%w%([\"'{]",
  "^[%w_.%[%]]+ [:+]?= ", "^[%u_]+=", " == ", " && ", " %-%-%a", " %-%a+ ", "^%S+/%S+$", "^[%w_-]+%.%a+$", "^%l+ %S*%w[/?*.]%S*%a$", "^at %S+ ?%(",
  "^SELECT .* FROM ", "^INSERT INTO ", "^DELETE FROM ", "^UPDATE %S+ SET ", "^%u+ /", "^HTTP/",
}
local find_output = text.finder { "^%$ %a", "^>>> ", "^Traceback ", "^diff %-%-", "^@@ ", "^%S+@%S+[$#] " }
local find_sentence = text.finder {
  "^%u%l* %a", "^I'", "^%u%l+'%l", "^%u%l+[.!,]%f[%s%z]", "^[\226-\240]", "^%[%u+%] ", "^[Ss]tatus: %S", "^[Rr]esult: %S", "^STATUS: ", "^RESULT: ",
}
-- stylua: ignore end

---@class tevl.Part
---@field from integer
---@field to integer
---@field pasted boolean

---Under the name of a language, only a plain sentence or a status is words. Elsewhere, all is that has no mark of code.
local function is_words(line, is_source)
  return (not is_source or find_sentence(line) ~= nil) and not find_code(text.trim(line))
end

local function count(line, mark)
  return select(2, line:gsub(mark, ""))
end

local function add_lines(parts, reply, from, to)
  local label, start = reply:match("^ ?([%w_+#-]*)[ \r]*\n()", from)
  local is_source = label and label ~= "" and not PROSE_LABELS[label:lower()]
  local offset, is_output, depth, last = (start or from) - 1, false, 0, nil
  for at, line in reply:sub(offset + 1, to):gmatch "()([^\n]+)" do
    if line:find "[%w{}\128-\255]" then
      local ends = #line > 2 * END_BYTES and line:sub(1, END_BYTES) .. line:sub(-END_BYTES) or line
      is_output = is_output or find_output(ends) ~= nil
      local pasted = is_output or depth > 0 or not is_words(ends, is_source)
      depth = pasted and depth + count(line, "{") - count(line, "}") or 0
      if not last or last.pasted ~= pasted then
        last = { from = offset + at, pasted = pasted }
        parts[#parts + 1] = last
      end
      last.to = offset + at + #line - 1
    end
  end
end

---@param reply string
---@return tevl.Part[] parts in order; some may be empty
return function(reply)
  local parts, at = {}, 1
  while true do
    local open, opened = reply:find("````*", reply:find(FENCE, at, true) or #reply + 1)
    parts[#parts + 1] = { from = at, to = (open or #reply + 1) - 1, pasted = false }
    if not open then
      return parts
    end
    local close, closed = reply:find("````*", opened + 1)
    local before = #parts
    add_lines(parts, reply, opened + 1, (close or #reply + 1) - 1)
    if #parts == before + 1 and parts[#parts].pasted then
      parts[#parts].from, parts[#parts].to = open, closed or #reply
    end
    at = (closed or #reply) + 1
  end
end
