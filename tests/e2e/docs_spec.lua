local cli = require "support.cli"
local fs = require "tevl.fs"
local process = require "tevl.process"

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
    for _, option in ipairs(require "tevl.settings.options") do
      for flag in option.flags:gmatch "%S+" do
        assert.matches("`" .. flag, page, 1, true)
      end
    end
    for _, command in ipairs(require "tevl.cli.commands") do
      assert.matches("[ `]" .. command .. "[ `]", page)
    end
  end)

  it("describes every name of the Lua API, and editors can complete each", function()
    local page, source = fs.read(fs.home "docs/lua.md"), fs.read(fs.home "lua/tevl/init.lua")
    for name in require "tevl.inspect"(require "tevl"):match("tevl: (.*)"):gmatch "%l+" do
      assert.matches("tevl%." .. name .. "%f[%A]", page)
      assert(
        source:find("\n---@field " .. name .. " ", 1, true) or source:find('"\ntevl.' .. name .. " =", 1, true),
        name
      )
    end
  end)

  -- The other pages' examples need a server or files, and are run beside the tests of their subject.
  for _, name in ipairs { "README.md", "docs/cli.md" } do
    it("has commands in " .. name .. " that run", function()
      local cwd, commands = cli.tempdir(), {}
      for block in fs.read(fs.home(name)):gmatch "```sh\n(.-)```" do
        for line in block:gmatch "[^\n]+" do
          local offline = (line:find "^%.?/?tevl " or line:find "^echo ") and not line:find "NAME"
          commands[#commands + 1] = offline and line:gsub("^%./", "") or nil
        end
      end
      assert.is_true(#commands >= 3)
      local env = { PATH = fs.dirname(cli.binary) .. ":" .. os.getenv "PATH", HOME = cwd }
      local shell <close> =
        process.spawn { "sh", "-exc", table.concat(commands, "\n"), cwd = cwd, env = env, stderr = "pipe" }
      local _, err = shell:read_all()
      assert.equal(0, shell:wait(), err)
    end)
  end
end)
