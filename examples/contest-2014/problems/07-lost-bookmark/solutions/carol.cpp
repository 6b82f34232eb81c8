// Builds the distance from page 1 as a sum of Fibonacci numbers, the largest first.
// Only 43 different ones are below 10^9, and each costs at most one question.
#include <iostream>
#include <string>

int main() {
    long long n, step = 1, next = 2, page = 1;
    std::cin >> n;
    while (next < n) {
        next += step;
        step = next - step;
    }
    while (step < next) {
        if (page + step <= n) {
            std::cout << "? " << page + step << std::endl;
            std::string reply;
            std::cin >> reply;
            if (reply == "YES") page += step;
        }
        step = next - step;
        next -= step;
    }
    std::cout << "! " << page << std::endl;
}
