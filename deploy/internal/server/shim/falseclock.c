// Preloaded into PostgreSQL, this moves its wall clock by the seconds that a file beside its
// data folder holds, such as "-32400.000". PostgreSQL reads the clock in its timer's signal
// handler, so nothing here may allocate or lock. libfaketime does, and can hang a backend.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct microtime { time_t seconds; long microseconds; }; // a timeval, whose header differs between C libraries

static long long offset_in_milliseconds(void) {
    char text[32] = "";
    int saved = errno, file = open("../clock", O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text);
    if (file >= 0) close(file);
    errno = saved;
    long long digits = 0; // there are always three decimals
    for (ssize_t i = 0; i < size; i++) {
        if (text[i] >= '0' && text[i] <= '9') digits = digits * 10 + (text[i] - '0');
    }
    return text[0] == '-' ? -digits : digits;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int failed = syscall(SYS_clock_gettime, clock, now);
    if (!failed && clock == CLOCK_REALTIME) {
        long long nanoseconds = now->tv_sec * 1000000000LL + now->tv_nsec + offset_in_milliseconds() * 1000000;
        *now = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
    }
    return failed;
}

int gettimeofday(struct microtime *now, void *zone) {
    struct timespec exact;
    int failed = clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct microtime){exact.tv_sec, exact.tv_nsec / 1000};
    return failed;
}

time_t time(time_t *now) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (now) *now = exact.tv_sec;
    return exact.tv_sec;
}
