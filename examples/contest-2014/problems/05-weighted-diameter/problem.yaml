format: 1
name: Weighted Diameter
difficulty: medium
function: weighted_diameter
returns: {type: int, about: "the length of the longest route"}
metrics_from: alice
groups:
  - name: small
    points: 30
    constraints: ["n <= 200"]
  - name: equal-roads
    points: 30
    constraints: ["w == 1"]
  - name: full
    points: 40
    depends_on: [small, equal-roads]
solutions:
  slow/from_every_village.py: {groups: [small]}
  wrong/counts_roads.py: {groups: [equal-roads]}
  wrong/wraps_at_32_bits.c: {groups: [small, equal-roads]}
generate:
  - name: tiny
    count: 4
    params: {n: [3, 10]}
  - name: small
    generator: valley.py
    count: 3
    params: {n: 200}
  - name: equal-roads
    generator: valley.py
    count: 3
    params: {n: [20, 2000], longest: 1}
  - name: just-too-deep  # for Python's default limit of 1000 nested calls
    generator: valley.py
    params: {n: 20000, longest: 1}
    goals:
      diameter: {target: 1112, tolerance: 5}
      leaves: {target: max, weight: 0.2}
  - name: path
    generator: valley.py
    params: {n: 20000, longest: 1000000, roads/depth: 1}
  - name: star
    generator: valley.py
    params: {n: 20000, longest: 1000, roads/depth: 0}
  - name: bushy
    generator: valley.py
    params: {n: 20000, longest: 1000000, roads/depth: [0.2, 0.6]}
