# Full size: n == 1000
TONE = "([ACDFG]#?|[BE])([1-9][0-9]{0,8}|1000000000)"
n: int(1, 1000)
low: word(2, 12, "A-G#0-9"); high: word(2, 12, "A-G#0-9")
assert matches(low, TONE) and matches(high, TONE)
piece: array(n, word(2, 12, "A-G#0-9"))
assert all(matches(tone, TONE) for tone in piece)
PITCH = [
    12 * int(t[1 + count(t, "#") :]) + index("C.D.EF.G.A.B", t[0]) + count(t, "#")
    for t in [low, high] + piece
]
assert max(PITCH[2:]) - min(PITCH[2:]) <= PITCH[1] - PITCH[0], "some transposition can be sung"
