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

// Running Order
//
// n, m: the numbers of acts and of rules
// u, v: a rule: act u must come before act v
//
// Returns the acts in any order that keeps every rule.
vector<long long> running_order(int n, int m, const vector<int>& u, const vector<int>& v) {
    // Gives each act a time, delays acts until no rule is broken, and sorts by time.
    vector<int> slot(n + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < m; i++) {
            if (slot[v[i]] <= slot[u[i]]) slot[v[i]] = slot[u[i]] + 1, changed = true;
        }
    }
    vector<long long> acts(n);
    iota(acts.begin(), acts.end(), 1);
    stable_sort(acts.begin(), acts.end(), [&](long long a, long long b) { return slot[a] < slot[b]; });
    return acts;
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

void print_answer(const vector<long long>& row) {
    for (size_t i = 0; i < row.size(); i++) {
        if (i > 0) cout << ' ';
        cout << row[i];
    }
    cout << '\n';
}

void run() {
    int n = read_int();
    int m = read_int();
    vector<int> u(m);
    vector<int> v(m);
    for (int i = 0; i < m; i++) {
        u[i] = read_int();
        v[i] = read_int();
    }
    print_answer(::running_order(n, m, u, v));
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
