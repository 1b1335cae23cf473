-- The tests of an endpoint, by the name of their suite. A test is a file in that suite's folder.
local later = require("tevl.base").later

return {
  basic = later "tevl.score.endpoint.basic",
  serving = later "tevl.score.endpoint.serving",
}
