"""C and C++ writers run under sanitizers in `check`."""

import shutil

import pytest

ADDS = """
#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    {}
    printf("%d\\n", a + b);
}}
"""
ONLY_SANITIZED = "\n#ifdef __SANITIZE_ADDRESS__\nif (a == 9) {{ {} }}\n#endif\n"


def with_c_writer(case, statements):
    problem = case("undefined-behaviour")
    (problem.path / "solutions/cat.cpp").unlink()
    (problem.path / "input.spec").unlink()  # so that no starter is compiled
    problem.write("solutions/cat.c", ADDS.format(statements))
    return problem


@pytest.mark.slow
def test_a_write_out_of_bounds_fails_check(case):
    [error] = case("undefined-behaviour").pctool("check", "--json").errors

    assert (error["code"], error["test"]) == ("undefined-behaviour", "corner/c2")
    assert error["detail"].startswith("cat.cpp:7: ")


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("int *volatile p = malloc(36); p[a] = b; b = p[a];", "heap-buffer-overflow"),
        pytest.param(
            "b = (b + 2147483640) - 2147483640 + (a << 31 & 0);",
            "runtime error",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "int s[9]; fclose(stderr); s[a] = b; b = s[a];", "lost", marks=pytest.mark.slow
        ),
    ],
)
def test_the_fault_is_named(case, statements, words):
    finding = (
        with_c_writer(case, statements).pctool("check", "--json").finding("undefined-behaviour")
    )

    assert words in finding["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "statements",
    [
        "char *volatile lost = malloc(99); lost = 0;",
        ONLY_SANITIZED.format("for (volatile int x = 1; x;);"),
        ONLY_SANITIZED.format("volatile char big[1 << 30]; big[0] = 1;"),
    ],
)
def test_leaks_and_the_sanitizers_own_costs_are_no_fault(case, statements):
    problem = with_c_writer(case, statements)
    problem.write("problem.yaml", "name: Sum\ntime_limit: 0.1\nmemory_limit: 16")

    result = problem.pctool("check", "--json")

    assert result.codes == []
    assert "not-sanitized" not in result.stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_an_interactive_writer_is_sanitized_in_the_sandbox(case):
    problem = case("swapped-interaction")
    (problem.path / "tests/sample/1.interaction").unlink()
    problem.write(
        "solutions/bob.c",
        """
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            char *said = calloc(3, 1);
            for (int guess = 1; said[0] != 'y'; guess++) {
                printf("%d\\n", guess);
                fflush(stdout);
                if (scanf("%s", said) != 1) return 1;
            }
        }
        """,
    )
    problem.pctool("compare", "--sandbox")

    assert problem.pctool("check", "--json", "--sandbox").codes == ["undefined-behaviour"]


@pytest.mark.slow
def test_no_waiver_lets_an_answer_ship_that_rests_on_an_overflow(problem):
    problem.write("problem.yaml", "name: Sum\nwaive: [undefined-behaviour]")
    for name in ("ann", "ben"):
        problem.write(f"solutions/{name}.c", ADDS.format(f"/* {name} */"))
    for name, given in (("sample/1", "1 2"), ("corner/a", "3 4"), ("corner/b", "2147483647 1")):
        problem.write(f"tests/{name}.in", given)
    assert problem.pctool("compare").exit_code == 0

    [error] = problem.pctool("check", "--json").errors
    assert (error["code"], error["test"]) == ("unsound-answer", "corner/b")

    problem.write(
        "solutions/cat.py", "print((sum(map(int, input().split())) + 2**31) % 2**32 - 2**31)"
    )
    problem.pctool("compare")
    assert problem.pctool("check", "--json").codes == []
