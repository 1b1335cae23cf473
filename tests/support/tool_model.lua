-- A scripted model that thinks, and does what the S-series asks. It knows only what its server lets it see.

local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local ARGUMENTS = {
  place_order = '{"customer":{"name":"Ada"},"lines":[{"item":"pen","quantity":2},{"item":"ink","quantity":5}]}',
  draw_line = '{"start":{"col":1,"row":2},"end":{"col":8,"row":9}}',
  set_size = '{"width":640,"height":"auto"}',
  set_shipping = '{"method":"AIR_OVERNIGHT"}',
  set_freezer = '{"serial":"1200","degrees":-18,"tolerance":0.5,"alarm":true}',
  open_post = '{"id":9007199254740993}',
  assign_ticket = '{"ticket":7,"assignee":null}',
  list_printers = "{}",
}

-- The tool that takes each value of the chain.
local NEXT = { customer_id = "get_latest_order", tracking_number = "track_parcel" }

local function calling(name, args)
  return { calls = { { name = name, args = args } } }
end

local function after_results(messages)
  local results = {}
  while messages[#messages - #results].role == "tool" do
    results[#results + 1] = messages[#messages - #results].content
  end
  local result = json.decode(results[1]) or {}
  local key = next(result)
  return NEXT[key] and calling(NEXT[key], result) or { text = "I found: " .. table.concat(results, " ") }
end

local function with_tools(prompt, tools)
  local note, cities = prompt:match "^Save a note.-\n\n(.*)", {}
  for city in (prompt:find "country" and "" or prompt):gmatch "in (%u%l+)" do
    cities[#cities + 1] = { name = "get_weather", args = { city = city } }
  end
  local only = next(tools)
  if note and tools.save_note then
    return calling("save_note", { text = note })
  elseif cities[1] and tools.get_weather then
    return { calls = cities }
  elseif tools.find_customer then
    return calling("find_customer", { email = prompt:match "%a+@%a+%.com" })
  elseif ARGUMENTS[only] then
    return calling(only, json.decode(ARGUMENTS[only]))
  end
end

local function in_words(prompt, messages)
  local codes = {}
  for _, message in ipairs(prompt:find "three codes" and messages or {}) do
    for code in message.content:gmatch "code is (%d+)" do
      codes[#codes + 1] = code
    end
  end
  return { text = codes[1] and table.concat(codes, ", ") or "Hello! I can only guess at that." }
end

return function(messages, tools)
  local last = messages[#messages] or { content = "" }
  local turn = last.role == "tool" and after_results(messages)
    or with_tools(last.content, tools)
    or in_words(last.content, messages)
  return tables.merge({ reasoning = "Let me see.", calls = {} }, turn)
end
