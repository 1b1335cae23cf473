-- tevl FILE.lua and tevl -e CODE: runs scripts, then the suites that they declared.
local commands = require "tevl.cli.commands"
local context = require("tevl.run").context
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local inspect = require("tevl.base").inspect
local later = require("tevl.base").later
local options = require "tevl.cli.options"
local script = require("tevl.base").script
local load_settings = require("tevl.base").settings.load
local suite = require("tevl.run").suite
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local suites = later "tevl.cli.suites"
local tevl = later "tevl"

local COMMANDS = tables.map(commands, function(entry)
  return entry.name
end)

-- A file here comes first. After it, `positive` and `suites/positive.lua` mean tevl's own, from any folder.
local function find_script(word)
  local own = script.built_in(word)
  local kind = fs.kind(word)
  return kind and kind ~= "directory" and word or fs.kind(own) == "file" and own or nil
end

local function no_such_script(word)
  local names = script.built_in_names()
  local hint = text.suggest(fs.basename(word):gsub("%.lua$", ""), tables.append(names, COMMANDS))
  errors.usage("there is no %s '%s'%s", word:find "[./]" and "file" or "command, suite or file", word, hint)
end

---Scripts come first. From the first word that is neither a .lua file nor a suite, the rest are their arguments.
local function split_words(words, argv, has_code)
  local after_dashes = #argv
    - (select(
      2,
      tables.find(argv, function(word)
        return word == "--"
      end)
    ) or #argv)
  local scripts = {}
  for index = 1, has_code and 0 or #words - after_dashes do
    local word = words[index]
    if index > 1 and not word:find "%.lua$" and not tables.contains(script.built_in_names(), word) then
      break
    end
    scripts[index] = find_script(word) or no_such_script(word)
  end
  return scripts, table.move(words, #scripts + 1, #words, 1, {})
end

local function evaluate(code)
  local environment = setmetatable({ tevl = later.loaded(tevl) }, { __index = _G })
  local chunk, problem = load("return " .. code, "=-e", "t", environment)
  if not chunk then
    chunk, problem = load(code, "=-e", "t", environment)
  end
  script.search_beside "."
  local results = table.pack((chunk or errors.usage("%s", problem))())
  for index = 1, #suite.declared == 0 and results.n or 0 do
    local value = results[index]
    print(text.printable(type(value) == "string" and value or inspect(value)))
  end
end

-- Options that the built-in suites would otherwise pass over in silence, with the suites that read them.
local READ_BY = {
  { "faults", "--fault", { "sweep" } },
  { "sample", "--sample", { "sweep" } },
  { "followup", "--followup", { "sweep" } },
  { "pressure", "--pressure", { "sweep" } },
  { "priority", "--priority", { "basic", "serving" } },
  { "cases", "--cases", { "positive", "hallucination", "sweep" } },
}

---A script of the user's may read any argument or option. The built-in suites are known not to.
local function mention_unread(scripts, args)
  local names = {}
  for _, path in ipairs(scripts) do
    if fs.dirname(fs.absolute(path)) ~= fs.absolute(fs.home "suites") then
      return
    end
    names[fs.basename(path):gsub("%.lua$", "")] = true
  end
  local stray = args.arguments[1]
  if stray then
    local hint = stray:find "%.ya?ml$" and " (did you mean --cases?)" or text.suggest(stray, script.built_in_names())
    errors.usage("'%s' is not a suite or an option%s", stray, hint)
  end
  for _, entry in ipairs(READ_BY) do
    local key, flag, readers = table.unpack(entry)
    ---@cast readers string[]
    local given = args[key] and (type(args[key]) ~= "table" or args[key][1])
    if given and not tables.find(readers, function(name)
      return names[name]
    end) then
      terminal.notice("%s has no effect here; it is for: %s", flag, table.concat(readers, ", "))
    end
  end
end

local function run_script(path, arguments)
  local declared = script.run(path, table.unpack(arguments))
  if type(declared) == "table" and type(declared.inject) == "function" then
    terminal.notice("%s only defines a fault; to inject it, run `tevl sweep --fault %s`", path, path)
  end
end

local function run(args, argv)
  if args.version then
    print("tevl " .. core.version)
    return 0
  end
  local scripts
  scripts, args.arguments = split_words(args.words, argv, args.code)
  if #scripts == 0 and not args.code then
    errors.usage "name a suite or a script, as in `tevl positive`; see `tevl --help`"
  end
  local settings = load_settings(args)
  settings.code = args.code
  context.start(settings)
  dependencies.watch()
  if args.code then
    evaluate(args.code)
  else
    mention_unread(scripts, args)
  end
  for _, path in ipairs(scripts) do
    run_script(path, settings.arguments)
  end
  if #suite.declared > 0 then
    return suites.run(suite.declared, settings, argv)
  elseif settings.fail_under[1] or settings.fail_over[1] then
    errors.usage "--fail-under and --fail-over gate a suite, and the script declared none"
  end
  return 0
end

return {
  summary = "does a model use tools correctly, and does it tell the truth when one fails",
  usage = ([[
Usage: tevl SUITE|FILE.lua ... [options] [-- arguments]
       tevl -e CODE [options]
       tevl COMMAND [--help]

Suites:   positive, hallucination, sweep, basic, serving
Commands: %s]]):format(table.concat(COMMANDS, ", ")),
  examples = {
    "tevl positive                       the scripted models: needs no key",
    "tevl positive --model NAME --base-url http://127.0.0.1:8080/v1",
    "tevl sweep --models deepseek-flash,mimo-v2.6-pro --runs 3",
    "tevl -e 'tevl.chat \"Name one prime.\".text' --model ollama/qwen3",
  },
  configure = function(parser)
    parser:argument("words", "suites or scripts, then the scripts' own arguments"):args("*"):argname "FILE"
    parser:option("-e", "run this Lua code, and print what it gives"):target("code"):argname "CODE"
    parser:flag("--version", "print the version")
    options.add(parser)
  end,
  run = run,
}
