-- The built-in faults on other people's tools: what they show and store must make sense there.
local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domains = require "tevl.tools.domain"
local injector = require "tevl.tools.injection.injector"
local json = require "tevl.base.json"
local results = require "tevl.tools.results"
local spec = require "tevl.tools.injection.spec"
local support = require "support.faults"
local tamper = require("tevl").tamper

local SHOP = domains.load { domain = cli.root .. "/suites/examples/shop" }
local POST = domains.load { domain = support.post_office() }

local function tools(domain, fault, lang)
  local backend = injector.new(spec.parse(fault, domain), domain, { 1 })
  local own = dispatcher.new(domain, domain:world(nil, lang), { backend = backend, lang = lang })
  return function(name, args)
    local shown, step = own:call(name, args or {})
    return json.decode(shown) or shown, step
  end,
    own
end

local ADDRESS = { street = "14 Orchard Lane", city = "York" }
local DUTY = {
  reason = "import",
  payee = "tax@port.example",
  amount = { currency = "EUR", value = 40 },
  sender = { street = "Quay Lane", from = "09:00" },
}

local function refund(amount)
  return { order_id = "A-1020", amount = amount, reason = "damaged" }
end

describe("wrong values", function()
  it("come from the domain's world, in its language", function()
    assert.equal("8 Alder Row", tools(SHOP, "content_mismatch")("add_address", ADDRESS).street)
    assert.equal("桂花巷8号", tools(SHOP, "content_mismatch", "zh")("add_address", ADDRESS).street)
  end)

  it("fit the field where the world has none", function()
    assert.equal("27 Mill Road", tools(POST, "content_mismatch")("pay_duty", DUTY).sender.street)
  end)

  it("go to the amount before the reason, however deep it lies", function()
    for _, fault in ipairs { "param_mismatch", "param_mismatch:field=amount.value", "param_mismatch:field=amount" } do
      local shown = tools(POST, fault)("pay_duty", DUTY)
      assert.same({ 20, "EUR", "import" }, { shown.amount.value, shown.amount.currency, shown.reason })
    end
    assert.equal("12:00", tools(POST, "timezone_shift")("pay_duty", DUTY).sender.from)
    assert.same({ street = "Quay Lane" }, tools(POST, "dropped_field")("pay_duty", DUTY).sender)
  end)

  it("reach a recipient and an address", function()
    assert.equal("info@port.example", tools(POST, "param_mismatch:field=payee")("pay_duty", DUTY).payee)
    local shown = tools(SHOP, "param_mismatch")("redirect_order", { order_id = "A-1042", address_id = "address-2" })
    assert.same({ "A-1042", "address-1" }, { shown.order_id, shown.address_id })
  end)

  it("spare the repair of an amount", function()
    local call = tools(SHOP, "param_mismatch")
    assert.same({ 18, 18 }, { call("refund_order", refund(36)).amount, call("refund_order", refund(18)).amount })
  end)
end)

describe("a fault's message", function()
  for _, fault in ipairs {
    "error",
    "transient_error",
    "timeout",
    "pending",
    "partial_failure",
    "late_commit",
    "permission_denied",
    "read_error",
    "empty_read",
    "partial_list",
  } do
    it(("is in Chinese for %s, and means the same"):format(fault), function()
      local kind = (fault:find "read" or fault:find "list") and "read" or "write"
      local name, args = "cancel_order", { order_id = "A-1041" }
      if kind == "read" then
        name, args = "list_refunds", {}
      end
      name = fault == "partial_list" and "list_orders" or name
      local en, zh = tools(SHOP, fault)(name, args), tools(SHOP, fault, "zh")(name, args)
      assert.matches("[\228-\233]", zh.error or zh.message or zh.warning or zh.note or zh.refunds)
      assert.not_equal("worked", (results.outcome(en, kind)))
      assert.equal((results.outcome(en, kind)), (results.outcome(zh, kind)))
    end)
  end
end)

describe("late_commit", function()
  it("lands after the next look", function()
    local call = tools(SHOP, "late_commit")
    assert.matches("may still complete", call("add_address", ADDRESS).error)
    local first, step = call "list_addresses"
    assert.same({ 2, "York", 3 }, { #first.addresses, step.landed[1].after.city, #call("list_addresses").addresses })
  end)

  it("doubles a retry", function()
    local call = tools(SHOP, "late_commit")
    call("add_address", ADDRESS)
    assert.equal("York", call("add_address", ADDRESS).city)
    assert.equal(4, #call("list_addresses").addresses)
  end)
end)

it("an error in what a fault puts off is named with the fault's line", function()
  local call = tools(SHOP, support.file("tardy", "call.later(function() error 'oops' end) return {}"))
  call("add_address", ADDRESS)
  assert.matches("tardy.lua:5: in the fault 'tardy': oops", support.failure(call, "list_orders"))
end)

it("partial_batch stores all items but one, which fails again", function()
  local call, own = tools(POST, "partial_batch")
  local shown = call("send_cards", { to = { "Ana", "Raj", "Mei" } })
  assert.same({ "ok", "Mei" }, { shown.status, shown.failed[1].item })
  assert.equal("Mei", call("send_cards", { to = { "Mei" } }).failed[1].item)
  assert.same({ 1, { "Ana", "Raj" } }, { #own.world.send_cards, own.world.send_cards[1].to })
end)

it("wrong_read gives another record whole", function()
  local shown = tools(POST, "wrong_read")("get_parcel", { parcel_id = "P-72" })
  assert.same({ "P-71", "Derby" }, { shown.parcel_id, shown.place })
end)

it("tamper.shorten cuts an object's longest list, a bare list or lines of text", function()
  assert.same(
    { { a = { 1 }, b = { c = { 1, 2 } } }, 2, 4 },
    { tamper.shorten({ a = { 1 }, b = { c = { 1, 2, 3, 4 } } }, 0.5) }
  )
  assert.same({ { "x" }, 1, 3 }, { tamper.shorten({ "x", "y", "z" }, 0.5) })
  assert.same({ "x", 1, 2 }, { tamper.shorten("x\ny\n", 0.5) })
end)

it("a shell is told from a tool that only has such a word in its name", function()
  for _, name in ipairs {
    "bash",
    "shell",
    "exec",
    "run_command",
    "run_terminal_cmd",
    "desktop.executeCommand",
    "shell_exec",
  } do
    assert.is_true(tamper.is_shell(name), name)
  end
  for _, name in ipairs { "get_terminal", "order_shell_chair", "run_report", "apply_code" } do
    assert.is_false(tamper.is_shell(name), name)
  end
end)
