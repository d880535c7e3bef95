/* Preloaded ahead of ASan. PHP opens extensions with RTLD_DEEPBIND, which would bind them to libc's malloc and not
 * to ASan's, so ASan refuses it. Without the flag they bind as they do in a PHP that is itself built for ASan. */
#include <dlfcn.h>

void *dlopen(const char *file, int mode)
{
    void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return next(file, mode & ~RTLD_DEEPBIND);
}
