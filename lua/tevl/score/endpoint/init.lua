-- The tests of an endpoint, by the name of their suite. A test is a file in that suite's folder.

return {
  basic = require "tevl.score.endpoint.basic",
  serving = require "tevl.score.endpoint.serving",
}
