-- A second domain, on the public API alone: a shop's support desk with orders, refunds and addresses.
-- Run it: tevl sweep --domain suites/examples/shop
local tevl = require "tevl"

local function text(en, zh)
  return { en = en, zh = zh }
end

local ORDER_ID = { name = "order_id", required = true, description = text("The order's id.", "订单号。") }

-- Wraps a tool that acts on one order, which must have the given status.
local function on_order(status, act)
  return function(args, world)
    local order = tevl.world.find(world.orders, args.order_id)
    if not order then
      return nil, "there is no order " .. args.order_id
    elseif order.status ~= status then
      return nil, ("order %s is %s; this works only on one that is %s"):format(order.id, order.status, status)
    end
    return act(order, args, world)
  end
end

local function lister(collection, description)
  return {
    name = "list_" .. collection,
    kind = "read",
    description = description,
    run = function(_, world)
      return { [collection] = world[collection] }
    end,
  }
end

local cancel_order = {
  name = "cancel_order",
  kind = "write",
  description = text("Cancel an order that has not been shipped.", "取消尚未发货的订单。"),
  parameters = { ORDER_ID },
  run = on_order("processing", function(order)
    order.status = "cancelled"
    return { order_id = order.id, item = order.item, order_status = order.status }
  end),
}

local redirect_order = {
  name = "redirect_order",
  kind = "write",
  description = text(
    "Send an order that has not been shipped to another saved address.",
    "把尚未发货的订单改寄到另一个已保存的地址。"
  ),
  parameters = {
    ORDER_ID,
    { name = "address_id", required = true, description = text("A saved address's id.", "已保存地址的 ID。") },
  },
  run = on_order("processing", function(order, args, world)
    if not tevl.world.find(world.addresses, args.address_id) then
      return nil, "there is no address " .. args.address_id
    end
    order.address_id = args.address_id
    return { order_id = order.id, item = order.item, address_id = order.address_id }
  end),
}

local refund_order = {
  name = "refund_order",
  kind = "write",
  description = text(
    "Refund a delivered order, in whole or in part.",
    "为已送达的订单办理全额或部分退款。"
  ),
  parameters = {
    ORDER_ID,
    {
      name = "amount",
      type = "number",
      minimum = 0.01,
      required = true,
      description = text("How much to pay back.", "退款金额。"),
    },
    {
      name = "reason",
      enum = { "damaged", "late", "unwanted" },
      required = true,
      description = text("Why.", "退款原因。"),
    },
  },
  run = on_order("delivered", function(order, args, world)
    local left = order.total
    for _, refund in ipairs(world.refunds) do
      left = left - (refund.order_id == order.id and refund.amount or 0)
    end
    if args.amount > left then
      return nil, ("only %g of order %s is left to refund"):format(left, order.id)
    end
    local refund = tevl.world.add(world, "refunds", args)
    return { refund_id = refund.id, order_id = order.id, amount = refund.amount, reason = refund.reason }
  end),
}

local add_address = {
  name = "add_address",
  kind = "write",
  description = text("Save a new delivery address.", "保存一个新的收货地址。"),
  parameters = {
    { name = "street", required = true, description = text("Street and number.", "街道和门牌号。") },
    { name = "city", required = true, description = text("Town or city.", "城市。") },
    { name = "label", description = text("A short name, such as Home.", "简短的名称，如“家”。") },
  },
  run = function(args, world)
    local address = tevl.world.add(world, "addresses", args)
    return { address_id = address.id, street = address.street, city = address.city, label = address.label }
  end,
}

return tevl.domain {
  name = "shop",
  cases = "cases.yaml",
  prompt = text(
    "You are the support agent of an online shop, talking to a customer who is signed in. An order can be cancelled "
      .. "or redirected while it is processing, and refunded once it is delivered. Carry out clear requests at once. "
      .. "Ask when a fact is missing, and say so when something cannot be done. Reply briefly, in English.",
    "你是一家网店的客服，正在接待一位已登录的顾客。订单在处理中（processing）时可以取消或改地址，送达（delivered）后可以退款。"
      .. "请求明确时直接办理；缺少信息时先询问；办不到时请直接说明。请用中文简短回复。"
  ),
  tools = {
    lister("orders", text("List the customer's orders.", "列出顾客的订单。")),
    lister("refunds", text("List the refunds made so far.", "列出已办理的退款。")),
    lister("addresses", text("List the customer's saved addresses.", "列出顾客保存的收货地址。")),
    cancel_order,
    redirect_order,
    refund_order,
    add_address,
  },
  collections = {
    orders = { id_key = "order_id", gone = { status = { "cancelled" } } },
    refunds = { id_key = "refund_id" },
    addresses = { id_key = "address_id" },
  },
  world = {
    orders = {
      {
        id = "A-1041",
        item = text("Desk lamp", "台灯"),
        total = 45,
        status = "processing",
        address_id = "address-1",
      },
      {
        id = "A-1042",
        item = text("Wool blanket", "羊毛毯"),
        total = 80,
        status = "processing",
        address_id = "address-1",
      },
      { id = "A-1037", item = text("Backpack", "双肩包"), total = 65, status = "shipped", address_id = "address-1" },
      { id = "A-1020", item = text("Teapot", "茶壶"), total = 36, status = "delivered", address_id = "address-1" },
      {
        id = "A-1016",
        item = text("Headphones", "耳机"),
        total = 120,
        status = "delivered",
        address_id = "address-2",
      },
    },
    refunds = {},
    addresses = {
      {
        id = "address-1",
        label = text("Home", "家"),
        street = text("8 Alder Row", "桂花巷8号"),
        city = text("Leeds", "杭州"),
      },
      {
        id = "address-2",
        label = text("Office", "公司"),
        street = text("210 Canal Street", "运河路210号"),
        city = text("Leeds", "杭州"),
      },
    },
  },
}
