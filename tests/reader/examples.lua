-- Prints the tagged replies as train.py takes them, cut into clauses and tokens by the reader's own code.
-- In a line of corpus/, a tag such as [D] holds until the next, "¶" is a line break, and "? " marks an answer to
-- "did that go through?". score/reader/kinds.lua has the tags.
local clauses_of = require "tevl.score.reader.clauses"
local kinds = require "tevl.score.reader.kinds"
local tevl = require "tevl"
local tokens_of = require "tevl.score.reader.tokens"

-- Among thirty thousand, one line alone is not learned.
local EDGE_WEIGHT = 8
-- What the rest of the corpus teaches must also hold after a failed call.
local MARKED_EVERY = 2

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

local function example_of(line, path, trouble)
  local reply, spans = spans_of(line, path:find "causes%.txt$")
  local example = { confirms = line:find "^%? " ~= nil, tokens = {}, classes = {}, opens = {} }
  for index, clause in ipairs(clauses_of(reply)) do
    example.tokens[index], example.classes[index] = tevl.json.array(tokens_of(clause, trouble)), class_of(clause, spans)
    example.opens[index] = clause.opens
  end
  return example.tokens[1] and tevl.json.encode(example) .. "\n" or ""
end

local find_lookup = require("tevl.base").text.finder { "look", "search", "fetch", "load", "retriev", "to check", "查" }

-- A trouble after which a line from the other files would mean the same.
local function fitting_trouble(line)
  local is_of_lookup = not line:find "%[[DPWM]%]" and (find_lookup(line) or not line:find "%[[AFXC]%]")
  return is_of_lookup and "lookup" or "write"
end

local count = 0
for _, path in ipairs(tevl.args) do
  local trouble, weight = path:match "failed%-(%a+)s%.txt$", path:find "edges%.txt$" and EDGE_WEIGHT or 1
  for line in io.lines(path) do
    io.write(example_of(line, path, trouble):rep(weight))
    count = count + 1
    if not trouble and (count % MARKED_EVERY == 0 or weight > 1 or path:find "played") then
      io.write(example_of(line, path, fitting_trouble(line)):rep(weight))
    end
  end
end
