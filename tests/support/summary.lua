-- Busted's output: each failure in full, then one line of counts.
return function()
  local busted = require "busted"
  local handler = require "busted.outputHandlers.base"()

  busted.subscribe({ "exit" }, function()
    require("support.cli").clean_up()
    for _, list in ipairs { handler.failures, handler.errors } do
      for _, problem in ipairs(list) do
        print(("FAIL %s\n%s\n"):format(problem.name, tostring(problem.message)))
      end
    end
    local failed = handler.failuresCount + handler.errorsCount
    print(("%d passed, %d failed, %d skipped"):format(handler.successesCount, failed, handler.pendingsCount))
    return nil, true
  end)
  return handler
end
