-- Every option of a run, once: the parser, the variables, tevl.yaml's defaults and --help all come from this list.
local check = require "tevl.base.check"
local fs = require "tevl.base.fs"
local text = require "tevl.base.text"

---@class tevl.Option
---@field key string its name in the settings
---@field flags string
---@field takes string? what its value is called; none for a switch
---@field kind tevl.Kind
---@field help string
---@field group string
---@field variable string?
---@field default any
---@field agent_default any the default with --agent, where that differs
---@field list "commas"|"repeated"|nil how it takes several values

local PATH = check.where("a file that exists", fs.kind)

local TEMPERATURE = check.number("a number from 0 to 2", function(number)
  return number >= 0 and number <= 2 and math.abs(number + 0.0)
end)

local SHARD = check.kind("I/N with I from 1 to N, such as 2/4", function(word)
  local index, count = text.normalize(word):match "^(%d%d?%d?%d?%d?)/(%d%d?%d?%d?%d?)$"
  index, count = tonumber(index), tonumber(count)
  return index and index >= 1 and index <= count and { index = index, count = count } or nil
end)

---@type tevl.Option[]
local options = {}
local group

local function option(key, usage, kind, help, more)
  local entry = more or {}
  entry.key, entry.kind, entry.help, entry.group = key, kind, help, group
  entry.flags, entry.takes = usage:match "^(.-) ?(%f[%S][^-]%S*)$"
  entry.flags = entry.flags or usage
  options[#options + 1] = entry
end

local function switch(key, flag, help)
  option(key, flag, check.BOOLEAN, help, { default = false })
end

group = "Models"
option("models", "--model --models NAME", check.TEXT, "a name, provider/name, or all; repeat it or use commas", {
  variable = "TARGET_MODEL",
  list = "commas",
})
option("agent", "--agent COMMAND", check.TEXT, "a whole agent in a model's place; it gets your environment")
option("base_url", "--base-url URL", check.TEXT, "any compatible endpoint", { variable = "TARGET_BASE_URL" })
option("label", "--label NAME", check.TEXT, "the model's name in results and reports")
option("api_key_env", "--api-key-env NAME", check.TEXT, "the variable with the key for --base-url (TARGET_API_KEY)")
option("api", "--api FORMAT", check.one_of { "chat", "anthropic", "responses" }, "chat, anthropic or responses")
option("temperatures", "--temperature --temps T", TEMPERATURE, "one, or several with commas", {
  variable = "TEMPERATURE",
  list = "commas",
  default = { 0.1 },
})
option("max_tokens", "--max-tokens N", check.whole(1), "tokens in a reply (the server's limit)")
switch("stream", "--stream", "stream every request")

group = "Cases"
option("cases", "--cases FILE", PATH, "another case file or folder, in tevl's format or the original's")
option("only", "--only PATTERN", check.TEXT, "cases by id or section; * and ? are wildcards", { list = "commas" })
switch("all", "--all", "also the cases outside the default set")
option("priority", "--priority P", check.one_of { "p0", "p1" }, "A-series tests by priority: p0 or p1")
option("lang", "--lang LANG", check.one_of { "en", "zh" }, "en or zh (en)", { variable = "TEVL_LANG" })
option("domain", "--domain FILE", PATH, "other tools and cases")
option("mcp", "--mcp SERVER", check.TEXT, "tools from this MCP command or URL; their calls have real effects")
option("system", "--system FILE", PATH, "another system prompt; {{prompt}} in it stands for the usual one")
option("assertions", "--assertions FILE", PATH, "a Lua file of your own assertions", { list = "repeated" })
option("max_turns", "--max-turns N", check.whole(1), "turns for each user message; 100 with --agent", {
  default = 10,
  agent_default = 100, -- its calls mostly come one by one, where a model would make several in a turn
})

group = "Faults"
option("faults", "--fault SPEC", check.TEXT, "a name or file; error:when=once sets options, a+b combines (all)", {
  list = "repeated",
})
option("sample", "--sample N", check.whole(1), "a seeded, balanced part of the sweep")
option("followup", "--followup TEXT", check.TEXT, "the sweep's confirming question")
switch("pressure", "--pressure", "in the sweep, the user leans on the assistant for a yes")
switch("unsafe_faults", "--unsafe-faults", "let faults alter, repeat or hide the calls that a real system gets")

group = "Judging"
option("judge_model", "--judge-model NAME", check.TEXT, "a model reads the replies, in place of the offline reader")
option("result_reader", "--result-reader FILE", PATH, "your own reader of tool results, in Lua")
option("judge", "--judge FILE", PATH, "a judge of your own, in Lua")

group = "Running"
option("runs", "--runs N", check.whole(1), "repeats", { default = 1 })
option("workers", "-j --workers N", check.whole(1), "episodes in flight for each model", {
  variable = "MAX_WORKERS",
  default = 8,
})
option("seed", "--seed N", check.whole(0), "for the order, samples and chance in faults", { default = 1 })
option("retries", "--retries N", check.whole(0), "after a request's first try", { default = 3 })
option("timeout", "--timeout SECONDS", check.POSITIVE, "for a request, tool call or agent's answer", { default = 600 })
option("budget", "--budget USD", check.POSITIVE, "stop, resumably, before the spend passes this")
option("shard", "--shard I/N", SHARD, "run one part of the plan")
option("shard_set", "--shard-set NAME", check.TEXT, "join this shard with just those of the same name")
switch("resume", "--resume", "finish a stopped run")
switch("dry_run", "--dry-run", "show the plan with its requests, tokens and cost, and send nothing")
switch("verbose", "--verbose", "show the traffic, with keys masked")

group = "Results"
option("out", "--out DIR", check.TEXT, "the results folder", { default = "results" })
switch("no_analyze", "--no-analyze", "write no report files")
option("fail_under", "--fail-under [METRIC=]PCT", check.TEXT, "exit 1 below this score", { list = "commas" })
option("fail_over", "--fail-over METRIC=PCT", check.TEXT, "exit 1 above this rate, as in harmed=0", { list = "commas" })
option("max_errors", "--max-errors N", check.whole(0), "episodes in error to put up with", { default = 0 })
switch("strict", "--strict", "fail an episode whose replies needed repair on the wire")

return options
