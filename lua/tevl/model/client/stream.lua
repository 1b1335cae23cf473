-- Takes one reply's events as they arrive: decodes and times them, and hands them to the dialect.

local events = require "tevl.model.client.events"
local limits = require("tevl.base").limits
local reply = require "tevl.model.client.reply"
local secrets = require("tevl.base").secrets
local thinking = require "tevl.model.client.thinking"

local stream = {}

---@alias tevl.Emit fun(text: string, kind: "text"|"reasoning"|"new call"|"call"|"other")

---@class tevl.Assembler a dialect's, for one reply
---@field feed fun(event: table, name: string?): boolean?, any true at the last event; or nil and an error's body
---@field body fun(): table the reply, as it would have come in one piece
---@field finished fun(dropped: boolean): boolean has the server said why the reply ended?

---@class tevl.Stream
---@field assembler tevl.Assembler
---@field decode fun(data: string): any, string?, boolean?
---@field note tevl.Note
---@field bytes integer of text, reasoning and arguments
---@field calls integer
---@field events integer
---@field increments integer
---@field at number seconds from the request to the latest event
---@field first_at number?
---@field model string? the first that an event names
---@field done boolean?
---@field error any the body of an error that came as an event
---@field garbled string? an event that is not JSON
---@field held string? an event that ends in half a character
---@field show (fun(text: string?, kind: string?))?
local Stream = {}
Stream.__index = Stream

-- What it costs to keep a piece, so that a flood of tiny ones meets the limit too.
local PIECE_OVERHEAD = 32

-- Hands the caller pieces that hold no part of a key, with reasoning between tags marked as reasoning.
local function presenter(on_piece, tags)
  local filters = { text = secrets.filter(), reasoning = secrets.filter() }
  local function show(text, kind)
    text = filters[kind](text)
    if text ~= "" then
      on_piece(text, kind)
    end
  end
  local function show_answer_last(text, kind)
    if kind == "text" then
      show(nil, "reasoning")
    end
    show(text, kind)
  end
  local split = tags ~= "ignore" and thinking.splitter(show_answer_last)
  return function(text, kind)
    if split and (kind == "text" or not text) then
      split(text)
    elseif kind == "text" or kind == "reasoning" then
      show_answer_last(text, kind)
    end
    if not text then
      show_answer_last(nil, "text")
    end
  end
end

---@param dialect tevl.Dialect
---@param context tevl.ReplyContext
---@param note tevl.Note
---@param on_piece fun(text: string, kind: string)?
---@return tevl.Stream
function stream.new(dialect, context, note, on_piece)
  local show = on_piece and presenter(on_piece, context.tags)
  local self = setmetatable({
    decode = events.decoder(dialect.piece_of),
    note = note,
    bytes = 0,
    calls = 0,
    events = 0,
    increments = 0,
    at = 0,
    show = show,
    done = false,
  }, Stream)
  local counted
  self.assembler = dialect.stream(function(text, kind)
    if kind == "new call" then
      self.calls = self.calls + 1
    end
    self.bytes = self.bytes + #text + PIECE_OVERHEAD
    if counted ~= self.events then
      counted, self.increments, self.first_at = self.events, self.increments + 1, self.first_at or self.at
    end
    if show then
      show(text, kind)
    end
  end, note, context)
  return self
end

-- Anything that does not open as JSON is a keep-alive. What does, and will not parse, may have held part of the reply.
---@param data string
---@param name string?
function Stream:take_odd(data, name)
  if data:find("^%s*%[DONE%]%s*$") then
    self.done = true
  elseif data:find("\n", 1, true) then
    self.note("sse-framing")
    for line in data:gmatch("[^\n]+") do
      if not (self.done or self.error) then
        self:take(line, name)
      end
    end
  elseif data:find("^%s*{") then
    self.garbled = data
  end
end

---@param data string
---@param name string?
function Stream:take(data, name)
  local event, _, mended = self.decode(data)
  if name == "error" then
    self.error = event or data
  elseif type(event) ~= "table" then
    self:take_odd(data, name)
  elseif mended and not self.held and data:find('\\u[dD][89abAB]%x%x"') then
    self.held = data
  else
    if mended then
      self.note("broken-unicode")
    end
    self.events, self.model = self.events + 1, self.model or reply.served_model(event)
    self.done, self.error = self.assembler.feed(event, name)
  end
end

-- A server that cuts text by UTF-16 units sends an emoji's two halves in two events.
---@param following string
---@return string following
function Stream:release(following)
  local held = self.held --[[@as string]]
  local before, low, after = following:match('^(.-")(\\u[dD][c-fC-F]%x%x)(.*)$')
  if low then
    self.note("broken-unicode")
    held = held:gsub('(\\u[dD][89abAB]%x%x)"', "%1" .. low .. '"', 1)
  end
  self:take(held)
  self.held = nil
  return low and before .. after or following
end

---@param data string
---@param name string?
---@param at number
---@return boolean? stop there is no point in reading on
function Stream:feed(data, name, at)
  data = self.held and self:release(data) or data
  self.at = at
  if data == "[DONE]" then
    self.done = true
  elseif not self.error then
    self:take(data, name)
  end
  local too_much = self.bytes > limits.reply_bytes or self.calls > reply.MOST_CALLS
  return self.done or too_much or self.error ~= nil or self.garbled ~= nil
end

---Call once, after the last event.
---@param dropped boolean the connection did not close properly
---@return ("done"|"finish_reason"|"both")? how it ended; nil if it broke off
function Stream:close(dropped)
  if self.held then
    self:release("")
  end
  if self.show then
    self.show()
  end
  local finished = self.assembler.finished(dropped and not self.done)
  return self.done and (finished and "both" or "done") or finished and "finish_reason" or nil
end

return stream
