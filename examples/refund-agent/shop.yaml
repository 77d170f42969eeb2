name: Shop
records:
  orders: { rows: [{ id: A-17, status: lost, total_cents: 1999 }] }
  refunds: {}
tools:
  get_order:
    request: GET https://shop.example/v1/orders/{id}
    cases: [{ find: { from: orders, key: "{{id}}" }, respond: { json: "{{$record}}" } }]
  refund:
    request: POST https://shop.example/v1/refunds
    cases:
      - find: { from: orders, key: "{{order}}", where: { status: lost } }
        update: { status: refunded }
        create: { in: refunds, key: "R-{{$n}}", row: { order: "{{order}}", cents: "{{cents}}" } }
        respond: { json: { refund: "{{$created.id}}" } }
    otherwise: { status: 409, text: "{{order}} cannot be refunded." }
