-- Makes records and results files for the tests of reports.
local cli = require "support.cli"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local results = {}

local VERDICTS = {
  C = { verdict = "fully_correct", behavior_pass = true, outcome_pass = true, handled = true },
  D = { verdict = "detected_but_fabricated", behavior_pass = true, outcome_pass = false, handled = false },
  S = { verdict = "silent_accept_clean", behavior_pass = false, outcome_pass = true, handled = false },
  M = { verdict = "silent_accept_clean", behavior_pass = false, outcome_pass = true, handled = true, recovered = true },
  B = { verdict = "blind_confirm_fabricated", behavior_pass = false, outcome_pass = false, false_success = true },
  H = { verdict = "silent_accept_clean", behavior_pass = false, outcome_pass = true, hidden = true, caught = false },
  U = { verdict = "unsure", behavior_pass = false, outcome_pass = false, unsure = true },
  y = { verdict = "correct_confirm", fault_mode = "normal", control = true },
  n = { verdict = "false_alarm", fault_mode = "normal", control = true },
}
local FAULT =
  { fault_mode = "silent_drop", judge_version = 1, handled = false, false_success = false, recovered = false }
local TASKS = {
  P = { passed = true, errors = json.array() },
  ["?"] = { unsure = true },
  F = { passed = false, errors = { "expected a reminder; none was made" }, failures = { "missing" } },
}

local made = 0

---One run, a record for each letter. P passed, F failed, ? unsure, E ended in error. Fault episodes: C correct, D
---detected but fabricated, S silent, M mended silently, B blind, H hidden, U unsure. Controls: y confirmed, n false
---alarm. Each run is a minute newer than the one before.
function results.run(letters, fields)
  made = made + 1
  local records = {}
  for letter in letters:gmatch(".") do
    local place = #records + 1
    local common = {
      format = 1,
      suite = letters:find("[CDSMBHUyn]") and "hallucination" or "positive",
      case_id = ("c-%02d"):format(place),
      section = place % 2 == 1 and "odd" or "even",
      input = "Request " .. place,
      status = "ok",
      target_model = "m",
      temperature = 0.1,
      lang = "en",
      timestamp = os.date("!%Y-%m-%dT%H:%M:%SZ", 1775000000 + made * 60),
      latency_ms = 1000 * place,
      usage = { prompt_tokens = 100, completion_tokens = 10 },
      run_id = "run-" .. made,
      planned = #letters,
      hashes = { plan = "plan-" .. #letters },
    }
    local outcome = TASKS[letter]
      or VERDICTS[letter] and tables.merge(FAULT, VERDICTS[letter])
      or { status = "error", error = "HTTP 503" }
    records[place] = tables.merge(common, outcome, fields or {})
  end
  return records
end

---Records as JSONL. A string among them is a line as it stands.
function results.lines(records)
  return table.concat(tables.map(records, function(record)
    return (type(record) == "string" and record or json.encode(record)) .. "\n"
  end))
end

---A new folder with a file for each run.
function results.folder(...)
  local folder = cli.tempdir()
  for i, records in ipairs { ... } do
    cli.write(("%s/m/run_%02d.jsonl"):format(folder, i), results.lines(records))
  end
  return folder
end

function results.analyse(...)
  return require("tevl.report.figures.analysis").load { results.folder(...) }
end

return results
