format: 1
name: Spying on Triplets
difficulty: easy
function: spying_on_triplets
returns: {type: int, about: "the number of positions where ch stands three times in a row"}
generate:
  - name: short
    count: 3
    params: {cases: 100, len(phrase): [1, 20]}
  - name: most-cases
    params: {cases: 1000, len(phrase): [1, 100]}
  - name: exactly-42
    params: {cases: 1}
    goals: {answer: 42}
  - name: most-triplets
    params: {cases: 1}
    goals: {answer: max}
