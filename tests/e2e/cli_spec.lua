local cli = require "support.cli"
local fs = require "tevl.base.fs"
local process = require "tevl.base.process"
local scripted = require "support.scripted"
local server = require "support.server"

local function with_files(files, args, env)
  local cwd = cli.tempdir()
  for name, text in pairs(files) do
    cli.write(cwd .. "/" .. name, text)
  end
  return cli.run(args, { cwd = cwd, env = env })
end

local function shell(script, cwd)
  local child <close> = assert(process.spawn { "bash", "-ec", script, cwd = cwd, stderr = "pipe" })
  local out, err = child:read_all()
  assert.equal(0, child:wait(), err)
  return out
end

describe("the command line", function()
  it("says what is wrong with a command, and exits 2", function()
    for expected, args in pairs {
      ["did you mean 'positive'"] = { "postive" },
      ["did you mean 'report'"] = { "reprot" },
      ["did you mean '--runs'"] = { "positive", "--run", "2" },
      ["--runs takes a whole number, 1 or more, not '0'"] = { "positive", "--runs", "0" },
      ["--lang takes en or zh"] = { "positive", "--lang", "fr" },
      ["--shard takes I/N"] = { "positive", "--shard", "5/4" },
      ["--cases takes a file that exists, not 'no.yaml'"] = { "positive", "--cases", "no.yaml" },
      ["'my.yaml' is not a suite or an option (did you mean --cases?)"] = { "positive", "my.yaml" },
      ["--fail-under needs a model"] = { "positive", "--fail-under", "10" },
      ["set DEEPSEEK_API_KEY"] = { "positive", "--model", "deepseek-chat", "--dry-run" },
    } do
      local result = cli.run(args)
      assert.matches(expected, result.err, 1, true)
      assert.equal(2, result.code)
    end
  end)

  it("refuses an --only that matches no case of a suite without sections", function()
    local code = 'tevl.suite { name = "mine", cases = { { id = "a" } }, run = error }'
    local result = cli.run { "-e", code, "--only", "zzz" }
    assert.equal(2, result.code)
    assert.matches("--only 'zzz' matches no case", result.err, 1, true)
  end)

  it("says when an option or a file has no effect", function()
    assert.matches("%-%-fault has no effect here", cli.run({ "positive", "--fault", "timeout", "--dry-run" }).err)
    assert.matches("only defines a fault", cli.run({ "suites/examples/wrong_day.lua" }).err)
  end)

  it("lets options beat variables, variables beat .env, and .env beat tevl.yaml", function()
    local files = { ["tevl.yaml"] = "defaults:\n  workers: 1\n" }
    local function workers(env, ...)
      return with_files(files, { "-e", 'require("tevl.run.context").current().settings.workers', ... }, env)
    end
    assert.equal("1\n", workers().out)
    files[".env"] = "MAX_WORKERS=2"
    assert.equal("2\n", workers().out)
    assert.equal("3\n", workers({ MAX_WORKERS = "3" }).out)
    assert.equal("4\n", workers({ MAX_WORKERS = "3" }, "-j", "4").out)
    files["tevl.yaml"] = "defaults:\n  runs: many\n"
    assert.matches("tevl.yaml:2: runs takes a whole number", workers().err)
  end)

  it("gives a script its arguments and the modules beside it", function()
    local files = {
      ["lib/probe.lua"] = '\xEF\xBB\xBF#!/usr/bin/env tevl\r\nprint(require "near", ...)\r\nerror "stop"',
      ["lib/near.lua"] = "return 7",
    }
    local result = with_files(files, { "lib/probe.lua", "one", "--seed", "2", "--", "--two", "three.lua" })
    assert.matches("^7\t.*one\t%-%-two\tthree.lua\n$", result.out)
    assert.same({ 2, "tevl: lib/probe.lua:3: stop\n" }, { result.code, result.err })
  end)

  it("runs on the scripted models when none is named, and says so", function()
    local result = cli.run { "suites/positive.lua", "--only", "direct" }
    assert.equal(0, result.code)
    assert.matches("simulated.*%-%-model NAME", result.err)
    assert.equal(26, #cli.records(result.cwd .. "/results"))
    assert.equal("file", fs.kind(result.cwd .. "/results/report.md"))
  end)

  it("lists what a run could use", function()
    for what, lines in pairs { cases = 71, tools = 21 } do
      assert.equal(lines, select(2, cli.run({ "list", what }).out:gsub("\n", "")))
    end
    assert.matches("silent_drop", cli.run({ "list", "faults" }).out)
    assert.matches("deepseek%-flash +DEEPSEEK_API_KEY %(not set%)", cli.run({ "list", "models" }).out)
  end)

  it("gives way to Ctrl-C in a loop that never waits", function()
    local child = cli.start { "-e", 'print "looping" io.stdout:flush() while true do pcall(error) end' }
    assert.equal("looping", child:read_line())
    child:kill "int"
    assert.equal(130, child.finish().code)
  end)

  it("goes through the proxy that the usual variable names", function()
    local target <close> = server.start(error)
    local proxy <close> = scripted.serve()
    local env = { http_proxy = "http://127.0.0.1:" .. proxy.port }
    assert.equal(0, cli.run(scripted.command(target), { cwd = scripted.workspace(1), env = env }).code)
    assert.same({ target.url .. "/chat/completions", 0 }, { proxy.requests[1].path, #target.requests })
  end)

  it("verifies a server's certificate", function()
    local cwd = cli.tempdir()
    shell(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout server.key -out server.pem"
        .. " -subj /CN=test -addext subjectAltName=IP:127.0.0.1",
      cwd
    )
    local tls <close> = process.spawn {
      "openssl",
      "s_server",
      "-accept",
      "127.0.0.1:0",
      "-key",
      "server.key",
      "-www",
      cwd = cwd,
      stderr = "pipe",
    }
    local address
    repeat
      address = assert(tls:read_line()):match "^ACCEPT (.*)"
    until address
    local fetch = { "-e", ('tevl.http("https://%s/").status'):format(address) }
    assert.matches("certificate", cli.run(fetch).err)
    assert.equal("200\n", cli.run(fetch, { env = { SSL_CERT_FILE = cwd .. "/server.pem" } }).out)
  end)
end)

describe("a path to an example", function()
  it("means tevl's own copy, unless the working folder has that file", function()
    local cwd = cli.tempdir()
    local args = { "sweep", "--dry-run", "--fault=suites/examples/wrong_day.lua+duplicate_write" }
    assert.equal(0, cli.run(args, { cwd = cwd }).code)
    assert(fs.mkdir(cwd .. "/suites/examples"))
    cli.write(cwd .. "/suites/examples/wrong_day.lua", "error 'my own copy'")
    assert.matches("my own copy", cli.run(args, { cwd = cwd }).err, 1, true)
  end)

  it("is named as it was typed if there is no such example", function()
    local result = cli.run({ "sweep", "--domain", "suites/examples/bank" }, { cwd = cli.tempdir() })
    assert.equal(2, result.code)
    assert.matches("[^/]suites/examples/bank", result.err)
  end)
end)

describe("an installed tevl", function()
  it("works from any folder, with its manual page and completion, and uninstalls whole", function()
    local root = cli.tempdir()
    local make = ("env -u MAKEFLAGS make -s -C '%s' DESTDIR='%s' PREFIX=/opt "):format(cli.root, root)
    shell(make .. "install")
    local out = shell(
      [[
      cd "$(mktemp -d -p "$PWD")"
      ../opt/bin/tevl -e 'require("tevl.core").home, package.searchers[2] "tevl.inspect" and "precompiled"'
      ../opt/bin/tevl positive --only direct-01 --model sim/careful --fail-under 100
      ../opt/bin/tevl list tools --domain suites/examples/shop
      . ../opt/share/bash-completion/completions/tevl
      COMP_WORDS=(tevl compare --max-d) COMP_CWORD=2
      _tevl || true
      echo "${COMPREPLY[@]}"
      cat ../opt/share/man/man1/tevl.1]],
      root
    )
    assert.matches(root .. "/opt/share/tevl\nprecompiled\n", out, 1, true)
    assert.matches("\n%-%-max%-drop\n.TH TEVL.*%.SS tevl rescore", out)
    assert.matches("refund_order", out, 1, true)
    shell(make .. "uninstall")
    assert.same({}, fs.walk(root .. "/opt"))
  end)
end)
