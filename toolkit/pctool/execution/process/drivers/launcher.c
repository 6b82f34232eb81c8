/* Starts one program at a time, limits it, waits, and reports. See ../launcher.py for the
 * messages. A child of pctool itself would inherit pctool's mark for peak memory. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CPU_MS, WALL_MS, STARVED_MS, MEMORY_KB, STACK_KB, FILE_KB, DRAINED, FOLDER, ARGC, ARGV };
enum { TICK_MS = 10, SURVEY_MS = 50, IDLE_SURVEYS = 3, MAX_TASKS = 32768 };
enum { LONGEST_GAP_MS = 250, STUCK_MS = 1000, MESSAGE_BYTES = 1 << 17 };

struct task { int pid, parent; char state; long cpu_ms, memory_kb; };
struct usage { long cpu_ms, memory_kb; int runnable; };

static char message[MESSAGE_BYTES + 1], *field[MESSAGE_BYTES + 2];
static struct task tasks[MAX_TASKS];
static int task_count, streams[3], exits, *exec_error;
static long max_processes, user, idle_ms, excused_ms;

static long number(int index) { return atol(field[index]); }

static long now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000L + now.tv_nsec / 1000;
}

static int read_task(const char *folder, int pid, struct task *task) {
    char text[1024];
    long cpu[4], pages;
    snprintf(text, sizeof text, "%s/%d/stat", folder, pid);
    int file = open(text, O_RDONLY);
    if (file < 0) return 0;
    long size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = 0;
    char *rest = strrchr(text, ')');
    if (!rest || sscanf(rest, ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld"
                              " %*s %*s %*s %*s %*s %*s %ld", &task->state, &task->parent,
                        cpu, cpu + 1, cpu + 2, cpu + 3, &pages) != 7) return 0;
    task->pid = pid;
    task->cpu_ms = (cpu[0] + cpu[1] + cpu[2] + cpu[3]) * 1000 / sysconf(_SC_CLK_TCK);
    task->memory_kb = pages * (sysconf(_SC_PAGESIZE) / 1024);
    return 1;
}

/* Appends the tasks listed in a folder of /proc, from a given id up. */
static void read_tasks(const char *folder, int lowest) {
    DIR *list = opendir(folder);
    if (!list) return;
    for (struct dirent *entry; task_count < MAX_TASKS && (entry = readdir(list));)
        if (atoi(entry->d_name) >= lowest)
            task_count += read_task(folder, atoi(entry->d_name), tasks + task_count);
    closedir(list);
}

static void add_descendants(int parent, struct usage *usage) {
    for (int i = 0, count = task_count; i < count; i++) {
        if (tasks[i].parent != parent) continue;
        char folder[64];
        snprintf(folder, sizeof folder, "/proc/%d/task", tasks[i].pid);
        for (read_tasks(folder, 1); task_count > count;)
            usage->runnable |= strchr("RD", tasks[--task_count].state) != NULL;
        usage->cpu_ms += tasks[i].cpu_ms;
        usage->memory_kb += tasks[i].memory_kb;
        tasks[i].parent = -1;
        add_descendants(tasks[i].pid, usage);
    }
}

static struct usage survey(int child) {
    struct usage usage = {0, 0, 0};
    task_count = 0;
    read_tasks("/proc", getpid() == 1 ? 2 : child);
    add_descendants(getpid(), &usage);
    return usage;
}

static int has_exited(int child) {
    struct signalfd_siginfo ignored;
    siginfo_t info = {0};
    if (read(exits, &ignored, sizeof ignored) < 0) return 0;
    waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == child;
}

/* Whether a pipe that pctool reads is full, so that the program has to wait for pctool. */
static int is_held_up(void) {
    struct pollfd pipes[] = {{streams[2], POLLOUT, 0}, {streams[1], POLLOUT, 0}};
    int count = number(DRAINED) ? 2 : 1;
    return poll(pipes, count, 0) < count;
}

/* Waits until the child exits or must be stopped, and says which. */
static const char *watch(int child, long started) {
    long surveyed = 0, last_busy = 0;
    int stop_if_idle = 0, idle_surveys = 0;
    for (;;) {
        struct pollfd events[] = {{exits, POLLIN, 0}, {0, POLLIN, 0}};
        poll(events, 2, TICK_MS);
        if (events[0].revents && has_exited(child)) return "exited";
        if (events[1].revents) {
            char order = 'k';
            if (recv(0, &order, 1, 0) <= 0 || order == 'k') return "stopped";
            if (order == 'w' && surveyed - last_busy > STUCK_MS) return "wall";
            stop_if_idle |= order == 'i';
        }
        long elapsed = (now_us() - started) / 1000;
        struct task task = {0};
        read_task("/proc", child, &task);
        struct usage usage = {task.cpu_ms, task.memory_kb, 1};
        if (elapsed - surveyed >= SURVEY_MS) {
            usage = survey(child);
            /* After a long gap we were paused ourselves, and know nothing of the time between. */
            long gap = elapsed - surveyed, known = gap < LONGEST_GAP_MS ? gap : LONGEST_GAP_MS;
            if (!usage.runnable && is_held_up()) known = 0;
            excused_ms += gap - known;
            idle_ms += usage.runnable ? 0 : known;
            idle_surveys = stop_if_idle && !usage.runnable ? idle_surveys + 1 : 0;
            if (usage.runnable || known < gap) last_busy = elapsed;
            surveyed = elapsed;
        }
        if (usage.memory_kb > number(MEMORY_KB)) return "memory";
        if (usage.cpu_ms > number(CPU_MS)) return "cpu";
        if (idle_surveys >= IDLE_SURVEYS) return "stopped";
        /* Time spent waiting for a core is the machine's fault, not the program's. */
        long own_ms = elapsed - excused_ms;
        if (own_ms > number(WALL_MS) && idle_ms + usage.cpu_ms > number(WALL_MS)) return "wall";
        if (own_ms > number(STARVED_MS)) return "starved";
    }
}

/* Orphans become our children, so killing children until there are none ends them all. */
static int reap_all(int child, long *cpu_us, long *memory_kb) {
    int child_status = 0, status;
    struct rusage used;
    kill(getpid() == 1 ? -1 : -child, SIGKILL);
    kill(child, SIGKILL);
    for (int pid, wanted = child; (pid = wait4(wanted, &status, wanted < 0 ? WNOHANG : 0, &used)) >= 0;
         wanted = -1) {
        if (pid == 0) {
            task_count = 0;
            read_tasks("/proc", 1);
            for (int i = 0; i < task_count; i++)
                if (tasks[i].parent == getpid()) kill(tasks[i].pid, SIGKILL);
            usleep(500);
            continue;
        }
        if (pid == child) child_status = status;
        *cpu_us += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000L +
                   used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        if (used.ru_maxrss > *memory_kb) *memory_kb = used.ru_maxrss;
    }
    return child_status;
}

static void limit(int resource, rlim_t value) {
    struct rlimit allowed;
    getrlimit(resource, &allowed);
    allowed.rlim_cur = allowed.rlim_max = value < allowed.rlim_max ? value : allowed.rlim_max;
    setrlimit(resource, &allowed);
}

static void become_program(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    for (int i = 0; i < 3; i++) {
        dup2(streams[i], i);
        if (user) fchmod(i, 0666); /* or the other user could not open /dev/stdout */
    }
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, number(CPU_MS) / 1000 + 2);
    limit(RLIMIT_STACK, number(STACK_KB) * 1024);
    limit(RLIMIT_FSIZE, number(FILE_KB) * 1024);
    if (max_processes) limit(RLIMIT_NPROC, max_processes);
    if (!(user && (setgroups(0, NULL) || setgid(user) || setuid(user))) && !chdir(field[FOLDER])) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        char **argv = field + ARGV;
        environ = argv + number(ARGC) + 1;
        argv[number(ARGC)] = NULL;
        /* A file that was just written stays busy while a forking thread of pctool holds it. */
        for (int tries = 0; execvp(argv[0], argv) && errno == ETXTBSY && tries < 500; tries++)
            usleep(2000);
    }
    *exec_error = errno;
    _exit(127);
}

static int is_dirty(const char *folder) {
    struct stat about;
    int entries = 0;
    DIR *list = opendir(folder);
    if (!list) return 1;
    while (entries <= 2 && readdir(list)) entries++;
    fstat(dirfd(list), &about);
    closedir(list);
    return entries > 2 || (about.st_mode & 0777) != 0777;
}

/* Whether a request came. Orders that came too late for their run are dropped. */
static int receive(void) {
    union { struct cmsghdr header; char space[CMSG_SPACE(sizeof streams)]; } control;
    struct iovec content = {message, MESSAGE_BYTES};
    long size = 1;
    while (size == 1) {
        struct msghdr envelope = {.msg_iov = &content, .msg_iovlen = 1, .msg_control = &control,
                                  .msg_controllen = sizeof control};
        size = recvmsg(0, &envelope, MSG_CMSG_CLOEXEC);
    }
    if (size <= 0) return 0;
    memcpy(streams, CMSG_DATA(&control.header), sizeof streams);
    int count = 0;
    for (char *at = message; at < message + size; at += strlen(at) + 1) field[count++] = at;
    field[count] = NULL;
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    max_processes = atol(argv[1]);
    user = atol(argv[2]);
    if (user) umask(022); /* what one such user compiles, another runs */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_DUMPABLE, 0); /* so that no program can trace us, or borrow our socket */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    exits = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    exec_error = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    while (receive()) {
        long started = now_us(), cpu_us = 0, memory_kb = 0;
        *exec_error = idle_ms = excused_ms = 0;
        /* vfork is quicker, but a child that becomes another user must not share our memory. */
        int child = user ? fork() : vfork(), status = 0;
        if (child == 0) become_program();
        if (child < 0) *exec_error = errno;
        const char *ending = child > 0 ? watch(child, started) : "exited";
        long wall_us = now_us() - started;
        if (child > 0) status = reap_all(child, &cpu_us, &memory_kb);
        char report[200];
        int size = snprintf(report, sizeof report, "%s %d %ld %ld %ld %ld %d %d", ending, status,
                            cpu_us, wall_us, wall_us - (idle_ms + excused_ms) * 1000, memory_kb,
                            *exec_error, is_dirty(field[FOLDER]));
        for (int i = 0; i < 3; i++) close(streams[i]);
        send(0, report, size, MSG_NOSIGNAL);
    }
    return 0;
}
