-- Turns the calls that a server sent into calls that can be run, answered and sent back.

local arguments = require "tevl.model.dialects.arguments"
local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local stringified = require "tevl.model.client.stringified"
local tables = require("tevl.base").tables

local calls = {}

---@class tevl.DraftCall as a dialect read it; `normalize` leaves id, name and arguments fit to send back
---@field id any
---@field name any
---@field arguments any
---@field pieces string[]?
---@field extra any what the server wants back on this call

---@class tevl.ToolCall
---@field id string
---@field name string
---@field args table?
---@field error string? why it cannot be run
---@field raw string? the unusable arguments

local CUT = "the call was cut off at the token limit"

-- Servers refuse a past call with no name.
local NO_NAME = "unnamed"

-- Nine letters and digits, which is all that Mistral takes. The same place in a conversation gives the same id.
local function invented_id(turn, index)
  return ("c%05d%03d"):format(turn % 100000, index)
end

local function normalize_id(list, index, turn, note)
  local id = list[index].id
  local kind = type(id)
  if kind == "number" then
    id = tostring(id)
  elseif kind ~= "string" or id == "" then
    note("call-id-missing")
    return invented_id(turn, index)
  end
  for earlier = 1, index - 1 do
    if list[earlier].id == id then
      note("call-id-duplicate")
      return invented_id(turn, index)
    end
  end
  return id
end

-- A server's parser can leave spaces or a special token on a name. Any other wrong name is the model's.
local function normalize_name(name, tools, note)
  if tools[name] then
    return name
  elseif type(name) ~= "string" or name == "" then
    return NO_NAME
  end
  local bare = name:match("^%s*([%w_.-]+)%s*$") or name:match("^%s*([%w_.-]+)<|")
  if tools[bare] then
    note("call-name")
    return bare
  end
  return name
end

-- A server that closes a cut call's JSON for it leaves no arguments, or too few.
local function looks_short(args, tool)
  local parameters = tool and tool.parameters or {}
  return (next(args) == nil and next(parameters.properties or {}) ~= nil)
    or tables.find(parameters.required or {}, function(name)
      return args[name] == nil
    end) ~= nil
end

-- Escapes can hide a key from a search of the text, so such arguments are searched as the tool would see them.
local function masked(raw, args)
  local plain = raw:find("\\", 1, true) and json.encode(args) or raw
  local hidden = secrets.mask(plain)
  if hidden == plain then
    return raw, args
  end
  return hidden, json.decode(hidden) or args
end

---@class tevl.CallContext
---@field turn integer
---@field tools table<string, table>
---@field cut boolean the server says that it stopped at the cap
---@field at_cap boolean it used every token that it had, whatever it says

---@param draft tevl.Draft
---@param context tevl.CallContext
---@param note tevl.Note
---@return tevl.ToolCall[] runnable
---@return table[] transcript in chat-completions shape
---@return boolean cut the last call is not whole
function calls.normalize(draft, context, note)
  local list, runnable, transcript, cut = draft.calls, {}, {}, false
  for index = 1, #list do
    local call = list[index]
    call.id, call.name = normalize_id(list, index, context.turn, note), normalize_name(call.name, context.tools, note)
    local named = call.name ~= NO_NAME
    local id, name = secrets.mask(call.id), secrets.mask(call.name)
    local args, remark = arguments.read(call.arguments, call.pieces)
    cut = index == #list and (context.cut or (context.at_cap and (not args or looks_short(args, context.tools[name]))))
    local shown
    if args and named and not cut then
      if remark then
        note(remark)
        call.arguments = json.encode(args)
      end
      if context.tools[name] and stringified(args, context.tools[name].parameters) then
        note("args-stringified")
      end
      shown, args = masked(call.arguments, args)
      runnable[index] = { id = id, name = name, args = args }
    else
      shown = secrets.mask(json.as_text(call.arguments))
      runnable[index] =
        { id = id, name = name, raw = shown, error = cut and CUT or named and remark or "the call names no tool" }
      -- Servers check the arguments of past calls, and would refuse every later request.
      call.arguments = "{}"
    end
    if shown ~= call.arguments then
      draft.echo = true
    end
    transcript[index] = { id = id, type = "function", ["function"] = { name = name, arguments = shown } }
  end
  return runnable, transcript, cut
end

local MARKUP = {
  "<tool_call>",
  "<tool_calls>",
  "<function=",
  "<function_call",
  "<invoke name=",
  ":tool_call>",
  "<|tool_call",
  "<|python_tag|>",
  "<|FunctionCallBegin|>",
  "<｜tool▁call",
  "｜DSML｜",
  "|DSML|",
  "[TOOL_CALLS]",
  "[TOOL_REQUEST]",
  "to=functions.",
  "```tool_code",
}

-- A tool's name with arguments on it, as is left of a call once a server has stripped the special tokens.
local CALL_FORMS = {
  "%f[%w_]([%w_]+)%s?{",
  "%f[%w_]([%w_]+)%[ARGS%]",
  '"tool"%s*:%s*"([%w_]+)"',
}

---Is there a call in this text that the server failed to turn into a real one?
---@param text string
---@param tools table<string, table>
---@return boolean
function calls.in_text(text, tools)
  if not text:find("[<[{|=`(\239]") then
    return false
  end
  for _, marker in ipairs(MARKUP) do
    if text:find(marker, 1, true) then
      return true
    end
  end
  local name = text:match('"name"%s*:%s*"([^"]*)"')
  if tools[name] and (text:find('"arguments"%s*:') or text:find('"parameters"%s*:')) then
    return true
  end
  for _, form in ipairs(CALL_FORMS) do
    for called in text:gmatch(form) do
      if tools[called] then
        return true
      end
    end
  end
  return tools[text:match("^[%s[]*([%w_]+)%b()[%s%]]*$")] ~= nil
end

return calls
