// What the C++ generators of the search benchmark see of the protocol.
// search_setter_tasks.py loads them as a library, so that a trial starts no process.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>
using namespace std;
using ll = long long;
using Graph = vector<vector<int>>;

struct Trial {
    double (*ask)(const char* name, const char* kind, double low, double high);
    void (*report)(const char* metric, double value);
    unsigned long long seed;
    bool redraws;  // like testlib, which seeds itself from the whole command line
    mt19937_64 rng{seed};

    double knob(const char* name, const char* kind, double low, double high) {
        double value = ask(name, kind, low, high);
        if (redraws) rng.seed(rng() ^ hash<double>()(value));
        return value;
    }
    ll integer(const char* name, ll low, ll high) { return knob(name, "int", low, high); }
    double real(const char* name, double low = 0, double high = 1) { return knob(name, "float", low, high); }
    int choice(const char* name, const char* options) { return knob(name, options, 0, 0); }
    double unit() { return (rng() >> 11) * 0x1p-53; }
    ll next(ll low, ll high) { return low + ll(unit() * (high - low + 1)); }
    // The greatest of weight + 1 draws below n, or the least if the weight is negative.
    int weighted(int n, int weight) {
        double x = pow(unit(), 1.0 / (abs(weight) + 1));
        return min(n - 1, int(n * (weight < 0 ? 1 - x : x)));
    }
};

#define GENERATOR(f) if (!strcmp(name, #f)) f(trial);
