def check(input, output, answer):
    n, m = input.ints(2)
    place = {act: index for index, act in enumerate(output.ints(n, 1, n))}
    assert len(place) == n, "an act goes on stage twice"
    for _ in range(m):
        u, v = input.ints(2)
        assert place[u] < place[v], f"act {u} must come before act {v}"
