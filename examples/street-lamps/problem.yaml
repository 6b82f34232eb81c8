format: 1
name: Street Lamps
grader: derived
function: place_lamps
java_class: Lamps
returns: {type: "list[int]", about: the positions of the lamps}
checker: {program: check.py, protocol: python}
groups:
  - {name: dim, points: 20, constraints: ["r == 0"]}
  - {name: few, points: 30, constraints: ["n <= 100"], scoring: min}
  - {name: full, points: 50, scoring: min}
solutions:
  wrong/at_houses.py: {score: 60}
  wrong/every_house.py: {score: 20}
generate:
  - {name: dim, count: 2, params: {n: [1, 1000], r: 0}}
  - {name: few, count: 3, params: {n: [20, 100], r: [10000, 100000]}}
  - {name: large, params: {n: max, r: [100, 1000]}}
  - {name: bright, params: {n: [101, 1000], r: max}}
