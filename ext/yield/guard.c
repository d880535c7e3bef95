#include "ext/yield/guard.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/hooks.h"
#include "ext/yield/scope.h"
#include "ext/yield/waiting.h"
#include "ext/yield/yield.h"
#include "loop/fork.h"

#include <pthread.h>
#include <zend_extensions.h>

typedef struct stored_guard {
    vt_guard guard;
    struct stored_guard *next;
} stored_guard;

static int slot; /* Where a function keeps its guard. */
static void (*prepare_process)(void);
static stored_guard *startup_guards, *runtime_guards;
static pthread_mutex_t runtime_lock = PTHREAD_MUTEX_INITIALIZER;

ZEND_TLS zend_string *slow_call; /* Owned. */
ZEND_TLS void (*call_observer)(zend_execute_data *call);

void vt_guards_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (prepare_process) {
        pthread_once(&once, prepare_process);
    }
}

static bool is_running(const zend_execute_data *frame)
{
    return frame == EG(current_execute_data);
}

/* The watchdog asks for an interrupt during a stall, and the engine serves that right after the call. */
static zend_never_inline void note_slow_call(const vt_guard *guard, zend_execute_data *frame)
{
    vt_clear_string(&slow_call);
    vt_scope scope = vt_scope_current(vt_caller_find(EG(active_fiber)));
    bool has_waits = guard->kind && !(guard->flags & VT_CALL_NEVER_YIELDS) &&
                     (!guard->may_wait || guard->may_wait(frame)) &&
                     (!guard->kind->is_local || !guard->kind->is_local(frame));
    if (has_waits && !scope.yields && !scope.is_atomic && EG(active) && vt_call_stack_is_reentrant(is_running)) {
        slow_call = vt_frame_name(frame);
    }
}

zend_string *vt_take_slow_call(void)
{
    zend_string *name = slow_call;
    slow_call = NULL;
    return name;
}

static ZEND_NAMED_FUNCTION(guarded)
{
    const vt_guard *guard = EX(func)->internal_function.reserved[slot];
    if (UNEXPECTED(call_observer)) {
        call_observer(execute_data);
    }
    if (EXPECTED(!vt_guards_are_active) || (guard->may_wait && !guard->may_wait(execute_data))) {
        guard->original(execute_data, return_value);
    } else {
        (guard->handler ? guard->handler : vt_guard_run)(guard, execute_data, return_value);
    }
    if (UNEXPECTED(zend_atomic_bool_load_ex(&EG(vm_interrupt)))) {
        note_slow_call(guard, execute_data);
    }
}

/* Another coroutine could change a shared reference under the stock code, so that works on references of its own. */
static zend_never_inline void run_with_own_references(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    zend_reference *shared[3] = {0};
    uint32_t count = MIN(ZEND_NUM_ARGS(), sizeof(shared) / sizeof(*shared));
    for (uint32_t i = 0; i < count; i++) {
        zval *argument = ZEND_CALL_ARG(execute_data, i + 1);
        if (Z_ISREF_P(argument)) {
            shared[i] = Z_REF_P(argument);
            Z_TRY_ADDREF(shared[i]->val);
            ZVAL_NEW_REF(argument, &shared[i]->val);
        }
    }
    guard->original(execute_data, return_value);
    for (uint32_t i = 0; i < count; i++) {
        if (shared[i]) {
            zval *argument = ZEND_CALL_ARG(execute_data, i + 1), own = *argument;
            ZVAL_REF(argument, shared[i]);
            ZEND_TRY_ASSIGN_REF_COPY(argument, Z_REFVAL(own));
            vt_clear_value(&own);
        }
    }
}

void vt_guard_run(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_guards_prepare();
    const zval *subject = Z_TYPE(EX(This)) == IS_OBJECT ? &EX(This) : vt_frame_argument(execute_data, 0);
    vt_blocking_call *call = vt_blocking_call_begin(guard->kind, guard->flags, subject);
    if (!call) {
        RETURN_THROWS();
    }
    if (UNEXPECTED(guard->flags & VT_CALL_HOLDS_REFERENCES)) {
        run_with_own_references(guard, execute_data, return_value);
    } else {
        guard->original(execute_data, return_value);
    }
    vt_blocking_call_end(call, return_value);
}

void vt_guard_skip(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    guard->original(execute_data, return_value);
}

static bool needs_guard(const zend_function *function)
{
    return function && function->type == ZEND_INTERNAL_FUNCTION && function->internal_function.handler &&
           function->internal_function.handler != guarded;
}

static stored_guard *store(stored_guard **list, vt_guard guard)
{
    stored_guard *stored = pemalloc(sizeof(stored_guard), true);
    *stored = (stored_guard){guard, *list};
    return *list = stored;
}

void vt_guard_function(zend_function *function, vt_guard guard)
{
    if (!needs_guard(function)) {
        return;
    }
    guard.original = function->internal_function.handler;
    pthread_mutex_lock(&runtime_lock);
    stored_guard *stored = runtime_guards;
    while (stored && stored->guard.original != guard.original) {
        stored = stored->next;
    }
    stored = stored ? stored : store(&runtime_guards, guard);
    pthread_mutex_unlock(&runtime_lock);
    function->internal_function.reserved[slot] = &stored->guard;
    function->internal_function.handler = guarded;
}

static void guard_at_startup(HashTable *functions, const char *name, vt_guard guard)
{
    zend_function *function = zend_hash_str_find_ptr(functions, name, strlen(name));
    if (needs_guard(function)) {
        guard.original = vt_function_hook(functions, name, guarded);
        function->internal_function.reserved[slot] = &store(&startup_guards, guard)->guard;
    }
}

static void guard_in(HashTable *functions, const char *names, vt_guard guard)
{
    if (!names) {
        const zend_string *name;
        ZEND_HASH_FOREACH_STR_KEY(functions, name)
            guard_at_startup(functions, ZSTR_VAL(name), guard);
        ZEND_HASH_FOREACH_END();
        return;
    }
    while (*names) {
        size_t length = strcspn(names, " ");
        char *name = estrndup(names, length);
        guard_at_startup(functions, name, guard);
        efree(name);
        names += length + (names[length] == ' ');
    }
}

void vt_guard_functions(const char *names, vt_guard guard)
{
    guard_in(CG(function_table), names, guard);
}

void vt_guard_methods(const zend_class_entry *class, const char *names, vt_guard guard)
{
    if (!class) {
        return;
    }
    zend_class_entry *candidate;
    ZEND_HASH_FOREACH_PTR(CG(class_table), candidate)
        if (candidate == class || candidate->parent == class) {
            guard_in(&candidate->function_table, names, guard);
        }
    ZEND_HASH_FOREACH_END();
}

void vt_guard_module(const char *module, const char *prefix, vt_guard guard)
{
    const zend_module_entry *entry = vt_module_find(module);
    for (const zend_function_entry *function = entry ? entry->functions : NULL; function && function->fname;
         function++) {
        if (strncmp(function->fname, prefix, strlen(prefix)) == 0) {
            vt_guard_functions(function->fname, guard);
        }
    }
}

void vt_guards_activate(void)
{
    if (!vt_guards_are_active && prepare_process && EG(active)) {
        vt_on_fork(NULL);
        vt_guards_are_active = true;
    }
}

void vt_guards_observe(void (*observer)(zend_execute_data *call))
{
    call_observer = observer;
}

bool vt_call_guards_startup(void (*prepare)(void))
{
    slot = zend_get_resource_handle("voltaic");
    prepare_process = slot >= 0 ? prepare : NULL;
    return slot >= 0;
}

void vt_guards_deactivate(void)
{
    vt_guards_are_active = false;
    call_observer = NULL;
    vt_clear_string(&slow_call);
}

static void free_guards(stored_guard **list)
{
    while (*list) {
        stored_guard *stored = *list;
        *list = stored->next;
        pefree(stored, true);
    }
}

void vt_guards_shutdown(void)
{
    free_guards(&startup_guards);
    free_guards(&runtime_guards);
}
