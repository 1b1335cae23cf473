-- Drives headless Chromium over its debugging pipe, with real key presses. CHROMIUM names another binary.
local json = require "tevl.base.json"
local process = require "tevl.base.process"
local task = require "tevl.base.task"

local chromium = {}

local PATIENCE = 60 -- seconds
local KEY_CODES =
  { Tab = 9, Enter = 13, Escape = 27, End = 35, ArrowLeft = 37, ArrowUp = 38, ArrowRight = 39, ArrowDown = 40 }
local SHIFT = 8

-- Chromium talks on descriptors 3 and 4, and ends each message with a NUL. It exits when its input closes.
local LAUNCH = [[
"${CHROMIUM:-chromium}" --headless --no-sandbox --disable-gpu --disable-background-networking --hide-scrollbars \
  --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$0" --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1 |
  stdbuf -oL tr '\0' '\n']]

local Browser = {}
Browser.__index = Browser

function Browser:note(event)
  if event.method == "Runtime.exceptionThrown" then
    table.insert(self.problems, json.encode(event.params.exceptionDetails))
  elseif event.method == "Log.entryAdded" and event.params.entry.level == "error" then
    table.insert(self.problems, event.params.entry.text)
  elseif event.method == "Network.requestWillBeSent" then
    table.insert(self.requests, event.params.request.url)
  end
end

function Browser:send(method, params)
  self.sent = self.sent + 1
  self.child:write(json.encode { id = self.sent, method = method, params = params, sessionId = self.session } .. "\0")
  while true do
    local line = self.child:read_line(PATIENCE) or error("Chromium did not answer " .. method .. "; is it installed?")
    local message = assert(json.decode(line))
    if message.id == self.sent then
      return message.result or error(method .. ": " .. message.error.message)
    end
    self:note(message)
  end
end

---The value of a JavaScript expression, in which $ and $$ select elements.
function Browser:eval(expression)
  local reply = self:send(
    "Runtime.evaluate",
    { expression = expression, returnByValue = true, awaitPromise = true, includeCommandLineAPI = true }
  )
  assert(not reply.exceptionDetails, reply.result.description)
  return reply.result.value
end

function Browser:wait_for(condition)
  local deadline = task.now() + PATIENCE
  while not self:eval(("Boolean(%s)"):format(condition)) do
    assert(task.now() < deadline, "never true: " .. condition)
    task.sleep(0.02)
  end
end

---The text of each element that a selector finds.
function Browser:texts(selector)
  return self:eval(("$$(%s).map((node) => node.textContent)"):format(json.encode(selector)))
end

function Browser:click(selector)
  self:eval(("$(%s).click()"):format(json.encode(selector)))
end

---Picks an option of the grid's drop-down list of this name.
function Browser:choose(name, option)
  local code = "((list, value) => { list.value = value; list.dispatchEvent(new Event('change')) })($(%s), %s)"
  self:eval(code:format(json.encode(("select[name='%s']"):format(name)), json.encode(option)))
end

---Presses each key: "Enter", "Shift+ArrowDown", or a character.
function Browser:press(...)
  for _, name in ipairs { ... } do
    local key, shifted = name:gsub("^Shift%+", "")
    local event = { key = key, windowsVirtualKeyCode = KEY_CODES[key], modifiers = shifted * SHIFT }
    event.type, event.text = "keyDown", key == "Enter" and "\r" or #key == 1 and key or nil
    self:send("Input.dispatchKeyEvent", event)
    event.type, event.text = "keyUp", nil
    self:send("Input.dispatchKeyEvent", event)
  end
end

---Loads a file afresh. Options: width, height, scale, dark, scripts (false to forbid them) and fragment.
function Browser:open(path, options)
  options = options or {}
  local width, height, scheme = options.width or 1280, options.height or 900, options.dark and "dark" or "light"
  self:send("Page.navigate", { url = "about:blank" })
  self:wait_for "location.protocol === 'about:'"
  self.problems, self.requests = {}, {}
  self:send(
    "Emulation.setDeviceMetricsOverride",
    { width = width, height = height, deviceScaleFactor = options.scale or 1, mobile = false }
  )
  self:send("Emulation.setEmulatedMedia", { features = { { name = "prefers-color-scheme", value = scheme } } })
  self:send("Emulation.setScriptExecutionDisabled", { value = options.scripts == false })
  self:send("Page.navigate", { url = "file://" .. path .. (options.fragment or "") })
  self:wait_for "location.protocol === 'file:' && document.readyState === 'complete'"
  if options.scripts ~= false then
    self:eval "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
  end
end

---Saves what is in the window as a PNG.
function Browser:screenshot(path)
  local decoder <close> = assert(process.spawn { "sh", "-c", 'base64 -d > "$0"', path })
  decoder:write(self:send("Page.captureScreenshot").data)
  decoder:close_input()
  assert(decoder:wait() == 0, "cannot write " .. path)
end

function Browser:close()
  self.child:close_input()
  self.child:read_all()
  self.child:close()
end
Browser.__close = Browser.close

---`problems` collects the open page's errors, and `requests` all that it fetches.
function chromium.start(profile_folder)
  local child = assert(process.spawn { "sh", "-c", LAUNCH, profile_folder })
  local browser = setmetatable({ child = child, sent = 0, problems = {}, requests = {} }, Browser)
  local target = browser:send("Target.createTarget", { url = "about:blank" }).targetId
  browser.session = browser:send("Target.attachToTarget", { targetId = target, flatten = true }).sessionId
  for _, domain in ipairs { "Runtime", "Log", "Network" } do
    browser:send(domain .. ".enable")
  end
  return browser
end

return chromium
