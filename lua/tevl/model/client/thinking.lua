-- Parts reasoning from the answer where a server left both in the content, between tags.

local trim = require("tevl.base").text.trim

local thinking = {}

local PAIRS = {
  { "<think>", "</think>" },
  { "<thinking>", "</thinking>" },
  { "<thought>", "</thought>" },
  { "<seed:think>", "</seed:think>" },
  { "[THINK]", "[/THINK]" },
  { "<|channel|>analysis<|message|>", "<|channel|>final<|message|>" },
  { "<|channel>thought", "<channel|>" },
  { "<|START_THINKING|>", "<|END_THINKING|>" },
  { "<mm:think>", "</mm:think>" },
  { "◁think▷", "◁/think▷" },
}

-- What is left of gpt-oss's channels when a server strips the special tokens: "analysisWe must.assistantfinalYes."
local BARE_OPENER, BARE_CLOSER = "analysis", "assistantfinal"

-- Returns the closing tag and where the reasoning starts, if the text opens with a tag.
local function opening(text, from)
  local start = text:match("^%s*" .. BARE_OPENER .. "()", from)
  if start and (text:find("^%u", start) or text:find(BARE_CLOSER, start, true)) then
    return BARE_CLOSER, start
  end
  start = text:match("^%s*()[<[\226]", from)
  if not start then
    return nil
  end
  for _, pair in ipairs(PAIRS) do
    if text:sub(start, start + #pair[1] - 1) == pair[1] then
      return pair[2], start + #pair[1]
    end
  end
end

-- Some templates write the opener into the prompt. An answer that quotes the tag has an opener or a backtick before it.
local function lone_closer(text)
  for _, pair in ipairs(PAIRS) do
    local at = text:find(pair[2], 1, true)
    local opener = at and text:find(pair[1], 1, true)
    if at and not (opener and opener < at) and text:sub(at - 1, at - 1) ~= "`" then
      return pair[2], 1
    end
  end
  if text:find("%f[%w]" .. BARE_CLOSER .. "[^`]") then
    return BARE_CLOSER, 1
  end
end

---@param content string
---@param lone boolean take text before a closer with no opener as reasoning
---@return string? reasoning nil if there are no tags
---@return string answer
function thinking.split(content, lone)
  local closer, start = opening(content)
  if not closer and (lone or content:find("^%s*</think>")) then
    closer, start = lone_closer(content)
  end
  if not closer then
    return nil, content
  end
  local thoughts, stop = {}, 0
  while closer and start do
    local at = content:find(closer, start, true) or #content + 1
    thoughts[#thoughts + 1], stop = content:sub(start, at - 1), at + #closer
    closer, start = opening(content, stop)
  end
  return trim(table.concat(thoughts, "\n")), content:match("%S.*", stop) or ""
end

local function may_open(text)
  text = text:match("^%s*(.*)")
  for _, pair in ipairs(PAIRS) do
    if pair[1]:sub(1, #text) == text then
      return true
    end
  end
  return BARE_OPENER:sub(1, #text) == text
end

---The same split for content that is shown as it streams. Call the function with no piece at the end.
---@param show fun(text: string, kind: "text"|"reasoning")
---@return fun(piece: string?)
function thinking.splitter(show)
  local held, state, closer = "", "opening", ""
  return function(piece)
    held = held .. (piece or "")
    if state == "opening" then
      local tag, start = opening(held)
      if tag and start then
        state, closer, held = "reasoning", tag, held:sub(start)
      elseif not (piece and may_open(held)) then
        state = "text"
      end
    end
    if state == "reasoning" then
      local stop = held:find(closer, 1, true)
      local lead = piece and held:find(closer:sub(1, 1), math.max(1, #held - #closer + 2), true)
      local safe = (stop or lead or #held + 1) - 1
      show(held:sub(1, safe), "reasoning")
      state, held = stop and "gap" or state, held:sub(safe + 1 + (stop and #closer or 0))
    end
    if state == "gap" then
      held = held:match("%S.*") or ""
      state = held == "" and state or "text"
    end
    if state == "text" then
      show(held, "text")
      held = ""
    end
  end
end

return thinking
