MAX_N = 10**9
n: int(1, MAX_N)  # the number of pages
p: int(1, n)  # the page with the bookmark, which only the judge sees
