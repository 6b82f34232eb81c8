format: 1
name: Backspace
difficulty: medium
function: backspace
returns: {type: bool, about: "whether typing s can leave exactly t"}
generate:
  - name: short
    count: 3
    params: {cases: 300, len(s): [1, 12], len(t): [1, 4]}
  - name: close-calls
    generator: retyped.py
    count: 3
    params: {cases: 200, length: [5, 40], letters: [2, 4]}
  - name: long
    generator: retyped.py
    params: {cases: 1, length: 300000, letters: 26, backspaces: 0.45, spoiled: 0}
  - name: long-spoiled
    generator: retyped.py
    params: {cases: 10, length: 5000, letters: 3, backspaces: 0.1, spoiled: 1}
  - name: longest-t
    params: {cases: 1, len(s): 100000, len(t): 300000}
  - name: most-cases
    params: {cases: 10000, len(s): 1, len(t): 1}
