/* Looks at the low 32 bits only. */
#include <stdio.h>

int main(void) {
    long long n;
    while (scanf("%lld", &n) == 1) {
        int bit = 31;
        while (bit > 0 && !(n >> bit & 1)) bit--;
        for (; bit >= 0; bit--) putchar('0' + (int)(n >> bit & 1));
        putchar('\n');
    }
    return 0;
}
