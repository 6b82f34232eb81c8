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

// Contest Timing
//
// d, h, m: the day, the hour and the minute when Mira stops
//
// Returns the minutes since the start, or -1 for a moment before it.
long long contest_timing(int d, int h, int m) {
    // Winds the clock back a minute at a time until it shows the start.
    int day = d, hour = h, minute = m;
    for (long long minutes = 0; day >= 11; minutes++) {
        if (day == 11 && hour == 11 && minute == 11) return minutes;
        if (--minute < 0) minute = 59, hour--;
        if (hour < 0) hour = 23, day--;
    }
    return -1;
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
    int d = read_int();
    int h = read_int();
    int m = read_int();
    print_answer(::contest_timing(d, h, m));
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
