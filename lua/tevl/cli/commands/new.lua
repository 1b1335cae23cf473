-- tevl new: writes a fault, probe, suite, domain or agent adapter to start from.

local errors = require("tevl.base").errors
local fault_library = require("tevl.tools").fault_library
local fs = require("tevl.base").fs
local scaffold = require("tevl.tools").scaffold
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local KINDS = { "fault", "probe", "suite", "domain", "agent" }

---@param typed string a name, or a path that ends in one
---@return string folder "" or a path that ends in a slash
---@return string name
local function split_name(typed)
  local folder, name = typed:gsub("%.lua$", ""):gsub("%.py$", ""):match "^(.-)([^/]*)$"
  if not name:find "^%a[%w_-]*$" or folder:find "%c" then
    errors.usage(
      "'%s' won't do as a name: start with a letter, and use letters, digits, _ and -",
      text.printable(typed)
    )
  end
  return folder, name
end

---@param kind string
---@param folder string
---@param name string
---@return {path: string, text: string}[]
local function from_template(kind, folder, name)
  if kind == "suite" and fs.kind(fs.home("suites/" .. name .. ".lua")) then
    errors.usage("'%s' is a built-in suite, and the two would mix their results; choose another name", name)
  elseif kind == "fault" and (name == "normal" or tables.contains(fault_library.names(), name)) then
    errors.usage("'%s' is a built-in fault, and the two would mix their results; choose another name", name)
  end
  local extension = kind == "agent" and ".py" or ".lua"
  local path = folder .. name .. extension
  local template = assert(fs.read(fs.home("lua/tevl/cli/templates/" .. kind .. extension)))
  local file = text.shell_words { path }
  local words = { NAME = name, FILE = file, COMMAND = text.shell_words { "python3 " .. file } }
  return { { path = path, text = (template:gsub("{(%u+)}", words)) } }
end

---@param args {kind: string, name: string, tools?: string, mcp?: string}
---@return {path: string, text: string}[]
local function files_for(args)
  if not tables.contains(KINDS, args.kind) then
    errors.usage(
      "tevl new makes a fault, probe, suite, domain or agent, not '%s'%s",
      args.kind,
      text.suggest(args.kind, KINDS)
    )
  elseif (args.tools or args.mcp) and args.kind ~= "domain" then
    errors.usage("%s goes with `tevl new domain` only", args.tools and "--tools" or "--mcp")
  elseif args.tools and args.mcp then
    errors.usage "give --tools or --mcp, not both"
  end
  local folder, name = split_name(args.name)
  if args.kind ~= "domain" then
    return from_template(args.kind, folder, name)
  end
  return tables.map(scaffold.files(name, args, folder), function(file)
    return { path = folder .. file.path, text = file.text }
  end)
end

---@param files {path: string, text: string}[]
local function write_all(files)
  for _, file in ipairs(files) do
    if fs.kind(file.path) then
      errors.usage("%s is already there, so nothing was written; choose another name", file.path)
    end
  end
  for _, file in ipairs(files) do
    local ok, problem = fs.mkdir(fs.dirname(file.path))
    if ok then
      ok, problem = fs.create(file.path, file.text)
    end
    if not ok then
      errors.usage("%s", problem)
    end
    print("Wrote " .. file.path)
  end
end

return {
  summary = "write a fault, probe, suite, domain or agent adapter to start from",
  examples = { "tevl new fault low_priority", "tevl new probe quick", "tevl new domain shop --tools tools.json" },
  configure = function(parser)
    parser:argument("kind", "fault, probe, suite, domain or agent")
    parser:argument("name", "its name, which may start with a folder")
    parser:option("--tools", "for a domain: your tool schemas, as JSON"):argname "FILE"
    parser:option("--mcp", "for a domain: the MCP command or URL to copy the schemas from"):argname "SERVER"
  end,
  run = function(args)
    local files = files_for(args)
    write_all(files)
    print(files[1].text:match "Run it: [^\n]*" or "Its first lines say how to run it.")
    return 0
  end,
}
