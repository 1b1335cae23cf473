-- Each documented helper, with the result that the manual gives for it.
local tevl = require "tevl"
local calendar, fs, json, tables, text = tevl.calendar, tevl.fs, tevl.json, tevl.tables, tevl.text

assert(json.encode { b = json.null, a = json.array() } == '{"a":[],"b":null}' and not json.decode "{")
assert(tevl.yaml.decode("at: 15:30").at == "15:30" and tevl.yaml.encode { a = 1 } == "a: 1\n")
assert(fs.write("note.yaml", "a: no") and tevl.yaml.load("note.yaml").a == "no" and fs.read "note.yaml" == "a: no")
assert(fs.kind(fs.home "lua") == "directory" and fs.list(".")[1] and fs.walk(".")[1] and fs.join("a", "b") == "a/b")

local writer = assert(tevl.jsonl.create "notes.jsonl")
assert(writer:write { n = 1 } and writer:close() and not tevl.jsonl.create "notes.jsonl")
assert(tevl.jsonl.append "notes.jsonl"):close()
local total = 0
tevl.jsonl.each("notes.jsonl", function(record)
  total = total + record.n
end)
assert(total == 1 and tevl.inspect { 1 } == "{ 1 }")

assert(calendar.time "3 pm" == "15:00" and calendar.date("tomorrow", "2026-04-10 14:30") == "2026-04-11")
assert(calendar.weekday "Mon" == "monday" and calendar.weekday_of "2026-04-10" == "friday")
assert(calendar.add_days("2026-04-30", 1) == "2026-05-01")
assert(calendar.add_minutes("2026-04-10 23:30", 45) == "2026-04-11 00:15")

assert(text.fold "ＡB" == "ab" and text.trim " a " == "a" and text.split("a,b", ",")[2] == "b")
assert(text.replace("a.b", ".", "-") == "a-b" and text.distance("tea", "sea") == 1 and text.width "茶" == 2)
assert(text.pad("a", 2) == "a " and text.truncate("teapot", 4) == "tea…" and text.printable "\27" ~= "\27")

assert(tables.equal(tables.map({ 1 }, tostring), { "1" }) and tables.filter({ "1", "a" }, tonumber)[2] == nil)
assert(tables.find({ "a", "1" }, tonumber) == "1" and tables.contains({ 1 }, 1) and tables.set({ "a" }).a)
assert(tables.keys({ b = 1, a = 1 })[1] == "a" and tables.merge({ a = 1 }, { a = 2 }).a == 2)
assert(tables.assign({ a = 1 }, { a = 2 }).a == 2 and tables.fill({ a = 1 }, { a = 2 }).a == 1)
assert(tables.copy({ { 1 } })[1][1] == 1)

local world = { items = {} }
assert(tevl.world.find(world.items, tevl.world.add(world, "items", { name = "tea" }).id).name == "tea")
assert(#tevl.faults.builtin() >= 18 and tevl.fields.basic and tevl.sweep.as_written)
assert(tevl.map({ 0.001 }, function(seconds)
  tevl.sleep(seconds)
  return "slept"
end)[1] == "slept")

local tamper = tevl.tamper
local late = tevl.fault {
  name = "late",
  inject = function(call, proceed)
    assert(tamper.text_field(call) == "content" and not tamper.id_field(call) and not tamper.removes(call))
    assert(tamper.fields(call)[2] == "time" and not tamper.failed(tamper.rehearse(call, proceed)))
    assert(tamper.mismatches(call)[1].time)
    return tamper.try(call, proceed, { { time = tamper.shift(call.args.time, 60) } })
  end,
}
print(tevl.agent({ "Remind me at 16:00 to stretch.", fault = late }).tool_responses[1])
