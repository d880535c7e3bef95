#include "loop/environ.h"

#include <dlfcn.h>
#include <pthread.h>

static char ***address;

static void look_up(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    address = dlsym(program, "environ");
    dlclose(program);
}

char ***vt_environ(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_up);
    return address;
}
