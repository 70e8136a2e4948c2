// Preloaded into PostgreSQL, this makes its disk seem full while a file exists beside its
// data folder, which is its working folder. No real disk is filled, and no root is needed.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

// With "full-tables", no file of a table or a query can grow. With "full-wal", no WAL can be written.
static int refuses(int fd, off_t end) {
    int saved = errno, tables = access("../full-tables", F_OK) == 0, wal = access("../full-wal", F_OK) == 0;
    char link[32], path[4096] = "";
    struct stat file;
    if (tables || wal) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
        if (readlink(link, path, sizeof path - 1) > 0 &&
            ((wal && strstr(path, "/data/pg_wal/")) ||
             (tables && strstr(path, "/data/base/") && fstat(fd, &file) == 0 && end > file.st_size))) {
            errno = ENOSPC;
            return 1;
        }
    }
    errno = saved;
    return 0;
}

#define REAL(name) static __typeof__(name) *real; if (!real) real = dlsym(RTLD_NEXT, #name)

ssize_t pwrite(int fd, const void *data, size_t size, off_t at) {
    REAL(pwrite);
    return refuses(fd, at + size) ? -1 : real(fd, data, size, at);
}

ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t at) {
    REAL(pwritev);
    off_t end = at;
    for (int i = 0; i < count; i++) end += parts[i].iov_len;
    return refuses(fd, end) ? -1 : real(fd, parts, count, at);
}

int posix_fallocate(int fd, off_t at, off_t size) {
    REAL(posix_fallocate);
    return refuses(fd, at + size) ? ENOSPC : real(fd, at, size);
}
