# Full size: n == 3000
# Not stated: term k of the sequence is entry (i, j) of the k-th power of the matrix.
P = 10**9 + 7
n: int(1, 3000); i: int(1, n); j: int(1, n)
terms: array(2 * n - 1, int(0, P - 1))
for _ in range(n):
    row: array(n, int(0, P - 1))
