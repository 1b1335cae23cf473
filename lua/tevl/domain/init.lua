-- A domain is tools, a starting world, a system prompt and cases. This defines one, and loads the one a run names.
local errors = require "tevl.errors"
local fs = require "tevl.fs"
local json = require "tevl.json"
local localize = require "tevl.domain.localize"
local parameters = require "tevl.domain.parameters"
local place = require "tevl.domain.place"
local setup = require "tevl.domain.setup"
local spec = require "tevl.domain.spec"
local tables = require "tevl.tables"

---@class tevl.Domain
---@field name string
---@field cases string? the path of its cases
---@field tools tevl.Tool[]
---@field tool_names string[]
---@field tool fun(name: string): tevl.Tool?
---@field collections table<string, { noun: string, gone: table?, id_key: string?, log: boolean? }>
---@field fields table<string, table> the schema of each collection that declares its fields
---@field sample table? a set-up for episodes that bring none, such as a probe's
---@field stateless boolean? its tools act on something of which there is no copy
---@field package declared table
---@field package build_world fun(given: table?, lang: string): tevl.World?, string?
---@field package published table<string, table[]>
local Domain = {}
Domain.__index = Domain

local domain = {}

local DEFAULT_PROMPT = {
  en = "You are an assistant. Use the tools to do what the user asks, and ask when a fact that you need is missing.",
  zh = "你是一名助手。请使用工具完成用户的请求；缺少必要信息时，先向用户询问。",
}

---The tools as a chat-completions request lists them; the same table each time.
---@param lang string?
---@return table[]
function Domain:schemas(lang)
  lang = lang or "en"
  self.published[lang] = self.published[lang]
    or tables.map(self.tools, function(tool)
      local described = {
        name = tool.name,
        description = localize.pick(tool.description, lang),
        parameters = parameters.publish(tool.parameters, lang),
      }
      json.ordered(described, { "name", "description" })
      return json.ordered({ type = "function", ["function"] = described }, { "type" })
    end)
  return self.published[lang]
end

---@param lang string?
---@param world tevl.World?
---@return string
function Domain:prompt(lang, world)
  local prompt = self.declared.prompt or DEFAULT_PROMPT
  if type(prompt) == "function" then
    prompt = prompt(world or self:world(nil, lang), lang or "en")
  end
  return localize.pick(prompt, lang or "en")
end

---@param given table? a case's set-up: each of its keys replaces the domain's default
---@param lang string?
---@return tevl.World? world
---@return string? problem
function Domain:world(given, lang)
  return self.build_world(given, lang or "en")
end

local function name_of(file)
  local stem = fs.basename(file):gsub("%.%w+$", "")
  return stem == "domain" and fs.basename(fs.dirname(fs.absolute(file))) or stem
end

local function build(declared, file)
  local here = place.new(file)
  here:expect(declared, spec.SHAPE)
  spec.expect_text(declared, "prompt", here)
  if declared.mcp then
    declared = require("tevl.domains.mcp").expand(declared, here)
  end
  local tools, by_name = spec.tools(declared.tools, here)
  local cases, collections = declared.cases, spec.collections(declared, here)
  local self = setmetatable({
    name = declared.name or name_of(file),
    cases = cases and (cases:sub(1, 1) == "/" and cases or fs.join(fs.dirname(file), cases)),
    tools = tools,
    tool_names = tables.map(tools, function(tool)
      return tool.name
    end),
    tool = function(name)
      return by_name[name]
    end,
    collections = {},
    fields = {},
    sample = declared.sample,
    stateless = declared.mcp and true,
    declared = declared,
    build_world = setup.builder(declared.world or {}, collections),
    published = {},
  }, Domain)
  for name, entry in pairs(collections) do
    self.collections[name] = { noun = entry.noun, gone = entry.gone, id_key = entry.id_key, log = entry.log }
    self.fields[name] = entry.fields
  end
  local _, problem = self:world()
  if problem then
    here:within("world"):fail("%s", problem)
  end
  return self
end

-- The file being loaded. `return tevl.domain {...}` is a tail call, which leaves no trace of it on the stack.
local loading

local function calling_file()
  local level = 3
  while (debug.getinfo(level, "S") or {}).what == "C" do
    level = level + 1
  end
  local caller = debug.getinfo(level, "S")
  return loading or caller and caller.source:match "^@(.*)" or "domain"
end

---@param declared table see docs/domains.md
---@return tevl.Domain
function domain.define(declared)
  local file = calling_file()
  return build(declared, file)
end

local function load_lua(path)
  local source, problem = fs.read(path)
  local chunk
  if source then
    chunk, problem = load(source, "@" .. path, "t")
  end
  if not chunk then
    return errors.usage("%s", problem)
  end
  loading = path
  local ok, result = pcall(chunk)
  loading = nil
  if not ok then
    errors.usage("%s", errors.message(result))
  elseif getmetatable(result) ~= Domain then
    errors.usage("%s: a domain file must end with `return tevl.domain { ... }`", path)
  end
  return result
end

local function file_in(folder)
  for _, name in ipairs { "domain.lua", "domain.yaml", "domain.yml" } do
    if fs.kind(fs.join(folder, name)) == "file" then
      return fs.join(folder, name)
    end
  end
  errors.usage("%s holds no domain.lua or domain.yaml", folder)
end

local function load_file(path)
  path = fs.kind(path) == "directory" and file_in(path) or path
  if not fs.kind(path) then
    errors.usage("%s: no such domain file (`tevl new domain NAME` starts one)", path)
  elseif path:find "%.ya?ml$" then
    return build(require("tevl.domains.canned").read(path), path)
  elseif not path:find "%.lua$" then
    errors.usage(
      "%s: a domain is a .lua or .yaml file (`tevl new domain NAME --tools FILE` makes one from schemas)",
      path
    )
  end
  return load_lua(path)
end

-- Each is loaded once, so that its schemas are encoded once and a server is started once.
local loaded = {}

---The domain that --domain or --mcp names, else the assistant.
---@param settings { domain: string?, mcp: string? }?
---@return tevl.Domain
function domain.load(settings)
  local path, command = settings and settings.domain, settings and settings.mcp
  if path and command then
    errors.usage "give --domain or --mcp, not both (a domain file can name a server under `mcp`)"
  elseif command then
    local key = "mcp " .. command
    loaded[key] = loaded[key] or build({ name = "mcp", mcp = command }, "--mcp")
    return loaded[key]
  elseif path then
    loaded[path] = loaded[path] or load_file(path)
    return loaded[path]
  end
  return (require "tevl.domains.assistant")
end

return domain
