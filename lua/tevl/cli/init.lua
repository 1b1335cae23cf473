local task = require "tevl.task"
return {
  main = function(argv)
    local ok, err = task.main(function()
      local file = table.remove(argv, 1)
      require("tevl.core").arguments = argv
      return assert(loadfile(file))(table.unpack(argv))
    end)
    if not ok then
      io.stderr:write("tevl: ", tostring(err), "\n")
      return 2
    end
    return 0
  end,
}
