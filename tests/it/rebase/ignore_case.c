/* Preloaded, this makes Notes.txt and notes.txt one name, as they are on a disk that ignores letter case. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *real_name(const char *path) {
    static __thread char other[4096];
    const char *name = path ? strcasestr(path, "notes.txt") : NULL;
    if (!name || access(path, F_OK) == 0) return path;
    snprintf(other, sizeof other, "%.*s%s", (int)(name - path), path, *name == 'n' ? "Notes.txt" : "notes.txt");
    return access(other, F_OK) == 0 ? other : path;
}

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

int lstat(const char *path, struct stat *found) { return NEXT(lstat)(real_name(path), found); }
int lstat64(const char *path, struct stat64 *found) { return NEXT(lstat64)(real_name(path), found); }
int unlink(const char *path) { return NEXT(unlink)(real_name(path)); }
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *found) {
    return NEXT(statx)(folder, real_name(path), flags, mask, found);
}
