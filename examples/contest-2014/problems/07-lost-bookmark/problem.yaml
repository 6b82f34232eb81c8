format: 1
name: Lost Bookmark
difficulty: medium
interactor: {program: interactor.py, protocol: icpc}
generate:
  - name: thin
    count: 4
    params: {n: [2, 20]}
  - name: thick
    count: 4
    params: {n: 1000000000}
