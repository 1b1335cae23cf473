-- What the model is shown of a server's response to a call. Only the server's flag says that the call failed.
local answer = require "tevl.tools.answer"
local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables

local function decoded(text)
  local value = text:find "^%s*[{[]" and json.decode(text)
  return value or text
end

local function texts_of(content)
  local texts = {}
  for index, part in ipairs(content) do
    if not (json.is_object(part) and type(part.text) == "string") then
      return nil
    end
    texts[index] = part.text
  end
  return texts
end

local function spells(text, value)
  return text == value or tables.equal(json.decode(text), value)
end

-- Servers give their structure again as text. The SDKs wrap what is no object as `result`, and spell a list item by item.
local function is_repeated(structure, texts)
  local wrapped = json.is_object(structure) and #json.keys(structure) == 1 and structure.result
  if #texts == 1 and (spells(texts[1], structure) or wrapped and spells(texts[1], wrapped)) then
    return "whole"
  elseif not wrapped or not json.is_array(wrapped) or #wrapped ~= #texts then
    return nil
  end
  for index, text in ipairs(texts) do
    if not spells(text, wrapped[index]) then
      return nil
    end
  end
  return "by item"
end

-- A model could do nothing with an image or a sound in base64, which might fill its context.
local function without_bytes(part)
  part = tables.copy(part)
  for _, holder in ipairs(json.is_object(part) and { part, part.resource } or {}) do
    for _, key in ipairs { "data", "blob" } do
      if json.is_object(holder) and type(holder[key]) == "string" then
        holder[key] = ("(%d characters of base64)"):format(#holder[key])
      end
    end
  end
  return part
end

-- A result that holds one thing is shown as that thing. Any other is shown whole.
local function text_of(result)
  local content, structure = json.is_array(result.content) and result.content or {}, result.structuredContent
  local texts = result.isError ~= true and texts_of(content)
  if structure == json.null then
    structure = nil
  end
  if texts then
    local repeated = is_repeated(structure, texts)
    if #texts == 1 and structure == nil or repeated == "whole" then
      return texts[1]
    elseif #texts == 0 and structure ~= nil or repeated then
      return json.encode(structure)
    end
  end
  local whole = { content = json.array(tables.map(content, without_bytes)), structuredContent = structure }
  whole.isError = result.isError
  return json.encode(json.ordered(whole, { "isError" }))
end

---@param response table with a `result`, or else an `error`
---@return tevl.Answer
return function(response)
  local result = response.result
  local is_result = json.is_object(result)
  local text = secrets.mask(is_result and text_of(result) or json.encode { error = response.error })
  return answer.new { value = decoded(text), text = text, refused = not is_result or result.isError == true }
end
