/* Strips leaves correctly, but adds lengths in 32 bits. */
#include <stdio.h>

enum { SIZE = 20001 };
static unsigned degree[SIZE], neighbour[SIZE], length[SIZE], height[SIZE];

int main(void) {
    unsigned n, u, v, w, best = 0;
    if (scanf("%u", &n) != 1) return 1;
    while (scanf("%u %u %u", &u, &v, &w) == 3) {
        degree[u]++, neighbour[u] ^= v, length[u] ^= w;
        degree[v]++, neighbour[v] ^= u, length[v] ^= w;
    }
    for (unsigned start = 1; start <= n; start++) {
        for (u = start; degree[u] == 1; u = v) {
            v = neighbour[u], w = length[u];
            degree[u] = 0;
            degree[v]--, neighbour[v] ^= u, length[v] ^= w;
            if (height[v] + height[u] + w > best) best = height[v] + height[u] + w;
            if (height[u] + w > height[v]) height[v] = height[u] + w;
        }
    }
    printf("%u\n", best);
    return 0;
}
