# Full size: k == 5
d: int(0, 30); m: int(-10, 10)
roll: oneof("straight", "advantage", "disadvantage")
k: int(0, 5); dice: array(k, word(3, 4, "+d0-9-"))
assert all(matches(die, "[+-]d([3-9]|10)") for die in dice)
