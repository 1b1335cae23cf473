-- A proxy answers in place of the service.
local tevl = require "tevl"

return tevl.fault {
  name = "gateway_page",
  description = "The write does nothing, and an HTML error page comes back instead of JSON.",
  inject = function()
    return "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>"
  end,
}
