#include <algorithm>
#include <bitset>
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

// Spying on Triplets
//
// ch, phrase: the agreed character, and the message
//
// Called once for each case. Returns the number of positions where ch stands three times
// in a row.
long long spying_on_triplets(char ch, const string& phrase) {
    // Lays the positions of ch over themselves, moved by one and by two.
    bitset<1000> at;
    for (size_t i = 0; i < phrase.size(); i++) at[i] = phrase[i] == ch;
    return (at & at >> 1 & at >> 2).count();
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

inline void skip_separator() {
    if (input::peek() == ' ') input::take();
}

bool has_input() {
    skip_blanks();
    return input::peek() != EOF;
}

inline bool ends_line(int byte) { return byte == '\n' || byte == '\r' || byte == EOF; }

void finish_line() {
    while (input::peek() != EOF && input::take() != '\n') {
    }
}

string read_word() {
    while (input::peek() == ' ') input::take();
    string word;
    while (input::peek() > ' ') word += static_cast<char>(input::take());
    skip_separator();
    return word;
}

char read_char() { return read_word()[0]; }

// The rest of the line.
string read_text() {
    string text;
    while (!ends_line(input::peek())) text += static_cast<char>(input::take());
    return text;
}

void print_answer(long long answer) { cout << answer << '\n'; }

void run() {
    while (has_input()) {
        char ch = read_char();
        string phrase = read_text();
        finish_line();
        print_answer(::spying_on_triplets(ch, phrase));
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
