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

// Backspace
//
// s: the letters to be typed, in order
// t: the text that should be left
//
// Called once for each case. Returns whether typing s can leave exactly t. True prints as
// YES, and false as NO.
bool backspace(const string& s, const string& t) {
    // kept[i] is the longest start of t that can be in the box, for good, after i keys.
    // Unwanted letters go in pairs, apart from an odd one at the very beginning.
    int length = s.size(), wanted = t.size();
    vector<int> kept(length + 2, -1);
    kept[(length + wanted) % 2] = 0;
    for (int i = 0; i < length; i++) {
        if (kept[i] < 0) continue;
        kept[i + 2] = max(kept[i + 2], kept[i]);
        if (kept[i] < wanted && s[i] == t[kept[i]]) kept[i + 1] = max(kept[i + 1], kept[i] + 1);
    }
    return kept[length] == wanted;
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

string read_word() {
    skip_blanks();
    string word;
    while (input::peek() > ' ') word += static_cast<char>(input::take());
    return word;
}

void print_answer(bool answer) { cout << (answer ? "YES" : "NO") << '\n'; }

void run() {
    int q = read_int();
    for (int i = 0; i < q; i++) {
        string s = read_word();
        string t = read_word();
        print_answer(::backspace(s, t));
    }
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
