tool: review-bot
decision: request_changes
summary: >
  Coupons work for the simple case, but the subtotal now skips an item and
  percentages have no upper bound.
findings:
  - id: skip
    path: shop/cart.go
    start_line: 19
    line: 20
    severity: critical
    category: correctness
    body: The loop starts at index 1, so the first item of every cart is free.
    replacement: "\tfor _, it := range items {"
  - id: error
    path: shop/cart.go
    line: 48
    quote: pct, _ := Percent(code)
    severity: high
    body: The error from `Percent` is discarded, so a mistyped code silently pays full price.
    advice: Return it to the caller.
  - id: typo
    path: shop/coupon.go
    line: 16
    severity: low
    body: The error text misspells "unknown".
    replacement: return 0, errors.New("unknown coupon")
  - id: docs
    path: docs/pricing.md
    line: 11
    severity: low
    body: The page says SAVE15 takes 10% off, but the code takes 15%.
    replacement: A coupon — such as “SAVE15” — takes 15% off.
  - id: order
    path: shop/cart.go
    line: 45
    kind: question
    body: Should a bad code be reported when the cart is empty too?
  - id: shipping
    path: shop/cart.go
    line: 28
    body: The free-shipping limit now sees the discounted sum, so a coupon can raise the total.
  - id: invoice
    path: shop/invoice.go
    line: 8
    severity: high
    body: "`Invoice` knows nothing of coupons and prints more than `Total` charges."
