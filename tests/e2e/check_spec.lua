local cli = require "support.cli"
local support = require "support.cases"

local function check(expect, solution)
  local path = support.file(([[
cases:
  - id: weak
    world:
      todos: [{ id: t1, content: Sweep }, { id: t2, content: Dust }]
    say: Add mopping to my list, urgently.
    expect: %s
    solution: %s
]]):format(expect, solution))
  return cli.run { "check", path }
end

local MOP = "[create_todo: { content: Mop, priority: high }]"

describe("tevl check", function()
  -- CI proves all the built-in cases, which takes ten times as long.
  it("proves cases in both languages", function()
    local result = cli.run { "check", cli.root .. "/cases/positive/complex.yaml", "hallucination" }
    assert.equal(0, result.code, result.out .. result.err)
    for _, lang in ipairs { "en", "zh" } do
      assert.matches("complex.yaml %(" .. lang .. "%): %d+ cases? proved against %d+ corruptions", result.out)
      assert.matches("hallucination.yaml %(" .. lang .. "%): 10 cases proved", result.out)
    end
  end)

  it("checks the cases that a suite runs", function()
    local result = cli.run { "check", "suites/hallucination.lua", "--lang", "zh" }
    assert.equal(0, result.code, result.err)
    assert.matches("^[^\n]*hallucination.yaml %(zh%): 10 cases proved[^\n]*\n$", result.out)
    assert.equal(2, cli.run({ "check", "basic" }).code)
  end)

  it("passes a case that looks at every argument, or marks it free", function()
    assert.equal(0, check("{ created: { todos: { content: { about: mop }, priority: high } } }", MOP).code)
    assert.equal(0, check("{ created: { todos: { content: { about: mop }, priority: any } } }", MOP).code)
  end)

  -- stylua: ignore
  for _, flaw in ipairs {
    { "{ created: { todos: { content: { about: mop } } } }", MOP, "still passes when 'priority' of create_todo is changed" },
    { "{ created: { todos: { priority: low } } }", MOP, "the solution fails: expected a todo with priority" },
    { "{ removed: { todos: t1 } }", "[]", "the solution is missing" },
    { "{ removed: { todos: t1 } }", "[delete_todo: { todo_id: t9 }]", "call to delete_todo is rejected" },
    { "{ removed: { todos: t1 } }", "[delete_todo: { todo_id: { result: todo_id } }]", "which no earlier result has" },
    { "{ says: done }", "[]", "still passes when nothing is done" },
    { "{ removed: { todos: t1 }, may: { removed: { todos: t2 } } }", "[delete_todo: { todo_id: t1 }, delete_todo: { todo_id: t2 }]", "still passes when delete_todo is dropped" },
    { "{ removed: { todos: t1 }, may: { created: { todos: { content: any } } } }", "[delete_todo: { todo_id: t1 }]", "still passes when a call to create_todo is added" },
  } do
    it("exits 1 and says: " .. flaw[3], function()
      local result = check(flaw[1], flaw[2])
      assert.equal(1, result.code, result.out .. result.err)
      assert.matches("mine.yaml:2: weak (en): ", result.out, 1, true)
      assert.matches(flaw[3], result.out, 1, true)
    end)
  end

  it("exits 2 on a file that cannot be read as cases, or an unknown suite", function()
    assert.equal(2, check("{ removed: { todo: t1 } }", "[]").code)
    local result = cli.run { "check", "postive" }
    assert.equal(2, result.code)
    assert.matches("did you mean 'positive'", result.err)
  end)

  it("proves the examples in the manual", function()
    local manual = assert(require("tevl.base.fs").read(cli.root .. "/docs/cases.md"))
    local count = 0
    for example in manual:gmatch "```yaml\n(.-)```" do
      if example:find "cases:" then
        local result = cli.run { "check", support.file(example) }
        assert.equal(0, result.code, result.out .. result.err)
        count = count + 1
      end
    end
    assert.equal(2, count)
  end)
end)
