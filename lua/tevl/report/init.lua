-- What the runner asks of the reports when a run ends. The modules load only then, so they cost a run's start nothing.
local report = { gates = require "tevl.report.gates" }

---Prints the closing summary of these files, and applies --fail-under.
---@param paths string[] the files that the run wrote
---@param settings table
---@return boolean gates_ok
function report.after_run(paths, settings)
  local analyse = require "tevl.report.analysis"
  local analysis = analyse.load(paths, { keep_simulated = true })
  require("tevl.report.plain").print(require("tevl.report.compose").summary(analysis))
  return report.gates.announce(report.gates.check(analyse.groups(analysis), settings.fail_under, settings.shard ~= nil))
end

---Writes the report files of the whole results folder, and says where they are.
---@param settings table
---@return true? ok
---@return string? message
function report.write_files(settings)
  return require("tevl.report.publish").write({ settings.out }, settings.out)
end

---Writes hallucination/merged.jsonl.
---@param settings table
---@return true? ok
---@return string? message
function report.merge(settings)
  return require("tevl.report.merged").write(require("tevl.fs").join(settings.out, "hallucination"))
end

return report
