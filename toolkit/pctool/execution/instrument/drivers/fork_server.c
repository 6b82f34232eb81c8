/* Runs before a program's own start-up, and forks it once for each run.
 * It is linked into that program, and compiles as C and as C++. resident.py has the protocol. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#if __has_attribute(no_sanitize_coverage)
#define PLAIN __attribute__((no_sanitize_coverage))
#elif defined(__clang__)
#define PLAIN __attribute__((no_sanitize("coverage")))
#elif defined(PCTOOL_TRACE)
#error this compiler would trace the tracer
#else
#define PLAIN
#endif

enum { EDGES = 8192, SITES = 1024, MEASURES = 3, MAX_VERSIONS = 4096 };
enum { WALL_FACTOR = 20, SLOWDOWN = 10, GRACE_MS = 40, TIMED_OUT = -1000, PATIENCE = 2 };
enum { BELOW, EQUAL, ABOVE };

struct site { uint32_t measures[MEASURES]; int64_t left, right; };
struct trace { uint32_t edges[EDGES]; struct site sites[SITES]; };

static struct trace unread, *trace = &unread;
static uint32_t previous;

#ifdef __cplusplus
extern "C" {
#endif
int pctool_mutant;

#ifdef PCTOOL_TRACE
/* From a place in this file, so that it is the same wherever the program is loaded. */
#define PLACE ((uint32_t)((char *)__builtin_return_address(0) - (char *)&previous) * 2654435761u)

PLAIN void __sanitizer_cov_trace_pc(void) {
    uint32_t here = PLACE >> 19;
    trace->edges[(here ^ previous) % EDGES]++;
    previous = here >> 1;
}

PLAIN static void compared(uint32_t place, int64_t left, int64_t right) {
    struct site *site = trace->sites + (place >> 22);
    uint64_t gap = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    uint32_t *measures = site->measures;
    if (!gap) {
        measures[EQUAL] = 1;
        return;
    }
    uint32_t closeness = __builtin_clzll(gap) + 1, side = left < right ? BELOW : ABOVE;
    if (closeness <= measures[side]) return;
    measures[side] = closeness;
    if (closeness > measures[BELOW + ABOVE - side]) site->left = left, site->right = right;
}

#define HOOK(name, type) \
    PLAIN void __sanitizer_cov_trace_##name(u##type a, u##type b) { compared(PLACE, (type)a, (type)b); }
HOOK(cmp1, int8_t) HOOK(cmp2, int16_t) HOOK(cmp4, int32_t) HOOK(cmp8, int64_t)
HOOK(const_cmp1, int8_t) HOOK(const_cmp2, int16_t) HOOK(const_cmp4, int32_t) HOOK(const_cmp8, int64_t)

/* Reals count in billionths, so that near ties show. */
PLAIN static void compared_reals(uint32_t place, double a, double b) {
    double gap = (a - b) * 1e9, most = 4e18;
    compared(place, a == b ? 0 : gap > -most && gap < most ? (int64_t)gap | 1 : INT64_MAX, 0);
    trace->sites[place >> 22].left = 0;
}
PLAIN void __sanitizer_cov_trace_cmpf(float a, float b) { compared_reals(PLACE, a, b); }
PLAIN void __sanitizer_cov_trace_cmpd(double a, double b) { compared_reals(PLACE, a, b); }
PLAIN void __sanitizer_cov_trace_switch(uint64_t value, void *cases) { (void)value, (void)cases; }
#endif
#ifdef __cplusplus
}
#endif

PLAIN static void need(int fine) {
    if (!fine) _exit(70);
}

/* The program's own stdio must stay untouched, so the server uses bare descriptors. */
static const char *request;

PLAIN static long next_number(void) {
    long value = 0;
    while (*request >= '0') value = value * 10 + (*request++ - '0');
    request++;
    return value;
}

PLAIN static void take_part(int file) {
    long size = next_number();
    need(pwrite(file, request, size, 0) == size && ftruncate(file, size) == 0);
    request += size;
}

PLAIN static void *mapped(int file, long size) {
    void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    need(data != MAP_FAILED);
    return data;
}

PLAIN static long size_of(int file) {
    struct stat about;
    need(fstat(file, &about) == 0);
    return about.st_size;
}

PLAIN static void set_timer(int which, long milliseconds) {
    struct itimerval timer = {{0, 0}, {milliseconds / 1000, (int)(milliseconds % 1000 * 1000)}};
    setitimer((__typeof__(ITIMER_REAL))which, &timer, NULL);
}

static uint32_t slots[2 * (EDGES + SITES * MEASURES)];
static int64_t operands[2 * SITES];

/* Moves the trace into `slots` and `operands`, and notes their sizes in bytes. */
PLAIN static void collect(int32_t *slots_size, int32_t *operands_size) {
    uint32_t *slot = slots;
    int64_t *operand = operands;
    for (uint32_t i = 0; trace != &unread && i < EDGES; i++)
        if (trace->edges[i]) *slot++ = i, *slot++ = trace->edges[i], trace->edges[i] = 0;
    for (uint32_t i = 0; trace != &unread && i < SITES; i++) {
        struct site *site = trace->sites + i;
        if (!(site->measures[BELOW] | site->measures[EQUAL] | site->measures[ABOVE])) continue;
        for (uint32_t k = 0; k < MEASURES; k++)
            if (site->measures[k]) *slot++ = EDGES + i * MEASURES + k, *slot++ = site->measures[k];
        if (site->left != site->right && !site->measures[EQUAL])
            *operand++ = site->left, *operand++ = site->right;
        memset(site, 0, sizeof *site);
    }
    *slots_size = (int32_t)((slot - slots) * sizeof *slot);
    *operands_size = (int32_t)((operand - operands) * sizeof *operand);
}

enum { INPUT, VERSION, STATUS, MICROS, OUTPUT, SLOTS, OPERANDS, HEAD };

/* Waits for a run, and reports it after filling in the rest of `head`. */
PLAIN static void report(pid_t child, int32_t *head, int out) {
    static char small[1 << 14];
    int status;
    struct rusage used;
    need(wait4(child, &status, 0, &used) == child);
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    head[STATUS] = signal_number == SIGPROF || signal_number == SIGALRM ? (int)TIMED_OUT
                   : signal_number ? -signal_number : WEXITSTATUS(status);
    head[MICROS] = (int32_t)((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000L +
                             used.ru_utime.tv_usec + used.ru_stime.tv_usec);
    long size = head[OUTPUT] = head[STATUS] ? 0 : (int32_t)size_of(out);
    void *output = size > (long)sizeof small ? mapped(out, size) : small;
    need(output != small || pread(out, small, size, 0) == size);
    collect(head + SLOTS, head + OPERANDS);
    struct iovec parts[] = {{head, HEAD * sizeof *head}, {output, (size_t)size},
                            {slots, (size_t)head[SLOTS]}, {operands, (size_t)head[OPERANDS]}};
    need(writev(1, parts, 4) == (long)parts[0].iov_len + size + head[SLOTS] + head[OPERANDS]);
    if (output != small) munmap(output, size);
}

PLAIN __attribute__((constructor(101))) static void serve(void) {
    const char *only = getenv("PCTOOL_MUTANT");
    if (only) {
        pctool_mutant = atoi(only);
        return;
    }
    static int versions[MAX_VERSIONS], timeouts[MAX_VERSIONS];
    int in = memfd_create("input", 0), out = memfd_create("output", 0);
    int nowhere = open("/dev/null", O_WRONLY);
    need(in >= 0 && out >= 0 && nowhere >= 0);
#ifdef PCTOOL_TRACE
    void *shared = mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    need(shared != MAP_FAILED);
    trace = (struct trace *)shared;
#endif
    request = (const char *)mapped(0, size_of(0));
    long micros_left = next_number() * 1000, each = next_number(), files = next_number();
    long count = next_number();
    need(count <= MAX_VERSIONS);
    for (int i = 0; i < count; i++) versions[i] = (int)next_number();
    for (int input = 0, inputs = (int)next_number(); input < inputs && micros_left > 0; input++) {
        static const char *const names[] = {"input", "answer", "output"};
        for (int i = 0; i < files; i++) {
            int file = open(names[i], O_WRONLY | O_CREAT, 0666);
            take_part(file);
            close(file);
        }
        take_part(in);
        long limit = each;
        for (int i = 0; i < count && micros_left > 0; i++) {
            if (timeouts[i] >= PATIENCE) continue;
            need(ftruncate(out, 0) == 0 && lseek(out, 0, SEEK_SET) == 0 && lseek(in, 0, SEEK_SET) == 0);
            pid_t child = fork();
            need(child >= 0);
            if (child == 0) {
                need(dup2(in, 0) == 0 && dup2(out, 1) == 1 && dup2(nowhere, 2) == 2);
                set_timer(ITIMER_PROF, limit);
                set_timer(ITIMER_REAL, limit * WALL_FACTOR + 1000);
                pctool_mutant = versions[i];
                previous = 0;
                return;
            }
            int32_t head[HEAD] = {input, versions[i]};
            report(child, head, out);
            micros_left -= head[MICROS];
            if (head[STATUS] == TIMED_OUT) timeouts[i] += versions[i] ? (int)PATIENCE : 1;
            if (versions[i] == 0 && head[STATUS]) break;
            if (versions[i] == 0) limit = head[MICROS] * (long)SLOWDOWN / 1000 + GRACE_MS;
        }
    }
    _exit(0);
}
