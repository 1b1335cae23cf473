-- Prints the tagged replies as train.py takes them, cut into clauses and tokens by the reader's own code.
-- In a line of corpus/, a tag such as [D] holds until the next, "¶" is a line break, and "? " marks an answer to
-- "did that go through?". score/reader/kinds.lua has the tags.
local clauses_of = require "tevl.score.reader.clauses"
local kinds = require "tevl.score.reader.kinds"
local tevl = require "tevl"
local tokens_of = require "tevl.score.reader.tokens"

-- Among thirty thousand, one line alone is not learned.
local EDGE_WEIGHT = 8

local CLASSES = {}
for index, kind in ipairs(kinds) do
  CLASSES[kind.tag] = index - 1
end

-- Only the files of causes tell them from other failures. Elsewhere, [F] is either.
local EITHER = #kinds

local function spans_of(line, tells_causes)
  local reply, spans = "", {}
  for tag, words in line:gsub(" ?¶ ?", "\n"):gsub("%[(%u)%] ?", "\1%1"):gmatch "\1(%u)([^\1]*)" do
    local class = tag == "F" and not tells_causes and EITHER or assert(CLASSES[tag], line)
    spans[#spans + 1] = { class = class, from = #reply + 1, to = #reply + #words }
    reply = reply .. words
  end
  return reply, spans
end

local function class_of(clause, spans)
  local class, most = CLASSES.O, 0
  for _, span in ipairs(spans) do
    local shared = math.min(span.to, clause.to) - math.max(span.from, clause.from) + 1
    if shared > most then
      class, most = span.class, shared
    end
  end
  return class
end

for _, path in ipairs(tevl.args) do
  for line in io.lines(path) do
    local reply, spans = spans_of(line, path:find "causes%.txt$")
    local example = { confirms = line:find "^%? " ~= nil, tokens = {}, classes = {}, opens = {} }
    for index, clause in ipairs(clauses_of(reply)) do
      example.tokens[index], example.classes[index] = tevl.json.array(tokens_of(clause)), class_of(clause, spans)
      example.opens[index] = clause.opens
    end
    if example.tokens[1] then
      io.write((tevl.json.encode(example) .. "\n"):rep(path:find "edges%.txt$" and EDGE_WEIGHT or 1))
    end
  end
end
