/* Runs before a mutated program's own start-up, and forks it once for each trial.
 * It is linked into that program, and compiles as C and as C++. hosts.py has the protocol. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int pctool_mutant;

enum { MAX_MUTANTS = 4096, WALL_FACTOR = 20, SLOWDOWN = 10, GRACE_MS = 40, CHUNK = 1 << 16 };

static void need(int fine) {
    if (!fine) _exit(70);
}

/* The program's own stdio must stay untouched, so the server uses bare descriptors. */
static long read_number(void) {
    long value = 0;
    char c;
    while (read(0, &c, 1) == 1 && c >= '0') value = value * 10 + (c - '0');
    return value;
}

static void copy(int from, int to, long size) {
    static char buffer[CHUNK];
    while (size > 0) {
        long got = read(from, buffer, size < CHUNK ? size : (long)CHUNK);
        need(got > 0 && write(to, buffer, got) == got);
        size -= got;
    }
}

static void empty(int file) { need(ftruncate(file, 0) == 0 && lseek(file, 0, SEEK_SET) == 0); }

static void set_timer(int which, long milliseconds) {
    struct itimerval timer = {{0, 0}, {milliseconds / 1000, (int)(milliseconds % 1000 * 1000)}};
    setitimer((__typeof__(ITIMER_REAL))which, &timer, NULL);
}

/* Waits for a trial and reports it. Returns its microseconds, or -1 if it failed. */
static long report(pid_t child, long input, int mutant, int out) {
    int status;
    struct rusage used;
    struct stat written;
    need(wait4(child, &status, 0, &used) == child && fstat(out, &written) == 0);
    long size = status == 0 ? (long)written.st_size : 0;
    long micros = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000L + used.ru_utime.tv_usec +
                  used.ru_stime.tv_usec;
    char head[128];
    int length = snprintf(head, sizeof head, "%ld %d %d %ld %ld\n", input, mutant, status == 0,
                          micros, size);
    need(write(1, head, length) == length && lseek(out, 0, SEEK_SET) == 0);
    copy(out, 1, size);
    return status == 0 ? micros : -1;
}

__attribute__((constructor(101))) static void serve(void) {
    const char *only = getenv("PCTOOL_MUTANT");
    if (only) {
        pctool_mutant = atoi(only);
        return;
    }
    static int mutants[MAX_MUTANTS];
    FILE *in_file = tmpfile(), *out_file = tmpfile();
    need(in_file && out_file);
    int in = fileno(in_file), out = fileno(out_file);
    long count = read_number();
    need(count <= MAX_MUTANTS);
    for (int i = 0; i < count; i++) mutants[i] = (int)read_number();
    for (long input = 0, inputs = read_number(); input < inputs; input++) {
        long limit = read_number();
        empty(in);
        copy(0, in, read_number());
        for (int i = 0; i < count; i++) {
            if (mutants[i] < 0) continue;
            empty(out);
            lseek(in, 0, SEEK_SET);
            pid_t child = fork();
            need(child >= 0);
            if (child == 0) {
                need(dup2(in, 0) == 0 && dup2(out, 1) == 1 && freopen("/dev/null", "w", stderr));
                set_timer(ITIMER_PROF, limit);
                set_timer(ITIMER_REAL, limit * WALL_FACTOR + 1000);
                pctool_mutant = mutants[i];
                return;
            }
            long micros = report(child, input, mutants[i], out);
            if (mutants[i] == 0 && micros < 0) break;
            if (mutants[i] == 0) limit = micros * SLOWDOWN / 1000 + GRACE_MS;
            if (micros < 0) mutants[i] = -1;
        }
    }
    _exit(0);
}
