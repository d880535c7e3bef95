#include "loop/fork.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define MAX_HANDLERS 16

typedef void (*fork_handler)(void);

unsigned vt_fork_count;

static _Atomic fork_handler handlers[MAX_HANDLERS];

static void enter_child(void)
{
    vt_fork_count++;
    for (size_t i = 0; i < MAX_HANDLERS && handlers[i]; i++) {
        handlers[i]();
    }
}

static void register_with_libc(void)
{
    pthread_atfork(NULL, NULL, enter_child);
}

void vt_on_fork(void (*handler)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_with_libc);
    /* No lock, since another thread could fork while it was held. */
    for (size_t i = 0; handler; i++) {
        assert(i < MAX_HANDLERS && "each handler is a function of ours, and there are fewer");
        fork_handler found = NULL;
        if (atomic_compare_exchange_strong(&handlers[i], &found, handler) || found == handler) {
            return;
        }
    }
}
