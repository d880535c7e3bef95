#include "ext/engine/hooks.h"

#include <pthread.h>

/* Keeps the function's name and not its address, since disable_functions may free the function at any time. */
typedef struct function_hook {
    struct function_hook *earlier;
    HashTable *methods; /* NULL for the table of functions, which moves after startup on ZTS. */
    zif_handler ours, previous;
    char name[];
} function_hook;

static function_hook *latest_function_hook;

/* For each of the engine's pointers: the last handler that we gave it, and the one that it had before our first. */
static vt_interrupt_handler our_interrupt, engine_interrupt;
static zend_ast_process_t our_syntax_tree, engine_syntax_tree;
static vt_include_handler our_include, engine_include;
static vt_eval_handler our_eval, engine_eval;

void vt_poll_interrupt(void)
{
    if (EXPECTED(!zend_atomic_bool_load_ex(&EG(vm_interrupt)))) {
        return;
    }
    zend_atomic_bool_store_ex(&EG(vm_interrupt), false);
    if (zend_atomic_bool_load_ex(&EG(timed_out))) {
        zend_timeout();
    } else if (ZEND_HAS_OOM()) {
        zend_handle_delayed_oom();
    } else if (zend_interrupt_function) {
        zend_interrupt_function(EG(current_execute_data));
    }
}

zif_handler vt_function_hook(HashTable *functions, const char *name, zif_handler handler)
{
    size_t length = strlen(name);
    zend_internal_function *function = zend_hash_str_find_ptr(functions, name, length);
    if (!function) {
        return NULL;
    }
    ZEND_ASSERT(function->type == ZEND_INTERNAL_FUNCTION && "only built-in functions have a handler");
    function_hook *hook = pemalloc(sizeof(*hook) + length + 1, true);
    *hook = (function_hook){.earlier = latest_function_hook,
                            .methods = functions == CG(function_table) ? NULL : functions,
                            .ours = handler,
                            .previous = function->handler};
    memcpy(hook->name, name, length + 1);
    latest_function_hook = hook;
    function->handler = handler;
    return hook->previous;
}

vt_interrupt_handler vt_interrupt_hook(vt_interrupt_handler handler)
{
    vt_interrupt_handler previous = zend_interrupt_function;
    engine_interrupt = our_interrupt ? engine_interrupt : previous;
    zend_interrupt_function = our_interrupt = handler;
    return previous;
}

zend_ast_process_t vt_syntax_tree_hook(zend_ast_process_t handler)
{
    zend_ast_process_t previous = zend_ast_process;
    engine_syntax_tree = our_syntax_tree ? engine_syntax_tree : previous;
    zend_ast_process = our_syntax_tree = handler;
    return previous;
}

static zend_op_array *include_in_engine(zend_file_handle *file, int type)
{
    return engine_include(file, type);
}

vt_include_handler vt_include_hook(vt_include_handler handler)
{
    ZEND_ASSERT(!engine_include && "hooks are added before the first request");
    vt_include_handler previous = our_include ? our_include : include_in_engine;
    our_include = handler;
    return previous;
}

static zend_op_array *eval_in_engine(zend_string *source, const char *name, zend_compile_position position)
{
    return engine_eval(source, name, position);
}

vt_eval_handler vt_eval_hook(vt_eval_handler handler)
{
    ZEND_ASSERT(!engine_eval && "hooks are added before the first request");
    vt_eval_handler previous = our_eval ? our_eval : eval_in_engine;
    our_eval = handler;
    return previous;
}

/* Opcache takes over the compiler after every module has started, so only the first request can get outside it. */
static void wrap_compiler(void)
{
    engine_include = zend_compile_file;
    engine_eval = zend_compile_string;
    zend_compile_file = our_include ? our_include : engine_include;
    zend_compile_string = our_eval ? our_eval : engine_eval;
}

void vt_hooks_activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wrap_compiler);
}

static void unhook_functions(void)
{
    while (latest_function_hook) {
        function_hook *hook = latest_function_hook;
        latest_function_hook = hook->earlier;
        HashTable *functions = hook->methods ? hook->methods : CG(function_table);
        zend_internal_function *function = zend_hash_str_find_ptr(functions, hook->name, strlen(hook->name));
        if (function && function->type == ZEND_INTERNAL_FUNCTION && function->handler == hook->ours) {
            function->handler = hook->previous;
        }
        pefree(hook, true);
    }
}

/* A pointer that another extension has changed since is left to that extension. */
void vt_hooks_shutdown(void)
{
    unhook_functions();
    if (zend_interrupt_function == our_interrupt) {
        zend_interrupt_function = engine_interrupt;
    }
    if (zend_ast_process == our_syntax_tree) {
        zend_ast_process = engine_syntax_tree;
    }
    if (zend_compile_file == our_include) {
        zend_compile_file = engine_include;
    }
    if (zend_compile_string == our_eval) {
        zend_compile_string = engine_eval;
    }
}
