MAX_CASES = 1000
MAX_LENGTH = 1000
for _ in cases(max=MAX_CASES):
    ch: char("!-~"); phrase: text(1, MAX_LENGTH, " -~")  # the agreed character, and the message
