#include "ext/engine/jit_guard.h"

#include "ext/engine/jit_settings.h"

#include <stdatomic.h>
#include <sys/mman.h>

#define SLOTS 4093 /* A prime. */

/* Shared by all the processes that share opcache. */
typedef struct jit_history {
    atomic_ulong resets;
    atomic_ulong native_paths[SLOTS]; /* Hashes. */
} jit_history;

static jit_history *history;
ZEND_TLS unsigned long resets_at_start;

/* It takes effect for the requests that start afterwards. */
static bool reset_opcache(void)
{
    zend_function *reset = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("opcache_reset"));
    const char *restriction = zend_ini_string(ZEND_STRL("opcache.restrict_api"), false);
    if (!reset || (restriction && *restriction)) {
        return false;
    }
    zval result;
    zend_call_known_function(reset, NULL, NULL, &result, 0, NULL, NULL);
    return Z_TYPE(result) == IS_TRUE;
}

static void bypass_opcache(void)
{
    zend_string *name = zend_string_init(ZEND_STRL("opcache.enable"), false);
    zend_alter_ini_entry_ex(name, ZSTR_CHAR('0'), ZEND_INI_USER, ZEND_INI_STAGE_RUNTIME, true);
    zend_string_release(name);
}

void vt_jit_guard_note(zend_string *path, bool is_native)
{
    zend_ulong hash = zend_string_hash_val(path);
    atomic_ulong *slot = &history->native_paths[hash % SLOTS];
    if (is_native) {
        *slot = hash;
        return;
    }
    if ((*slot != hash && history->resets == resets_at_start) || !vt_jit_is_on()) {
        return;
    }
    if (*slot == hash && reset_opcache()) {
        history->resets++;
        for (size_t i = 0; i < SLOTS; i++) {
            history->native_paths[i] = 0;
        }
    }
    bypass_opcache();
}

void vt_jit_guard_startup(void)
{
    history = mmap(NULL, sizeof(*history), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (history == MAP_FAILED) {
        zend_error_noreturn(E_CORE_ERROR, "Voltaic cannot map shared memory: %s", strerror(errno));
    }
}

void vt_jit_guard_activate(void)
{
    resets_at_start = history->resets;
}

void vt_jit_guard_shutdown(void)
{
    munmap(history, sizeof(*history));
}
