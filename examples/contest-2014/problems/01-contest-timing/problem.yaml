format: 1
name: Contest Timing
difficulty: easy
function: contest_timing
returns: {type: int, about: "the minutes since the start, or -1 for a moment before it"}
generate:
  - name: first-day
    count: 4
    params: {d: 11}
  - name: later
    count: 4
    params: {d: [12, 14]}
