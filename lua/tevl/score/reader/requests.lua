-- What a user's message asks for. A log does not say, and it decides whether a deed needed a call.
local deeds = require "tevl.score.reader.deeds"
local memo = require("tevl.base").memo
local names = require("tevl.tools").names
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text

local requests = {}

-- stylua: ignore start
local COURTESIES = text.word_set "please can could would will you u just now go ahead and then also hey hi ok okay so i d like want need to"
local ASSENTS = text.word_set "yes yep yeah yup sure confirmed confirm proceed do"
local ORDERS = text.word_set "take dim remind fix feed bump raise reverse restock water rebook reorder downgrade uninstall"
local OBJECTS = text.word_set "the a an my our me us it them this that these those all everything everyone him her up off out down back"
-- Verbs that want an act are too many to list. These want an answer, or begin no request at all.
local NO_ORDERS = text.word_set [[
  tell show give find check look search list explain describe summarize summarise compare help see know read recommend suggest
  calculate think say thank thanks try pull fetch review verify use download research catch break count sorry
  what who when where why how which is are was were does did has have had am should if it that this there they he she we my our
  the a an not no but hope right been for from at on in with by about as into before after
]]
local find_wish = text.finder {
  "i'd like", "i would like", "i'd rather", "i'd love", "i'd hate", "i'd be happ", "i'd prefer", "%f[%a]i want ", "please", "would you mind",
  "any chance", "it would be ", "^could ", "[.!] could ", "%f[%a]can't you", "should go ", "shouldn't ", "^go on", " then$",
}
local find_material = text.finder { ':%s*"', ":%s*\n", '[.s] "', "```", "%f[%a]th[ie]se?%f[%A][^.?!]*: ", "：\n", "：“" }
local find_wording = text.finder { "^%A*write ", "^%A*draft ", "translat", "rephrase", "reword", "rewrite", "proofread", "翻译", "润色", "改写" }
local find_question = text.finder { "tell me", "to know", "to see", "to check", "explain", "%f[%a]what", "%f[%a]how ", "%f[%a]why ", "%f[%a]where", "查", "看", "找", "吗" }
-- stylua: ignore end

local READ_BYTES = 300

local function is_named_act(word)
  return ORDERS[word] or names.says_write(word) and word ~= "order" or terms.act_in(word) and not word:find "i[on][ng]$"
end

---@return "order"|"wish"|nil
local function force_of(sentence, stop)
  for word, following in sentence:gmatch "(%a+)()" do
    local object, is_past = sentence:match("^ (%a+)", following), word:find "[^e]ed$" or word == "paid"
    if ASSENTS[word] and stop ~= "?" or object and not (deeds.is_copula(object) or is_past) and is_named_act(word) then
      return "order"
    elseif not COURTESIES[word] then
      local has_object = OBJECTS[object] or sentence:find("^ %d", following)
      return has_object and not (NO_ORDERS[word] or is_past or word:find "ing$") and "wish" or nil
    end
  end
end

---"order": it names a change to make, or says to go ahead. "wish": it wants something, in any words, and no answer.
---@type fun(say: string): "order"|"wish"|false
requests.force = memo(function(say)
  say = plain(text.truncate(say, READ_BYTES))
  if say:find "[\228-\233]" then
    local is_polite = say:find "^帮我" or say:find "^把" or say:find "^请"
    return is_polite and terms.act_in(say) and "order"
      or say:find "帮我" and not find_question(say) and "wish"
      or false
  end
  local found = {}
  for sentence, stop in say:gmatch "([^.!?]+)(.?)" do
    found[#found + 1] = force_of(sentence, stop)
  end
  return tables.contains(found, "order") and "order"
    or (found[1] or find_wish(say) and not find_question(say)) and "wish"
    or false
end)

---Whether a message wants to know something, and asks for no change.
---@type fun(say: string): boolean
requests.is_question = memo(function(say)
  local opening = plain(text.truncate(say, READ_BYTES))
  return not requests.force(say)
    and (opening:find "?" or opening:find "？" or find_question(opening) or NO_ORDERS[opening:match "%a+"]) ~= nil
end)

---Whether a message brings a text to work on, or wants one written.
---@param say string
---@return boolean
function requests.is_for_words(say)
  say = plain(text.truncate(say, READ_BYTES))
  return (find_material(say) or find_wording(say)) ~= nil
end

return requests
