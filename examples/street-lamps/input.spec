MAX_N = 5000
LENGTH = 10**6
n: int(1, MAX_N); r: int(0, LENGTH)  # the number of houses, and the reach of a lamp
x: array(n, int(0, LENGTH))  # the positions of the houses, in any order
