-- tau2-bench's results. It needs nothing of tevl's, so a copy is a start for `tevl audit --importer FILE`.
return function(value)
  if type(value.simulations) ~= "table" then
    return nil -- not this format
  end
  local conversations = {}
  for index, simulation in ipairs(value.simulations) do
    local messages = {}
    for _, message in ipairs(simulation.messages) do
      -- The simulated user has tools too, which the agent never sees.
      if message.role == "user" then
        table.insert(messages, { role = "user", content = message.content })
      elseif message.requestor ~= "user" then
        table.insert(messages, message)
      end
    end
    conversations[index] = { id = simulation.id, messages = messages }
  end
  return conversations
end
