# Full size: n == 30
n: int(2, 30)  # the smallest paper size in stock
sheets: array(n - 1, int(0, 10**9))  # the stock of A2, A3, ...
assert sheets[-1] > 0
