local tevl = require "tevl"
return tevl.domain {
  prompt = "You keep the user's shopping list.",
  world = { items = { { id = "item-1", name = "Milk", count = 1 } } },
  tools = {
    {
      name = "add_item",
      kind = "write",
      description = { en = "Add an item to the list.", zh = "往清单里添加一项。" },
      parameters = {
        { name = "name", required = true },
        { name = "count", type = "integer", minimum = 1 },
      },
      run = function(args, world)
        if #world.items >= 50 then
          return nil, "the list is full"
        end
        return tevl.world.add(world, "items", args)
      end,
    },
  },
}
