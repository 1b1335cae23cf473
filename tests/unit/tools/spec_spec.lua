local assistant = require "tevl.tools.assistant"
local cli = require "support.cli"
local spec = require "tevl.tools.injection.spec"
local support = require "support.faults"
local tables = require "tevl.base.tables"

local function parse(value)
  return spec.parse(value, assistant)
end

local function aimed(part)
  return tables.filter(assistant.tool_names, function(name)
    return part.tools[name]
  end)
end

describe("a fault's spec", function()
  it("aims at every write by default, and at no read", function()
    local tools = parse("error").parts[1].tools
    assert.same({ true, true, false }, { tools.create_schedule, tools.bash, tools.list_schedules })
  end)

  it("sets tools, a trigger and typed options", function()
    local part = parse("timezone_shift:tool=create_todo|list_todos,when=once,hours=-5").parts[1]
    assert.same({ "create_todo", "list_todos" }, aimed(part))
    assert.same({ once = true }, part.trigger)
    assert.equal(-5, part.options.hours)
  end)

  it("keeps commas, colons and signs that belong to a value", function()
    assert.equal("full: sorry, really", parse("error:message=full: sorry, really,when=2").parts[1].options.message)
    assert.equal(2, #parse("timezone_shift:hours=+8+timeout").parts)
  end)

  it("names a file's fault by its own name, and hashes its code and options", function()
    local path = support.file("mine", "return {}")
    assert.equal("mine:when=2+timeout", parse(path .. ":when=2+timeout").name)
    assert.not_equal(parse(path).hash, parse(path .. ":when=2").hash)
    assert.not_equal(parse(path).hash, parse(support.file("mine", "return { 1 }")).hash)
    assert.equal(parse(path).hash, parse(support.file("mine", "return {}")).hash)
  end)

  it("reads a list, without repeats", function()
    local specs = spec.parse_all({ "error:tool=bash,when=once,timeout", "timeout" }, assistant)
    assert.same({ "error:tool=bash,when=once", "timeout" }, { specs[1].name, specs[2].name, specs[3] })
  end)

  it("refuses two faults of one name", function()
    local message = support.failure(spec.parse_all, { "error", support.file("error", "return {}") }, assistant)
    assert.matches("two different faults are named 'error'", message, 1, true)
  end)

  for value, expected in pairs {
    ["silent_drip"] = "unknown fault 'silent_drip' (did you mean 'silent_drop'?)",
    ["error+"] = "unknown fault ''",
    ["error:tool=create_shedule"] = "no tool 'create_shedule' (did you mean 'create_schedule'?)",
    ["error:when=sometimes"] = "'when' must be always, once",
    ["error:when=0"] = "'when' must be always, once",
    ["error:when=150%"] = "'when' must be always, once",
    ["error:once"] = "expected OPTION=VALUE, not 'once'",
    ["timeout:seconds=3"] = "fault 'timeout' has no option 'seconds'",
    ["timezone_shift:hours=many"] = "'hours' must be a number, not 'many'",
    ["absent.lua"] = "absent.lua: No such file",
  } do
    it("explains " .. value, function()
      assert.matches(expected, support.failure(parse, value), 1, true)
    end)
  end

  it("places a mistake in a fault's file", function()
    assert.matches("bad%.lua:5:", support.failure(parse, support.file("bad", "return return")))
    local typo = support.failure(parse, support.file("typo", "return {}", 'tool = "bash",'))
    assert.matches("typo%.lua:%d+: tevl.fault: unknown field 'tool' %(did you mean 'tools'", typo)
    local empty = support.failure(parse, cli.write(cli.tempdir() .. "/empty.lua", "return 1"))
    assert.matches("empty.lua: a fault's file must end with", empty, 1, true)
  end)
end)

describe("a fault's file", function()
  it("can require a module beside it", function()
    local folder = cli.tempdir()
    cli.write(folder .. "/lost_answer.lua", "return function() return {} end")
    local source = 'return require("tevl").fault { name = "lost", inject = require "lost_answer" }'
    assert.equal("lost", parse(cli.write(folder .. "/lost.lua", source)).name)
  end)
end)
