#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <string>
#include <tuple>
#include <vector>

using namespace std;

// A solution is free to ignore some of its parameters.
#pragma GCC diagnostic ignored "-Wunused-parameter"

// Weighted Diameter
//
// n: the number of villages
// u, v, w: a road between villages u and v, w metres long
//
// Returns the length of the longest route.
long long weighted_diameter(
        int n,
        const vector<int>& u,
        const vector<int>& v,
        const vector<int>& w) {
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0; i < n - 1; i++) {
        roads[u[i]].push_back({v[i], w[i]});
        roads[v[i]].push_back({u[i], w[i]});
    }
    // In the depths along a walk around the tree, a route's length is a - 2b + c for
    // three depths in that order, where b is the least one between a and c.
    long long best_a = 0, best_ab = 0, best_abc = 0;
    auto note = [&](long long depth) {
        best_a = max(best_a, depth);
        best_ab = max(best_ab, best_a - 2 * depth);
        best_abc = max(best_abc, best_ab + depth);
    };
    auto walk = [&](auto& self, int village, int parent, long long depth) -> void {
        note(depth);
        for (auto [to, length] : roads[village]) {
            if (to == parent) continue;
            self(self, to, village, depth + length);
            note(depth);
        }
    };
    walk(walk, 1, 0, 0);
    return best_abc;
}

// ---------- DO NOT EDIT BELOW THIS LINE ----------
// What follows reads the input and calls your function, then prints its answer.

#ifdef __GLIBC__
#include <sys/resource.h>
#include <ucontext.h>
#endif

namespace starter {

namespace input {
char buffer[1 << 16];
size_t position = 0, filled = 0;

bool refill() {
    copy(buffer + position, buffer + filled, buffer);
    filled -= position;
    position = 0;
    size_t added = fread(buffer + filled, 1, sizeof buffer - filled, stdin);
    filled += added;
    return added > 0;
}

// The byte that is `ahead` places past the next one, or EOF.
inline int peek(size_t ahead = 0) {
    while (position + ahead >= filled) {
        if (!refill()) return EOF;
    }
    return static_cast<unsigned char>(buffer[position + ahead]);
}

inline int take() {
    int next = peek();
    if (next != EOF) position++;
    return next;
}
}  // namespace input

inline void skip_blanks() {
    while (input::peek() != EOF && input::peek() <= ' ') input::take();
}

long long read_long() {
    skip_blanks();
    bool negative = input::peek() == '-';
    if (negative) input::take();
    // Counted downward, as the lowest value has no positive twin.
    long long value = 0;
    while (input::peek() >= '0') value = value * 10 - (input::take() - '0');
    return negative ? value : -value;
}

int read_int() { return static_cast<int>(read_long()); }

void print_answer(long long answer) { cout << answer << '\n'; }

void run() {
    int n = read_int();
    vector<int> u(n - 1);
    vector<int> v(n - 1);
    vector<int> w(n - 1);
    for (int i = 0; i < n - 1; i++) {
        u[i] = read_int();
        v[i] = read_int();
        w[i] = read_int();
    }
    print_answer(::weighted_diameter(n, u, v, w));
}

// Where the stack is small, as it is by default, moves to one that allows deep recursion.
void run_on_large_stack() {
#ifdef __GLIBC__
    const size_t stack_size = size_t{256} << 20;
    struct rlimit limit;
    bool is_small = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < stack_size / 8;
    static void* memory = is_small ? malloc(stack_size) : nullptr;
    static ucontext_t caller, callee;
    if (memory != nullptr && getcontext(&callee) == 0) {
        callee.uc_stack.ss_sp = memory;
        callee.uc_stack.ss_size = stack_size;
        callee.uc_link = &caller;
        makecontext(&callee, run, 0);
        if (swapcontext(&caller, &callee) == 0) return;
    }
#endif
    run();
}

}  // namespace starter

int main() {
    ios::sync_with_stdio(false);
    starter::run_on_large_stack();
}
