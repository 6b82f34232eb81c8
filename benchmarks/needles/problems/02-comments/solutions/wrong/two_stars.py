# A comment that ends with two stars is not closed.
text, state, kept = input(), "code", 0
for letter in text:
    if state == "slash":
        if letter == "*":
            state, kept = "comment", kept - 1
            continue
        state = "code"
    if state == "code":
        kept += 1
        if letter == "/":
            state = "slash"
        elif letter == '"':
            state = "string"
    elif state == "string":
        kept += 1
        if letter == "\\":
            state = "escape"
        elif letter == '"':
            state = "code"
    elif state == "escape":
        state, kept = "string", kept + 1
    elif letter == "*" and state != "star":
        state = "star"
    elif state == "star" and letter == "/":
        state = "code"
    else:
        state = "comment"
print(kept)
