"""Problems whose solutions are only a function that adds up a list."""

SECRET = "kept-from-contestants"
TOTAL = {
    "py": "def total(n, a):\n    return sum(a)",
    "cpp": """
        #include "puzzle.h"
        long long total(int n, const std::vector<int>& a) {
            long long sum = 0;
            for (int i = 0; i < n; i++) sum += a[i];
            return sum;
        }
    """,
    "java": """
        public class Problem1 {
            static long total(int n, int[] a) {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += a[i];
                return sum;
            }
        }
    """,
}
HEADER = "#pragma once\n#include <vector>\nlong long total(int n, const std::vector<int>& a);"
GRADERS = {
    "grader.py": """
        import adder  # NOTE
        n = int(input())
        print(adder.total(n, list(map(int, input().split()))))  # NOTE
    """,
    "grader.cpp": """
        #include <cstdio>
        #include "puzzle.h"
        int main() {  // NOTE
            int n;
            if (scanf("%d", &n) != 1) return 1;
            std::vector<int> a(n);
            for (int& x : a) if (scanf("%d", &x) != 1) return 1;
            printf("%lld\\n", total(n, a));
        }
    """,
    "Grader.java": """
        public class Grader {
            public static void main(String[] args) {  // NOTE
                java.util.Scanner in = new java.util.Scanner(System.in);
                int[] a = new int[in.nextInt()];
                for (int i = 0; i < a.length; i++) a[i] = in.nextInt();
                System.out.println(Problem1.total(a.length, a));
            }
        }
    """,
}
_WRITERS = {"py": "alice", "cpp": "carol", "java": "bob"}


def derived(problem, *suffixes, grader="derived", more=""):
    settings = f"name: Puzzle\ngrader: {grader}\nfunction: total\nreturns: int\nquorum: 1\n"
    problem.write("problem.yaml", f"{settings}time_limit: 5\ngenerate: []\n{more}")
    problem.write("input.spec", "n: int(1, 3)\na: array(n, int(-9, 9))")
    problem.write("statement.md", "Add the numbers.")
    tests = {
        "sample/1": (1, 2),
        "corner/low": (-9,),
        "corner/high": (9, 9, 4),
        "corner/mix": (5, -7),
    }
    for name, numbers in tests.items():
        problem.write(f"tests/{name}.in", f"{len(numbers)}\n{' '.join(map(str, numbers))}")
        problem.write(f"tests/{name}.ans", str(sum(numbers)))
    for suffix in suffixes:
        problem.write(f"solutions/{_WRITERS[suffix]}.{suffix}", TOTAL[suffix])
    if "py" in suffixes:
        problem.write("solutions/wrong/size.py", "def total(n, a):\n    return abs(sum(a))")
    return problem


def with_files(problem, *suffixes, more=""):
    """The real graders hold SECRET, and the sample ones don't."""
    derived(problem, *suffixes, grader="files", more=more)
    for name, source in GRADERS.items():
        if name.rpartition(".")[2] in suffixes:
            problem.write(f"graders/{name}", source.replace("NOTE", SECRET))
            problem.write(f"graders/sample/{name}", source.replace("NOTE", "the sample"))
    if "cpp" in suffixes:
        problem.write("graders/puzzle.h", HEADER)
        problem.write("graders/key.h", f"// {SECRET}")
        stub = '#include "puzzle.h"\nlong long total(int, const std::vector<int>&) { return 0; }'
        problem.write("graders/sample/puzzle.cpp", stub)
    return problem
