-- --dry-run: the plan with its requests, tokens and cost, going by each case's reference solution.
local episode = require "tevl.run.episode"
local json = require("tevl.base").json
local judging = require "tevl.run.judging"
local once = require("tevl.base").once
local planning = require "tevl.run.plan"
local text = require("tevl.base").text
local usage = require("tevl.model").usage

local estimate = {}

local BYTES_A_TOKEN = 3.5
local CALL_TOKENS, RESULT_TOKENS, ANSWER_TOKENS = 40, 100, 80
local READER_INPUT_TOKENS, READER_OUTPUT_TOKENS = 1100, 250
local PLAIN_PROMPT_TOKENS, PLAIN_ANSWER_TOKENS = 100, 300

local encoded_bytes = once(function(value)
  return #json.encode(value)
end)

local function of_episode(plan, case)
  local domain, system = episode.prepare(plan.settings)
  local opening = encoded_bytes(domain:schemas(case.lang)) + #episode.prompt(case, domain, system)
  local history, requests, input, output = opening / BYTES_A_TOKEN, 0, 0, 0
  for _, round in ipairs(case.rounds) do
    history = history + #round.say / BYTES_A_TOKEN
    local calls = round.solution and #round.solution.calls or 1
    for turn = 1, calls + 1 do
      local written = turn <= calls and CALL_TOKENS or ANSWER_TOKENS
      requests, input, output = requests + 1, input + history, output + written
      history = history + written + (turn <= calls and RESULT_TOKENS or 0)
    end
  end
  return { requests = requests, input = input, output = output, prefix = requests * opening / BYTES_A_TOKEN }
end

local function of_case(plan, case)
  if case.rounds then
    return of_episode(plan, case)
  end
  local requests = case.requests or 1
  return { requests = requests, input = requests * PLAIN_PROMPT_TOKENS, output = requests * PLAIN_ANSWER_TOKENS }
end

local function of_job(job, by_position)
  local total = { requests = 0, input = 0, output = 0, prefix = 0 }
  for _, run in ipairs(job.runs) do
    for _, position in ipairs(run.order) do
      for name, amount in pairs(by_position[position]) do
        total[name] = total[name] + amount
      end
    end
  end
  return total
end

local function of_reader(job)
  local episodes = planning.remaining(job)
  return {
    requests = episodes,
    input = episodes * READER_INPUT_TOKENS,
    output = episodes * READER_OUTPUT_TOKENS,
    prefix = 0,
  }
end

local function cost_of(model, total)
  if model.simulated then
    return "simulated, so free"
  end
  local price = model.price
  if not price then
    return "cost unknown (no price in tevl.yaml)"
  end
  local counts = { prompt_tokens = total.input, completion_tokens = total.output }
  local uncached = usage.dollars(price, counts)
  if not price.cached_input or total.prefix == 0 then
    return ("about $%.4f"):format(uncached)
  end
  counts.cache_write_tokens = total.prefix / total.requests
  counts.cached_tokens = total.prefix - counts.cache_write_tokens
  return ("about $%.4f, or $%.4f if nothing is cached"):format(usage.dollars(price, counts), uncached)
end

local function describe(model, total)
  if model.agent then
    return "each with a process of its own; tevl does not see what an agent spends"
  end
  local line = "about %d requests, %.0f tokens in and %.0f out; %s"
  return line:format(total.requests, total.input, total.output, cost_of(model, total))
end

---@param plans tevl.Plan[]
function estimate.print(plans)
  for _, plan in ipairs(plans) do
    local settings, by_position = plan.settings, {}
    for position, case in ipairs(plan.cases) do
      by_position[position] = of_case(plan, case)
    end
    local temperatures = settings.agent and "" or " at temperature " .. table.concat(settings.temperatures, ", ")
    print(("%s: %d cases, %d run(s)%s"):format(plan.suite.name, #plan.cases, settings.runs, temperatures))
    for _, job in ipairs(plan.jobs) do
      local model, total = job.model, of_job(job, by_position)
      print(text.printable(("  %s%s"):format(model.label, model.base_url and " at " .. model.base_url or "")))
      print(("    %d episodes, %s"):format(planning.remaining(job), describe(model, total)))
      if total.prefix > 0 and not model.simulated then
        print(("    %.0f tokens of the input are a shared prefix, which a server can cache"):format(total.prefix))
      end
      local judge = plan.cases[1].rounds and judging.of_run(settings).model
      if judge then
        print(text.printable(("    read by %s: %s"):format(judge.label, describe(judge, of_reader(job)))))
      end
    end
  end
  print "Nothing was sent. A model that thinks, or that looks before it writes, uses more than this."
end

return estimate
