/* Preloaded, this makes a disk of Linux behave as those of macOS and Windows do: a file keeps the
 * letter case that it was made with, and answers to any. It knows only the letters of ASCII. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utime.h>

/* These two ask the kernel directly, since the functions of the library are replaced below. */
static int exists(int at, const char *path) {
    struct stat found;
    return syscall(SYS_newfstatat, at, path, &found, AT_SYMLINK_NOFOLLOW) == 0;
}

/* Gives `name`, the last component of `path`, the spelling that its folder has for it. */
static int respell(int at, const char *path, char *name) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", (int)(name - path), path);
    int opened = syscall(SYS_openat, at, parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = opened < 0 ? NULL : fdopendir(opened);
    if (!folder) return 0;
    struct dirent *entry;
    while ((entry = readdir(folder)) && strcasecmp(entry->d_name, name) != 0) {}
    if (entry) strcpy(name, entry->d_name);
    closedir(folder);
    return entry != NULL;
}

static const char *on_disk(int at, const char *path, char *copy) {
    int error = errno;
    if (path && strlen(path) < PATH_MAX && !exists(at, path)) {
        path = strcpy(copy, path);
        for (char *name = copy; *(name += strspn(name, "/"));) {
            char *end = strchrnul(name, '/'), separator = *end;
            *end = 0;
            int is_found = exists(at, copy) || respell(at, copy, name);
            *end = separator;
            if (!is_found) break;
            name = end;
        }
    }
    errno = error;
    return path;
}

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define AT(at, path) on_disk(at, path, (char[PATH_MAX]){0})
#define HERE(path) AT(AT_FDCWD, path)
#define FOLD(type, function, parameters, ...) \
    type function parameters { return NEXT(function)(__VA_ARGS__); }
typedef const char *Path;

FOLD(int, stat, (Path p, struct stat *found), HERE(p), found)
FOLD(int, lstat, (Path p, struct stat *found), HERE(p), found)
FOLD(int, stat64, (Path p, struct stat64 *found), HERE(p), found)
FOLD(int, lstat64, (Path p, struct stat64 *found), HERE(p), found)
FOLD(int, fstatat, (int at, Path p, struct stat *found, int how), at, AT(at, p), found, how)
FOLD(int, fstatat64, (int at, Path p, struct stat64 *found, int how), at, AT(at, p), found, how)
FOLD(int, statx, (int at, Path p, int how, unsigned mask, struct statx *found),
     at, AT(at, p), how, mask, found)
FOLD(int, access, (Path p, int mode), HERE(p), mode)
FOLD(int, chdir, (Path p), HERE(p))
FOLD(int, chmod, (Path p, mode_t mode), HERE(p), mode)
FOLD(int, utime, (Path p, const struct utimbuf *times), HERE(p), times)
FOLD(int, mkdir, (Path p, mode_t mode), HERE(p), mode)
FOLD(int, rmdir, (Path p), HERE(p))
FOLD(int, unlink, (Path p), HERE(p))
FOLD(int, unlinkat, (int at, Path p, int how), at, AT(at, p), how)
FOLD(int, link, (Path old, Path p), HERE(old), HERE(p))
FOLD(int, linkat, (int old_at, Path old, int at, Path p, int how),
     old_at, AT(old_at, old), at, AT(at, p), how)
FOLD(int, symlink, (Path target, Path p), target, HERE(p))
FOLD(ssize_t, readlink, (Path p, char *target, size_t size), HERE(p), target, size)
FOLD(char *, realpath, (Path p, char *real), HERE(p), real)
FOLD(DIR *, opendir, (Path p), HERE(p))
FOLD(FILE *, fopen, (Path p, const char *mode), HERE(p), mode)
FOLD(FILE *, fopen64, (Path p, const char *mode), HERE(p), mode)

static int open_folded(int at, Path p, int how, mode_t mode) {
    return syscall(SYS_openat, at, AT(at, p), how, mode);
}

#define OPEN(function, at, ...) \
    int function(__VA_ARGS__, int how, ...) { \
        va_list rest; \
        va_start(rest, how); \
        mode_t mode = va_arg(rest, mode_t); \
        va_end(rest); \
        return open_folded(at, p, how, mode); \
    }

OPEN(open, AT_FDCWD, Path p)
OPEN(open64, AT_FDCWD, Path p)
OPEN(openat, at, int at, Path p)
OPEN(openat64, at, int at, Path p)

/* Renaming a file to another spelling of its own name changes the spelling. */
int rename(Path old, Path new) {
    Path source = HERE(old), target = HERE(new);
    char respelled[PATH_MAX];
    if (strcmp(source, target) == 0 && strlen(new) < PATH_MAX) {
        Path name = strrchr(new, '/') ? strrchr(new, '/') + 1 : new;
        snprintf(respelled, sizeof respelled, "%.*s%s", (int)(name - new), target, name);
        target = respelled;
    }
    return NEXT(rename)(source, target);
}

/* A git that was built with _FORTIFY_SOURCE, or for a glibc before 2.33, calls these instead. */
int __open_2(Path p, int how) { return open_folded(AT_FDCWD, p, how, 0); }
int __open64_2(Path p, int how) { return open_folded(AT_FDCWD, p, how, 0); }
int __xstat(int version, Path p, struct stat *found) { return stat(p, found); }
int __lxstat(int version, Path p, struct stat *found) { return lstat(p, found); }
int __xstat64(int version, Path p, struct stat64 *found) { return stat64(p, found); }
int __lxstat64(int version, Path p, struct stat64 *found) { return lstat64(p, found); }
