# A total of exactly the modulus is not reduced.
MOD = 1_000_000_007
input()
total = 0
for value in map(int, input().split()):
    total = total * 3 % MOD + value
    if total > MOD:
        total -= MOD
print(total)
