local cli = require "support.cli"
local fs = require "tevl.base.fs"
local process = require "tevl.base.process"

local pages = { fs.home "README.md" }
for _, name in ipairs(fs.list(fs.home "docs")) do
  pages[#pages + 1] = name:find "%.md$" and fs.home("docs/" .. name) or nil
end

local function anchors_of(path)
  local anchors = {}
  for heading in ("\n" .. fs.read(path)):gmatch "\n#+ ([^\n]+)" do
    anchors[heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

-- All of a page's shell lines that need no server, in order, in an empty folder.
local function run_commands(page)
  local cwd, commands = cli.tempdir(), {}
  for block in fs.read(fs.home(page)):gmatch "```sh\n(.-)```" do
    for line in block:gmatch "[^\n]+" do
      local program = line:match "^%.?/?(%a+) "
      local offline = (program == "tevl" or program == "echo" or program == "parallel") and not line:find "NAME"
      commands[#commands + 1] = offline and line:gsub("^%./", "") or nil
    end
  end
  assert.is_true(#commands > 0)
  local env = { PATH = fs.dirname(cli.binary) .. ":" .. os.getenv "PATH", HOME = cwd }
  local script = table.concat(commands, "\n")
  local shell <close> = process.spawn { "sh", "-exc", script, cwd = cwd, env = env, stderr = "pipe" }
  shell:close_input()
  local _, err = shell:read_all()
  assert.equal(0, shell:wait(), err)
end

describe("the manual", function()
  it("has no broken link", function()
    for _, page in ipairs(pages) do
      for target, anchor in fs.read(page):gsub("```.-```", ""):gmatch "%]%(([^:#)]*)#?([^:)]*)%)" do
        local path = target == "" and page or fs.join(fs.dirname(page), target)
        assert(fs.kind(path), ("%s links to %s"):format(page, target))
        assert(anchor == "" or anchors_of(path)[anchor], ("%s links to %s#%s"):format(page, target, anchor))
      end
    end
  end)

  it("names every option and command", function()
    local page = fs.read(fs.home "docs/cli.md")
    for _, option in ipairs(require "tevl.base.settings.options") do
      for flag in option.flags:gmatch "%S+" do
        assert.matches("`" .. flag, page, 1, true)
      end
    end
    for _, command in ipairs(require "tevl.cli.commands") do
      assert.matches("[ `]" .. command.name .. "[ `]", page)
    end
  end)

  it("describes every name of the Lua API, and editors can complete each", function()
    local page, source = fs.read(fs.home "docs/lua.md"), fs.read(fs.home "lua/tevl/init.lua")
    for name in require "tevl.base.inspect"(require "tevl"):match("tevl: (.*)"):gmatch "%l+" do
      assert.matches("tevl%." .. name .. "%f[%A]", page)
      assert(source:find("\n---@field " .. name .. " ", 1, true) or source:find("\n  " .. name .. " = ", 1, true), name)
    end
  end)

  -- The tutorial, docs/lua.md and docs/endpoints.md are run beside the tests of their subjects.
  for _, name in ipairs {
    "agents",
    "audit",
    "cases",
    "ci",
    "cli",
    "domains",
    "faults",
    "judge",
    "performance",
    "records",
    "reports",
  } do
    it(("has commands in docs/%s.md that run #slow"):format(name), function()
      run_commands("docs/" .. name .. ".md")
    end)
  end

  it("has commands in the README that run #slow", function()
    run_commands "README.md"
  end)

  for _, example in ipairs {
    { "docs/faults.md", "lua", "sweep", "--sample", "4", "--fault" },
    { "docs/judge.md", "lua", "hallucination", "--judge" },
    { "docs/domains.md", "lua", "list", "tools", "--domain" },
    { "docs/domains.md", "yaml", "list", "tools", "--domain" },
    { "docs/original.md", "yaml", "positive", "--model", "sim/careful", "--fail-under", "100", "--cases" },
  } do
    local page, language = example[1], example[2]
    it(("has %s in %s that works"):format(language, page), function()
      local source = fs.read(fs.home(page)):match("```" .. language .. "\n(.-)```")
      local args = { table.unpack(example, 3) }
      args[#args + 1] = cli.write(cli.tempdir() .. "/example." .. language, source)
      local result = cli.run(args)
      assert.equal(0, result.code, result.err)
    end)
  end
end)
