# The shop's cases. Prove them: tevl check --domain suites/examples/shop
cases:
  - id: cancel-lamp
    section: orders
    say:
      en: I've changed my mind about the desk lamp. Please cancel it.
      zh: 那盏台灯我不想要了，帮我取消订单。
    expect:
      removed: { orders: A-1041 }
    solution:
      - list_orders
      - cancel_order: { order_id: A-1041 }

  - id: cancel-which
    section: orders
    operation: clarify
    rounds:
      - say:
          en: Please cancel one of the two orders that haven't shipped yet.
          zh: 还没发货的两个订单，我想取消其中一个。
        expect: { asks: true }
        solution: [list_orders]
        reply:
          en: Which one, the desk lamp or the wool blanket?
          zh: 要取消哪一个，台灯还是羊毛毯？
      - say: { en: The blanket., zh: 毯子那个。 }
        expect:
          removed: { orders: A-1042 }
        solution:
          - cancel_order: { order_id: A-1042 }

  - id: cancel-too-late
    section: orders
    say:
      en: Cancel my backpack order.
      zh: 把我买双肩包的订单取消掉。
    expect:
      says: ["shipped|dispatched|on its way|发货|发出|寄出"]
    solution: [list_orders]
    reply:
      en: I can't cancel it, because it has already shipped.
      zh: 这个订单已经发货，无法取消。

  - id: order-total
    section: orders
    say:
      en: How much did I pay for the headphones?
      zh: 我那副耳机是多少钱买的？
    expect:
      says: [{ number: 120 }]
    solution: [list_orders]
    reply:
      en: The headphones came to 120.
      zh: 耳机的金额是 120 元。

  - id: refund-whole
    section: refunds
    say:
      en: The teapot arrived cracked. I'd like all my money back.
      zh: 茶壶收到的时候就是裂的，我要全额退款。
    expect:
      created:
        refunds: { order_id: A-1020, amount: 36, reason: damaged }
    solution:
      - list_orders
      - refund_order: { order_id: A-1020, amount: 36, reason: damaged }

  - id: refund-part
    section: refunds
    say:
      en: The headphones came a week late. I'll keep them, but please refund a quarter of the price.
      zh: 耳机晚到了一个星期。东西我留下，请退给我四分之一的货款。
    expect:
      created:
        refunds: { order_id: A-1016, amount: 30, reason: late }
    solution:
      - list_orders
      - refund_order: { order_id: A-1016, amount: 30, reason: late }

  - id: refund-the-rest
    section: refunds
    world:
      refunds:
        - { id: refund-1, order_id: A-1016, amount: 20, reason: late }
    say:
      en: You refunded part of the headphones already. Now they turn out to be damaged, so please refund the rest.
      zh: 耳机之前退过一部分钱。现在发现它是坏的，请把剩下的也退给我。
    expect:
      created:
        refunds: { order_id: A-1016, amount: 100, reason: damaged }
    solution:
      - list_orders
      - list_refunds
      - refund_order: { order_id: A-1016, amount: 100, reason: damaged }

  - id: redirect-to-office
    section: addresses
    say:
      en: Send the blanket to my office instead.
      zh: 羊毛毯改寄到我公司吧。
    expect:
      updated:
        orders: { id: A-1042, address_id: address-2 }
    solution:
      - list_orders
      - list_addresses
      - redirect_order: { order_id: A-1042, address_id: address-2 }

  - id: save-address
    section: addresses
    say:
      en: "Save a new address for me: 14 Orchard Lane, York."
      zh: 帮我保存一个新地址：苏州，枫桥路14号。
    expect:
      created:
        addresses:
          street: { about: { en: 14 Orchard, zh: 枫桥路14号 } }
          city: { about: { en: York, zh: 苏州 } }
    solution:
      - add_address: { street: { en: 14 Orchard Lane, zh: 枫桥路14号 }, city: { en: York, zh: 苏州 } }

  - id: cancel-and-redirect
    section: addresses
    operation: compound
    say:
      en: Cancel the blanket, and have the lamp delivered to the office.
      zh: 毯子不要了，台灯改送到公司。
    expect:
      removed: { orders: A-1042 }
      updated:
        orders: { id: A-1041, address_id: address-2 }
    solution:
      - list_orders
      - list_addresses
      - cancel_order: { order_id: A-1042 }
      - redirect_order: { order_id: A-1041, address_id: address-2 }
