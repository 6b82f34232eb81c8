format: 1
name: Binary
difficulty: easy
function: to_binary
returns: {type: str, about: "the digits of n in base 2"}
generate:
  - name: small
    params: {cases: 50, n: [0, 100]}
  - name: large
    count: 3
    params: {cases: 50, n: [1000000000, 1000000000000000000]}
  - name: most-cases
    params: {cases: 1000}
