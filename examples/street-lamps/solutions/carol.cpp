#include "street_lamps.h"

#include <algorithm>

// From the right: each lamp stands as far back as the last dark house allows.
std::vector<long long> place_lamps(int n, int r, const std::vector<int>& x) {
    std::vector<int> houses = x;
    std::sort(houses.begin(), houses.end());
    std::vector<long long> lamps;
    for (int i = n - 1; i >= 0; i--) {
        if (lamps.empty() || houses[i] < lamps.back() - r) lamps.push_back(std::max(houses[i] - r, 0));
    }
    return lamps;
}
