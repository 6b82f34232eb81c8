"""launcher.c for a machine with no C compiler. It stays smaller than any Python program."""

import ctypes
import os
import resource
import select
import signal
import socket
import sys
import time
from collections.abc import Iterator

CPU_MS, WALL_MS, STARVED_MS, MEMORY_KB, STACK_KB, FILE_KB, DRAINED, FOLDER, ARGC, ARGV = range(10)
SURVEY_SECONDS, IDLE_SURVEYS, LONGEST_GAP_SECONDS, STUCK_SECONDS = 0.02, 8, 0.25, 1
SET_PDEATHSIG, SET_DUMPABLE, SET_CHILD_SUBREAPER = 1, 4, 36

prctl = ctypes.CDLL(None).prctl


def read_tasks(folder: str, lowest: int) -> Iterator[tuple[int, list[bytes]]]:
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for pid in (int(name) for name in names if name.isdigit() and int(name) >= lowest):
        try:
            with open(f"{folder}/{pid}/stat", "rb") as stat:
                yield pid, stat.read().rpartition(b")")[2].split()
        except OSError:
            continue


def survey(child: int) -> tuple[float, float, bool]:
    """CPU milliseconds and KiB of all our descendants, and whether any of them can run."""
    tasks = dict(read_tasks("/proc", 2 if os.getpid() == 1 else child))
    family = [os.getpid()]
    for parent in family:
        family += [pid for pid, stat in tasks.items() if int(stat[1]) == parent]
    ticks = sum(int(value) for pid in family[1:] for value in tasks[pid][11:15])
    pages = sum(int(tasks[pid][21]) for pid in family[1:])
    states = (stat[0] for pid in family[1:] for _, stat in read_tasks(f"/proc/{pid}/task", 1))
    cpu_ms = ticks * 1000 / os.sysconf("SC_CLK_TCK")
    return cpu_ms, pages * resource.getpagesize() / 1024, any(state in b"RD" for state in states)


def is_held_up(fields: list[bytes], streams: list[int]) -> bool:
    pipes = streams[1:] if int(fields[DRAINED]) else streams[2:]
    return len(select.select([], pipes, [], 0)[1]) < len(pipes)


def watch(
    child: int, fields: list[bytes], streams: list[int], control: socket.socket, exits: int
) -> tuple[str, float]:
    """How it ended, and the seconds in which it did not want a core."""
    started = surveyed = last_busy = time.monotonic()
    wall = int(fields[WALL_MS]) / 1000
    idle, excused, idle_surveys, stop_if_idle = 0.0, 0.0, 0, False
    while not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        ready = select.select([control.fileno(), exits], [], [], SURVEY_SECONDS)[0]
        if exits in ready:
            os.read(exits, 4096)
        if control.fileno() in ready:
            order = control.recv(1)
            if order not in (b"i", b"w"):
                return "stopped", idle + excused
            if order == b"w" and surveyed - last_busy > STUCK_SECONDS:
                return "wall", idle + excused
            stop_if_idle |= order == b"i"
        now = time.monotonic()
        if now - surveyed < SURVEY_SECONDS:
            continue
        cpu_ms, memory_kb, runnable = survey(child)
        held_up = not runnable and is_held_up(fields, streams)
        known = 0 if held_up else min(now - surveyed, LONGEST_GAP_SECONDS)
        excused += now - surveyed - known
        idle += 0 if runnable else known
        idle_surveys = idle_surveys + 1 if stop_if_idle and not runnable else 0
        last_busy = now if runnable or known < now - surveyed else last_busy
        surveyed = now
        endings = {
            "memory": memory_kb > int(fields[MEMORY_KB]),
            "cpu": cpu_ms > int(fields[CPU_MS]),
            "stopped": idle_surveys >= IDLE_SURVEYS,
            "wall": min(now - started - excused, idle + cpu_ms / 1000) > wall,
            "starved": now - started - excused > int(fields[STARVED_MS]) / 1000,
        }
        if any(endings.values()):
            return next(ending for ending, reached in endings.items() if reached), idle + excused
    return "exited", idle + excused


def kill(pid: int) -> None:
    try:
        os.kill(pid, signal.SIGKILL)
    except OSError:
        return


def reap_all(child: int) -> tuple[int, int, int]:
    kill(-1 if os.getpid() == 1 else -child)
    kill(child)
    _, status, used = os.wait4(child, 0)
    cpu, memory_kb = used.ru_utime + used.ru_stime, used.ru_maxrss
    while True:
        try:
            reaped, _, used = os.wait4(-1, os.WNOHANG)
        except ChildProcessError:
            return status, int(cpu * 1e6), memory_kb
        if reaped:
            cpu, memory_kb = cpu + used.ru_utime + used.ru_stime, max(memory_kb, used.ru_maxrss)
            continue
        for pid, stat in read_tasks("/proc", 1):
            if int(stat[1]) == os.getpid():
                kill(pid)


def limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def become_program(fields: list[bytes], streams: list[int]) -> None:
    max_processes, user = map(int, sys.argv[1:])
    os.setsid()
    for name in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(name, signal.SIG_DFL)
    for target, stream in enumerate(streams):
        os.dup2(stream, target)
        os.close(stream)
    limit(resource.RLIMIT_CORE, 0)
    limit(resource.RLIMIT_CPU, int(fields[CPU_MS]) // 1000 + 2)
    limit(resource.RLIMIT_STACK, int(fields[STACK_KB]) * 1024)
    limit(resource.RLIMIT_FSIZE, int(fields[FILE_KB]) * 1024)
    if max_processes:
        limit(resource.RLIMIT_NPROC, max_processes)
    if user:
        for target in range(3):
            os.fchmod(target, 0o666)
        os.umask(0o022)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    os.chdir(fields[FOLDER])
    prctl(SET_PDEATHSIG, signal.SIGKILL)
    end = ARGV + int(fields[ARGC])
    environment = dict(entry.split(b"=", 1) for entry in fields[end + 1 :])
    os.execve(fields[ARGV], fields[ARGV:end], environment)


def is_dirty(folder: bytes) -> bool:
    try:
        return bool(os.listdir(folder)) or os.stat(folder).st_mode & 0o777 != 0o777
    except OSError:
        return True


def launch(fields: list[bytes], streams: list[int], control: socket.socket, exits: int) -> str:
    errors, errors_end = os.pipe()
    started = time.monotonic()
    child = os.fork()
    if child == 0:
        try:
            become_program(fields, streams)
        except OSError as error:
            os.write(errors_end, b"%d" % (error.errno or 0))
        finally:
            os._exit(127)
    os.close(errors_end)
    ending, resting = watch(child, fields, streams, control, exits)
    wall_us = int((time.monotonic() - started) * 1e6)
    status, cpu_us, memory_kb = reap_all(child)
    exec_error = int(os.read(errors, 20) or 0)
    for stream in (errors, *streams):
        os.close(stream)
    dirty = int(is_dirty(fields[FOLDER]))
    busy_us = wall_us - int(resting * 1e6)
    return f"{ending} {status} {cpu_us} {wall_us} {busy_us} {memory_kb} {exec_error} {dirty}"


def main() -> None:
    prctl(SET_CHILD_SUBREAPER, 1)
    prctl(SET_DUMPABLE, 0)
    exits, exits_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(exits_end, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    control = socket.socket(fileno=0)
    while True:
        message, streams, _, _ = socket.recv_fds(control, 1 << 17, 3)
        if not message:
            return
        if streams:
            control.send(launch(message.split(b"\0")[:-1], streams, control, exits).encode())


if __name__ == "__main__":
    main()
