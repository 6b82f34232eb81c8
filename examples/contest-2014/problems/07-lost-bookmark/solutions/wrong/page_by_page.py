# Turns one page a question, and runs out of questions.
n, page = int(input()), 1
while page < n:
    print("?", page + 1, flush=True)
    if input() == "NO":
        break
    page += 1
print("!", page, flush=True)
