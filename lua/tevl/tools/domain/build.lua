-- A domain is tools, a starting world, a system prompt and cases. This builds one from what its author declared.
local check = require("tevl.base").check
local fs = require("tevl.base").fs
local later = require("tevl.base").later
local localize = require "tevl.tools.domain.localize"
local published = require "tevl.tools.domain.published"
local setup = require "tevl.tools.domain.setup"
local spec = require "tevl.tools.domain.spec"
local tables = require("tevl.base").tables
local value_types = require "tevl.tools.domain.value_types"

local mcp = later "tevl.tools.mcp"

---@class tevl.Domain
---@field name string
---@field cases string? the path of its cases
---@field tools tevl.Tool[]
---@field tool_names string[]
---@field tool fun(name: string): tevl.Tool?
---@field collections table<string, { noun: string, gone: table?, id_key: string?, log: boolean? }>
---@field has_unlisted boolean some of those are logs that a world lists only once they are written to
---@field fields table<string, table> the schema of each collection that declares its fields
---@field type_of fun(place: tevl.Place): "text"|"number"|nil what a value in a case file stands for
---@field sample table? a set-up for episodes that bring none, such as a probe's
---@field stateless boolean? its tools act on something of which there is no copy
---@field concurrent boolean? whether episodes may share that thing; by default, if none can write to it
---@field package reset_server fun()?
---@field package instructions string? a server's, for the model
---@field guess (fun(message: string): { name: string, args: table }?)? a likely call, for the scripted models
---@field clock { tool: string, field: string }? the read that tells the time, and where its result has it
---@field habits { reads: table<string, true>, creates: table<string, true> }? what counts as looking, and as creating
---@field package declared table
---@field package build_world fun(given: table?, lang: string): tevl.World?, string?
---@field package published table<string, table[]>
---@field package spelled table<string, table[]>
local Domain = {}
Domain.__index = Domain

local build = {}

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
      return published.tool(tool, lang)
    end)
  return self.published[lang]
end

---The same domain, less some of its tools.
---@param names string[]
---@return tevl.Domain
function Domain:without(names)
  local function is_kept(tool)
    return tool and not tables.contains(names, tool.name)
  end
  local less = tables.merge(self, { tools = tables.filter(self.tools, is_kept), published = {}, spelled = {} })
  less.tool_names = tables.filter(self.tool_names, function(name)
    return is_kept(self.tool(name))
  end)
  function less.tool(name)
    return is_kept(self.tool(name)) and self.tool(name) or nil
  end
  return setmetatable(less, Domain)
end

---What canned tools spell out: their results, and the arguments that each is for. Do not edit them.
---@param lang string?
---@return table[]
function Domain:examples(lang)
  lang = lang or "en"
  if self.spelled[lang] then
    return self.spelled[lang]
  end
  local examples = {}
  for _, tool in ipairs(self.tools) do
    for _, branch in ipairs(tool.canned or {}) do
      examples[#examples + 1] = not branch.refuses and { branch.when or {}, localize.pick(branch.result, lang) } or nil
    end
  end
  self.spelled[lang] = examples
  return examples
end

---@param lang string?
---@param world tevl.World?
---@param other string? a prompt to use in its place, in which `{{prompt}}` stands for it
---@return string
function Domain:prompt(lang, world, other)
  if other then
    return (other:gsub("{{prompt}}", function()
      return self:prompt(lang, world)
    end))
  end
  local prompt = self.declared.prompt or DEFAULT_PROMPT
  if type(prompt) == "function" then
    prompt = prompt(world or self:world(nil, lang), lang or "en")
  end
  prompt = localize.pick(prompt, lang or "en")
  return self.instructions and prompt .. "\n\n" .. self.instructions or prompt
end

---@param given table? a case's set-up: each of its keys replaces the domain's default
---@param lang string?
---@return tevl.World? world
---@return string? problem
function Domain:world(given, lang)
  return self.build_world(given, lang or "en")
end

---Readies the domain's server, if it has one, for an episode.
function Domain:reset()
  if self.reset_server then
    self.reset_server()
  end
end

local function name_of(file)
  local stem = fs.basename(file):gsub("%.%w+$", "")
  return stem == "domain" and fs.basename(fs.dirname(fs.absolute(file))) or stem
end

---@param declared table see docs/domains.md
---@param file string where it was written, for errors and relative paths
---@param settings tevl.Settings? the command's, which name the keys that a server must not get
---@return tevl.Domain
function build.domain(declared, file, settings)
  local input = check.source(declared, file, "a domain")
  input:fields(spec.SHAPE)
  if declared.mcp then
    input.value = mcp.expand(input, settings)
  end

  local tools, by_name = spec.tools(input)
  published.name(tools, by_name)
  published.warn(tools)
  local cases, collections = declared.cases, spec.collections(input)
  local self = setmetatable({
    name = declared.name or name_of(file),
    cases = cases and fs.join(fs.dirname(file), cases),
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
    stateless = declared.mcp and true or declared.real,
    concurrent = input.value.concurrent,
    reset_server = input.value.reset_server,
    instructions = input.value.instructions,
    declared = declared,
    build_world = setup.builder(declared.world or {}, collections),
    published = {},
    spelled = {},
  }, Domain)
  for name, entry in pairs(collections) do
    self.collections[name] = { noun = entry.noun, gone = entry.gone, id_key = entry.id_key, log = entry.log }
    self.fields[name] = entry.fields
  end
  local start, problem = self:world()
  start = start or input:child("world"):fail("%s", problem)
  self.has_unlisted = tables.find(tables.keys(collections), function(name)
    return not start[name]
  end) ~= nil
  self.type_of = value_types.of(tools, self.fields, start)
  return self
end

---@param value any
---@return boolean
function build.is_domain(value)
  return getmetatable(value) == Domain
end

return build
