format: 1
name: Running Order
difficulty: medium
function: running_order
returns: {type: "list[int]", about: "the acts in any order that keeps every rule"}
checker: {program: check.py, protocol: python}
generate:
  - name: small
    count: 5
    params: {n: [3, 8]}
  - name: medium
    count: 3
    params: {n: [50, 200], m: [50, 400]}
  - name: largest
    count: 2
    params: {n: 1000, m: 3000}
