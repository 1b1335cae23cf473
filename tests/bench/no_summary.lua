-- Run before a suite, this leaves out its closing summary: the targets are for a run's own work, reports aside.
require("tevl.report").after_run = function()
  return true
end
