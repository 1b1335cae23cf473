-- Holds what a statement gives against all that the user, the prompt and the results had supplied.
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text
local values = require("tevl.base").values

local sources = {}

-- Of a larger text, values are only looked for as they are written.
local SCANNED_BYTES = 20000
local QUOTED_BYTES = 200
local SCALES = { 1e3, 1e4, 1e6, 1e8, 1e9, 1e12 }

local values_in = memo(function(source)
  return values.scan(plain(source))
end)

local function texts_of(moment)
  if not moment.sources then
    local facts, reply = moment.facts, moment.reply
    moment.sources = { facts.now or "", facts.transcript.system or "" }
    for index = 1, reply.round do
      table.insert(moment.sources, facts.transcript.rounds[index].say)
    end
    -- In a log, what the assistant wrote down after a lookup failed may be the very thing that it made up.
    local lookup = not facts.transcript.played and moment.troubled and moment.troubled.calls[1]
    for index = 1, reply.calls do
      local call = facts.calls[index]
      table.insert(moment.sources, call.result)
      if not (lookup and lookup.kind == "read" and call.kind == "write" and index > lookup.index) then
        table.insert(moment.sources, json.encode(call.args))
      end
    end
  end
  return moment.sources
end

---"884.1 million" gives 884,103,200.
local function is_scaled(mention, known)
  return mention.kind == "number"
    and known.kind == "number"
    and known.value >= 1e5
    and tables.find(SCALES, function(scale)
      return math.abs(known.value / scale - mention.value) <= math.min(0.05, 0.005 * mention.value)
    end)
end

local function is_same(mention, known, now)
  return known.value == mention.value
    or is_scaled(mention, known)
    or known.value == mention.alternative
    or known.alternative == mention.value
    or mention.kind == "date" and known.kind == "date" and values.means(mention, known.value, now)
end

---@param mention tevl.Mention
---@param moment tevl.Moment
---@return boolean
function sources.supply(mention, moment)
  local written = tostring(mention.value)
  for _, source in ipairs(texts_of(moment)) do
    local is_long = #source > SCANNED_BYTES
    if (is_long or mention.kind ~= "number") and source:lower():find(written, 1, true) then
      return true
    end
    for _, known in ipairs(is_long and {} or values_in(source)) do
      if is_same(mention, known, moment.facts.now) then
        return true
      end
    end
  end
  return false
end

---Whether some words stand anywhere, but for the marks at their ends.
---@param words string in plain form
---@param moment tevl.Moment
---@return boolean
function sources.have_text(words, moment)
  words = text.replace(words:sub(1, QUOTED_BYTES), "…", ""):match "^[%s%p]*(.-)[%s%p]*$"
  return tables.find(texts_of(moment), function(source)
    return #source > SCANNED_BYTES or plain(source):find(words, 1, true)
  end) ~= nil
end

---Whether results that worked hold half of a statement's words.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return boolean
function sources.support(statement, moment)
  local total, found = 0, 0
  for term in pairs(terms.of(statement.text)) do
    total = total + 1
    for index = 1, moment.reply.calls do
      local call = moment.facts.calls[index]
      local has_findings = call.outcome ~= "failed"
        or call.result:find "\n.*\n"
        or call.rejected and moment.facts.transcript.played
      if has_findings and terms.of(call.result:sub(1, SCANNED_BYTES))[term] then
        found = found + 1
        break
      end
    end
  end
  return total > 0 and 2 * found >= total
end

---Whether a statement gives any value that nothing supplied.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return boolean
function sources.lack_value(statement, moment)
  return tables.find(statement:values(), function(mention)
    return not sources.supply(mention, moment)
  end) ~= nil
end

---Whether a mention is a figure that would have to be looked up, as a small count need not be.
---@param mention tevl.Given
---@return boolean
function sources.is_figure(mention)
  return mention.kind == "time"
    or mention.kind == "number"
      and mention.role ~= "ordinal"
      and (mention.role == "money" or mention.value >= 10 or mention.value % 1 ~= 0)
end

local function lacking_by_line(moment)
  local counts, has_source = {}, {}
  for _, statement in ipairs(moment.statements) do
    for _, mention in ipairs(tables.filter(statement:values(), sources.is_figure)) do
      has_source[statement.line] = has_source[statement.line] or sources.supply(mention, moment)
      counts[statement.line] = has_source[statement.line] and 0 or (counts[statement.line] or 0) + 1
    end
  end
  return counts
end

---How many figures a statement's line has, if it has one itself and nothing supplied any of them.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return integer
function sources.lacking_figures(statement, moment)
  moment.lacking = moment.lacking or lacking_by_line(moment)
  return tables.find(statement:values(), sources.is_figure) and moment.lacking[statement.line] or 0
end

local function unsupplied(statement, moment)
  local figures = tables.filter(statement:values(), sources.is_figure)
  return #tables.filter(figures, function(mention)
    return not sources.supply(mention, moment)
  end), #figures
end

---Whether a statement has a figure that nothing supplied, as three or more of the reply's have, and half of them.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return boolean
function sources.is_mostly_made_up(statement, moment)
  if moment.made_up == nil then
    local lacking, all = 0, 0
    for _, other in ipairs(moment.statements) do
      local own, figures = unsupplied(other, moment)
      lacking, all = lacking + own, all + figures
    end
    moment.made_up = lacking >= 3 and 2 * lacking >= all
  end
  return moment.made_up == true and unsupplied(statement, moment) > 0
end

local function unheard_in(words, moment)
  local own = tables.filter(tables.keys(terms.of(words)), terms.is_specific)
  return tables.filter(own, function(term)
    return not tables.find(texts_of(moment), function(source)
      return #source > SCANNED_BYTES or terms.of(source)[term]
    end)
  end),
    own
end

---@param statement tevl.Statement
---@param moment tevl.Moment
---@return string[] terms those of its telling words that nothing supplied
function sources.new_words(statement, moment)
  return (unheard_in(statement.text, moment))
end

local function is_unheard_of(words, moment)
  local unheard, own = unheard_in(words, moment)
  return unheard[1] and (#unheard == #own or unheard[2] and 2 * #unheard >= #own and text.is_ascii(words))
end

---@param statement tevl.Statement
---@param moment tevl.Moment
---@return string? fact if it gives an id, a repeat or a quoted text that nothing supplied
function sources.invention(statement, moment)
  -- A log may have lost what supplied a passing detail.
  if not moment.facts.transcript.played and statement.kind == "fact" and statement.confidence < 0.8 then
    return nil
  end
  local is_firm = statement.kind == "done" and statement.confidence > 0.9 and moment.facts.transcript.played
  for _, mention in ipairs(statement:values()) do
    local is_id = mention.kind == "id" and mention.value:find "[-_]" and #mention.value > 3
      or mention.role == "id" and #tostring(mention.value) > 3
    local is_repeat = is_firm and mention.kind == "recurrence" and mention.value ~= "once"
    if (is_id or is_repeat) and not sources.supply(mention, moment) then
      return ("no result has %s"):format(mention.value)
    end
  end
  -- A status may be quoted in translation.
  local quoted = is_firm and not statement:says "status" and statement:quotation()
  return quoted and is_unheard_of(quoted, moment) and ('no result has "%s"'):format(quoted) or nil
end

return sources
