-- tevl.faults: the built-in faults, and a fault suite's `run`.

return {
  builtin = require("tevl.tools").fault_library.builtin,
  play = require("tevl.run").fault_episode.play,
}
