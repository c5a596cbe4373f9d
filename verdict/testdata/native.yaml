head_sha: 717e465b513c1e33d49d601a1002788a10083339
decision: comment
summary: One typo, in the café's coupon code.
findings:
  - id: 1
    path: shop/coupon.go
    line: 16
    severity: low
    body: The error text misspells "unknown".
    replacement: "\t\treturn 0, errors.New(\"unknown coupon\")"
  - path: shop/cart.go
    line: 45
    kind: question
    body: |
      Which error wins here?

      ```go
      if len(items) == 0 {
      ```
