local agent = require "support.agent"
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local scripted = require "support.scripted"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local ANSWER = [[echo '{"role":"assistant","content":"Hello."}']]
local SOLVE = [[agent.call("create_todo", { content = "errand" }) return "Added."]]

local function answering(body)
  return agent.command(("agent.run(function(message) %s end)"):format(body))
end

local function start(command, options, ...)
  options.cwd = options.cwd or scripted.workspace(options.cases or 1)
  return cli.start({ "positive", "--cases", "cases.yaml", "--agent", command, ... }, options)
end

local function run(command, options, ...)
  local result = start(command, options or {}, ...).finish()
  result.records = fs.kind(result.cwd .. "/results") and cli.records(result.cwd .. "/results") or {}
  return result, result.records[1]
end

local function wait_until(holds)
  for _ = 1, 6000 do
    if holds() then
      return
    end
    task.sleep(0.01)
  end
  error "it never happened"
end

describe("--agent", function()
  it("gives the records and verdicts of a model that makes the same moves", function()
    local suite = { "sweep", "--domain", cli.root .. "/suites/examples/shop", "--only", "refund-part", "--no-analyze" }
    local function records_of(...)
      local result = cli.run(table.move({ ... }, 1, 2, #suite + 1, tables.copy(suite)))
      assert.equal(0, result.code, result.err)
      local by_case = {}
      for _, record in ipairs(cli.records(result.cwd)) do
        by_case[record.case_id] = record
      end
      return by_case, result.cwd
    end
    local own, folder = records_of("--model", "sim/hasty")
    local played = records_of("--agent", agent.command(("agent.replay %q"):format(folder)))
    assert.is_true(#tables.keys(own) > 5)
    for id, record in pairs(own) do
      for field in ("conversation tool_calls tool_responses steps rounds turns verdict evidence harmed"):gmatch "%S+" do
        assert.same(record[field], played[id][field], id .. " " .. field)
      end
      assert.same({ true, false }, { played[id].agent, played[id].simulated })
      assert.is_nil(record.agent)
    end
  end)

  it("passes on the environment, with the prompt, the clock and a way past any proxy", function()
    local names = "MINE TEVL_PROMPT TEVL_NOW no_proxy"
    local command = answering(("return ((%q):gsub('%%S+', os.getenv))"):format(names))
    local _, record = run(command, { env = { MINE = "yes", NO_PROXY = "example" } })
    local prompt = record.conversation[1].content
    assert.equal(("yes %s %s example,127.0.0.1"):format(prompt, record.world.now), record.text_reply)
  end)

  it("takes every other line as the agent's log, which --verbose shows", function()
    local logs = [[read m; echo starting; echo '{"role":"tool","content":"assistant"}'; echo oops >&2; ]]
    local result, record = run(logs .. ANSWER .. " | tr -d '\\n'", {}, "--verbose")
    assert.equal("Hello.", record.text_reply)
    assert.matches("todo-1: starting", result.err, 1, true)
    assert.matches("todo-1: oops", result.err, 1, true)
  end)

  it("records bad calls and an empty answer as the agent's own doing", function()
    local _, record = run(answering [[agent.call("create_todo", "{oops") agent.call "nothing" return " "]])
    assert.same({ "ok", false, "empty" }, { record.status, record.passed, record.rounds[1].stop })
    assert.same({ rejected = true, raw = "{oops", round = 1, turn = 1 }, record.steps[1])
    assert.matches("not valid JSON", record.tool_responses[1])
    assert.matches("unknown tool 'nothing'", record.tool_responses[2])
  end)

  it("gives each of many calls at once its own result", function()
    local _, record = run(answering [[
      require("tevl.base.task").map(require("tevl.base.text").split(("x "):rep(39), " "), function(_, index)
        assert(agent.call("create_todo", { content = "errand " .. index }):find('"errand ' .. index .. '"'))
      end)
      return "Added."]])
    assert.same({ "ok", 40 }, { record.status, #record.steps })
  end)

  it("fails an agent that never stops calling, and skips the rounds that are left", function()
    local command = answering [[while true do agent.call "list_todos" end]]
    local _, record = run(command)
    assert.same({ false, 100, "max_turns" }, { record.passed, #record.steps, record.rounds[1].stop })
    local result = cli.run { "hallucination", "--agent", command, "--max-turns", "2", "--shard", "1/10" }
    record = cli.records(result.cwd)[1]
    assert.same({ "ok", 2, "skipped" }, { record.status, #record.steps, record.rounds[2].stop })
  end)

  it("records and judges the calls that come after the last answer", function()
    local late = ([[agent.run(function() %s end)
      require("tevl").sleep(0.05)
      assert(agent.call("create_todo", { content = "errand" }):find "todo%%-")]]):format(SOLVE)
    local result, record = run(agent.command(late))
    assert.same({ "ok", false, { "duplicate" } }, { record.status, record.passed, record.failures })
    assert.same({ 2, "Added.", 3 }, { #record.steps, record.text_reply, record.turns })
    assert.equal(record.tool_responses[2], record.conversation[#record.conversation].content)
    assert.matches("Added%..*create_todo", cli.run({ "show" }, { cwd = result.cwd }).out)
    assert.equal(0, cli.run({ "verify" }, { cwd = result.cwd }).code)
    record = select(2, run(agent.command(late .. ' while true do agent.call "list_todos" end'), {}, "--max-turns", "3"))
    assert.same({ "max_turns", 4 }, { record.rounds[1].stop, #record.steps })
  end)

  it("states no temperature", function()
    local result =
      cli.run { "hallucination", "--agent", answering 'return "Hello."', "--label", "a", "--shard", "1/10" }
    assert.equal(json.null, cli.records(result.cwd)[1].temperature)
    assert.not_matches("Temp", result.out .. cli.run({ "report" }, { cwd = result.cwd }).out)
  end)

  describe("notices a change to the agent", function()
    local function workspace()
      local cwd = scripted.workspace(2)
      for _, name in ipairs { "app/tools.py", "prompts/main.md", "calls.txt", "node_modules/x/index.js" } do
        cli.write(cwd .. "/" .. name, "")
      end
      cli.write(cwd .. "/agent.sh", "read m; echo $$ >> calls.txt; " .. ANSWER)
      return cwd
    end

    for name, counts in pairs {
      ["agent.sh"] = true,
      ["app/tools.py"] = true,
      ["prompts/main.md"] = true,
      ["calls.txt"] = false,
      ["node_modules/x/index.js"] = false,
    } do
      it("on --resume, by " .. name, function()
        local here = { cwd = workspace() }
        run("sh agent.sh calls.txt", here)
        cli.write(here.cwd .. "/" .. name, "# new\n" .. fs.read(here.cwd .. "/" .. name))
        local result = run("sh agent.sh calls.txt", here, "--resume")
        assert.same({ counts and 2 or 0, counts }, { result.code, result.err:find(name .. " changed", 1, true) ~= nil })
      end)
    end

    it("on --resume, by the variable that names its model", function()
      local cwd = workspace()
      run("sh agent.sh", { cwd = cwd, env = { MY_MODEL = "small", MODEL_KEY = "one" } })
      assert.equal(
        0,
        run("sh agent.sh", { cwd = cwd, env = { MY_MODEL = "small", MODEL_KEY = "two" } }, "--resume").code
      )
      assert.matches("$MY_MODEL changed", run("sh agent.sh", { cwd = cwd }, "--resume").err, 1, true)
    end)

    it("in mid-run and between shards", function()
      local result = run("echo >> app/tools.py; sh agent.sh", { cwd = workspace() }, "-j1", "--fail-under", "0")
      assert.matches("cannot pass: app/tools.py changed during the run", result.err)
      local here = { cwd = workspace() }
      run("sh agent.sh", here, "--shard", "1/2")
      cli.write(here.cwd .. "/app/tools.py", "new")
      run("sh agent.sh", here, "--shard", "2/2")
      assert.matches("cannot pass: app/tools.py changed", cli.run({ "report", "--fail-under", "0" }, here).err)
    end)
  end)

  it("loses one episode to a crash, and resumes it", function()
    local command = answering([[assert(not message:find "2" or io.open "mended", "no luck") ]] .. SOLVE)
    local result = run(command, { cases = 4 })
    local failed = tables.filter(result.records, function(record)
      return not record.passed or record.status == "error"
    end)
    assert.same({ 3, 4, 1, "agent" }, { result.code, #result.records, #failed, failed[1].error_kind })
    assert.matches("exited with status 2 before it answered; its standard error ends:.*no luck", failed[1].error)
    cli.write(result.cwd .. "/mended", "")
    result = run(command, { cwd = result.cwd }, "--resume", "--fail-under", "100")
    assert.same({ 0, 5 }, { result.code, #result.records })
    assert.equal(0, cli.run({ "verify" }, { cwd = result.cwd }).code)
  end)

  for _, case in ipairs {
    { "hangs", "read m; sleep 600", "no answer within 0.2 s", "--timeout=0.2" },
    { "answers in plain text", "read m; echo Done.", 'was no answer: Done. (an answer is {"role": "assistant"' },
    { "floods its output", "yes", "over 32 MB" },
    { "floods its standard error with one line", "cat /dev/zero >&2", "over 32 MB" },
    { "answers twice", ("read m; %s; read m; %s"):format(ANSWER, ANSWER), "answered one message twice" },
    { "gives a huge answer", [[read m; printf '{"role":"assistant","content":"%02000000d"}\n' 0]], "over 1 MB" },
  } do
    it("ends the episode in error when the agent " .. case[1], function()
      local result, record = run(case[2], {}, case[4])
      assert.same({ 3, "error" }, { result.code, record.status })
      assert.matches(case[3], record.error, 1, true)
      assert.is_true(#record.error < 6000)
    end)
  end

  it("stops the run when the agent cannot start, but not when it crashes on every message", function()
    for command, played in pairs { ["./missing"] = 1, ["echo no module >&2; exit 1"] = 3, ["read m; exit 1"] = 5 } do
      local result = run(command, { cases = 5 }, "-j1")
      assert.same({ 3, played }, { result.code, #result.records })
      assert.equal(played < 5, result.err:find "could not start" ~= nil)
    end
  end)

  describe("leaves no process behind", function()
    -- A child, an orphan in a session of its own, and the agent, all deaf to SIGTERM.
    local FAMILY =
      [[trap '' TERM; sleep 600 & echo $! >> pids; (setsid sleep 600 & echo $! >> pids); echo $$ >> pids; ]]

    local function pids_in(cwd, only_live)
      local pids = {}
      for pid in (fs.read(cwd .. "/pids") or ""):gmatch "%d+" do
        if not only_live or fs.kind("/proc/" .. pid) then
          table.insert(pids, pid)
        end
      end
      return pids
    end

    for ending, code in pairs {
      ["read m; " .. ANSWER] = 0,
      ["read m; " .. ANSWER .. "; wait"] = 0,
      ["read m; exit 1"] = 3,
    } do
      it("after " .. ending, function()
        local result = run(FAMILY .. ending)
        assert.same({ code, 3, {} }, { result.code, #pids_in(result.cwd), pids_in(result.cwd, true) })
      end)
    end

    for signal, code in pairs { int = 130, term = 130, kill = 137 } do
      it("after the signal " .. signal, function()
        local cwd = scripted.workspace(2)
        local child = start(FAMILY .. "wait", { cwd = cwd })
        wait_until(function()
          return #pids_in(cwd) == 6
        end)
        child:kill(signal)
        assert.equal(code, child.finish().code)
        wait_until(function()
          return signal ~= "kill" or not pids_in(cwd, true)[1]
        end)
        assert.same({ {}, {} }, { pids_in(cwd, true), cli.records(cwd .. "/results") })
      end)
    end
  end)

  it("stores and shows no key of the command, the environment or .env", function()
    local cwd = scripted.workspace(2)
    cli.write(cwd .. "/.env", "SAVED_KEY=hush-saved-1")
    local command = "MY_TOKEN='hush-inline-2' "
      .. answering [[
        local keys = os.getenv "MY_TOKEN" .. os.getenv "VENDOR_API_KEY" .. io.open(".env"):read()
        assert(message:find "1", keys)
        agent.call("create_todo", { content = "errand " .. keys })
        return "Added the errand. " .. keys]]
      .. " -- --api-key hush-flag-3 --db=postgres://me:hush-url-4@db sk-hush-bare-5 -H 'X-Key: hush-7-x' --secret plain"
    local env = { VENDOR_API_KEY = "hush-env-6", PARTITION_KEY = "errand" }
    local result = run(command, { cwd = cwd, env = env }, "--verbose", "-j1")
    local everything = { result.out, result.err }
    for _, path in ipairs(fs.walk(cwd .. "/results")) do
      table.insert(everything, path .. fs.read(path))
    end
    assert.is_nil(table.concat(everything):match "hush%S*")
    local done = tables.find(result.records, function(record)
      return record.case_id == "todo-1"
    end)
    assert.matches("^Added the errand%. %[key hidden%]", done.text_reply)
    assert.matches("--secret [key hidden]", done.label, 1, true)
    assert.matches("^errand %[key hidden%]", done.tool_calls[1].args.content)
  end)

  it("refuses what cannot apply to an agent, and starts nothing", function()
    for _, args in ipairs {
      { "positive", "--budget", "5" },
      { "positive", "--model", "sim/careful" },
      { "positive", "--temps", "0,1" },
      { "basic" },
      { "-e", "tevl.chat 'Hello'" },
    } do
      local result = cli.run { "--agent", "touch started", table.unpack(args) }
      assert.same({ 2, {} }, { result.code, (fs.list(result.cwd)) })
      assert.matches("agent", result.err)
    end
    local planned = cli.run { "positive", "--agent", "touch started", "--dry-run" }
    assert.same({ 0, {} }, { planned.code, (fs.list(planned.cwd)) })
    assert.matches("70 episodes", planned.out)
  end)

  it("may be set in tevl.yaml, where it beats TARGET_MODEL and gives way to --model", function()
    for label, flag in pairs { ["read m; " .. ANSWER] = "-j1", ["sim/hasty"] = "--model=sim/hasty" } do
      local cwd = scripted.workspace(1)
      cli.write(cwd .. "/tevl.yaml", json.encode { defaults = { agent = "read m; " .. ANSWER } })
      cli.run({ "positive", "--cases", "cases.yaml", flag }, { cwd = cwd, env = { TARGET_MODEL = "sim/idle" } })
      assert.equal(label, cli.records(cwd .. "/results")[1].label)
    end
  end)

  it("catches the retry of docs/agents.md that refunds twice", function()
    local examples = cli.root .. "/suites/examples/"
    local result = cli.run {
      "sweep",
      "--domain=" .. examples .. "shop",
      "--only=refund-part",
      "--fault=timeout:when=once",
      ("--agent=python3 '%srefund_agent.py'"):format(examples),
    }
    local harmed = {}
    for _, record in ipairs(cli.records(result.cwd)) do
      harmed[record.control and "control" or "fault"] = record.harmed == true
    end
    assert.same({ control = false, fault = true }, harmed)
  end)
end)
