#include "ext/yield/yield.h"

#include "ext/engine/call.h"
#include "ext/engine/call_stack.h"
#include "ext/yield/clients.h"
#include "ext/yield/disposal.h"
#include "ext/yield/error_handlers.h"
#include "ext/yield/libc.h"
#include "ext/yield/pdo.h"
#include "ext/yield/redirect.h"
#include "ext/yield/safety.h"
#include "ext/yield/scope.h"
#include "ext/yield/stateful_calls.h"
#include "ext/yield/turns.h"

#include "ext/yield/yield_arginfo.h"

#include <ext/standard/info.h>

#define SETTING "voltaic.yielding"

static zend_result (*next_post_startup)(void);
static bool has_guards, knows_pdo, knows_mysqli;

/* BODY is an argument's slot. It is emptied, so that nothing is hidden from the collector while the body waits. */
static void run_in(vt_scope scope, zval *body, zval *result)
{
    zend_object *closure = Z_OBJ_P(body);
    zval no_arguments;
    vt_arguments_pack(&no_arguments, closure, NULL, 0, NULL);
    ZVAL_NULL(body);
    vt_scope outer = vt_scope_enter(scope);
    vt_call_once(closure, &no_arguments, result);
    vt_scope_leave(outer);
}

/* Sets BOTH to a cancellation, owned, that is requested when either is. Each may be NULL. */
static void combine(zval *both, zend_object *outer, zend_object *inner)
{
    zend_object *only = outer ? outer : inner;
    if (!only) {
        ZVAL_NULL(both);
    } else if (!outer || !inner || outer == inner) {
        ZVAL_OBJ_COPY(both, only);
    } else {
        zval parts[2];
        ZVAL_OBJ(&parts[0], outer);
        ZVAL_OBJ(&parts[1], inner);
        object_init_ex(both, vt_builtin_class("amp\\compositecancellation"));
        vt_call_method(Z_OBJ_P(both), "__construct", parts, 2, NULL);
    }
}

ZEND_FUNCTION(Voltaic_yielding)
{
    zval *body, both;
    zend_object *cancellation = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
        Z_PARAM_OBJECT_OF_CLASS(body, zend_ce_closure)
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJ_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END();
    vt_guards_activate();
    vt_guards_prepare();
    vt_scope outer = vt_scope_current(vt_caller_find(EG(active_fiber)));
    combine(&both, outer.is_atomic ? NULL : outer.cancellation, cancellation);
    if (!EG(exception)) {
        run_in((vt_scope){.yields = true, .cancellation = Z_TYPE(both) == IS_OBJECT ? Z_OBJ(both) : NULL}, body,
               return_value);
    }
    vt_clear_value(&both);
}

ZEND_FUNCTION(Voltaic_blocking)
{
    zval *body;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_OBJECT_OF_CLASS(body, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_scope scope = vt_scope_current(vt_caller_find(EG(active_fiber)));
    scope.is_atomic = true;
    run_in(scope, body, return_value);
}

vt_parked_call vt_parked_call_of(const zend_fiber *fiber)
{
    const vt_caller *caller = vt_caller_find(fiber);
    if (!caller || !caller->waiter) {
        return (vt_parked_call){0};
    }
    const vt_caller *holder = vt_turn_awaited_holder(caller->call);
    /* One that has no call may have ended, and is about to lose its turn. */
    bool is_known = holder && holder->call;
    return (vt_parked_call){vt_frame_name(caller->call->frame), is_known, is_known ? holder->fiber : NULL};
}

static void apply_setting(zend_string *value)
{
    vt_yields_everywhere = value && zend_ini_parse_bool(value);
    if (vt_yields_everywhere) {
        vt_guards_activate();
        vt_guards_prepare();
    }
}

static ZEND_INI_MH(on_setting)
{
    (void)entry, (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    if (stage == ZEND_INI_STAGE_RUNTIME) {
        apply_setting(new_value);
    }
    return SUCCESS;
}

PHP_INI_BEGIN()
    PHP_INI_ENTRY_EX(SETTING, "0", PHP_INI_ALL, on_setting, zend_ini_boolean_displayer_cb)
PHP_INI_END()

static void prepare(void)
{
    vt_pdo_prepare();
    vt_mysqli_prepare();
    vt_pgsql_prepare();
    vt_sqlite3_prepare();
    vt_redirect_install();
}

/* Now the other extensions have declared their functions, and opcache has yet to preload anything. */
static zend_result guard_clients(void)
{
    vt_safety_startup();
    vt_local_handlers_startup();
    vt_streams_guard();
    vt_sockets_guard();
    vt_curl_guard();
    vt_pgsql_guard();
    vt_sqlite3_guard();
    vt_caches_guard();
    vt_stateful_calls_guard();
    knows_pdo = vt_pdo_guard();
    knows_mysqli = vt_mysqli_guard();
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static void startup(int module_number)
{
    zend_register_functions(NULL, ext_functions, NULL, MODULE_PERSISTENT);
    zend_register_ini_entries(ini_entries, module_number);
    has_guards = vt_call_guards_startup(prepare);
    if (has_guards) {
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = guard_clients;
    }
}

static void activate(void)
{
    const zend_ini_entry *setting = zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL(SETTING));
    apply_setting(setting->value);
}

static void deactivate(void)
{
    vt_guards_deactivate();
    vt_blocking_calls_deactivate();
    vt_disposal_deactivate();
    vt_scopes_deactivate();
    vt_curl_deactivate();
    vt_lookups_deactivate();
    vt_local_handlers_deactivate();
    vt_waiting_deactivate();
}

static void after_request(void)
{
    vt_blocking_calls_deactivate(); /* Another extension's shutdown may have entered a scope. */
    vt_scopes_after_request();
    vt_pdo_after_request();
}

static void stop(void)
{
    vt_redirect_remove();
    vt_guards_shutdown();
}

static void describe(void)
{
    const struct {
        const char *module, *label;
        bool is_guarded;
    } clients[] = {
        {"standard", "sleep, streams, name look-ups, processes, flock", true},
        {"openssl", "TLS", true},
        {"sockets", "sockets", true},
        {"curl", "curl", true},
        {"pdo_mysql", "pdo_mysql", knows_pdo},
        {"mysqli", "mysqli", knows_mysqli},
        {"pdo_pgsql", "pdo_pgsql", knows_pdo},
        {"pgsql", "pgsql", true},
        {"redis", "redis", true},
        {"memcached", "memcached", true},
    };
    smart_str lists[2] = {0};
    for (size_t i = 0; i < sizeof(clients) / sizeof(*clients); i++) {
        if (vt_module_find(clients[i].module)) {
            smart_str *list = &lists[has_guards && clients[i].is_guarded && vt_redirect_covers(clients[i].module)];
            smart_str_append_printf(list, "%s%s", list->s ? ", " : "", clients[i].label);
            smart_str_0(list);
        }
    }
    php_info_print_table_row(2, "Calls that can yield", lists[true].s ? ZSTR_VAL(lists[true].s) : "none");
    if (lists[false].s) {
        php_info_print_table_row(2, "Calls that cannot yield on this PHP", ZSTR_VAL(lists[false].s));
    }
    smart_str_free(&lists[false]);
    smart_str_free(&lists[true]);
}

const vt_component vt_yield_component = {
    .startup = startup,
    .activate = activate,
    .deactivate = deactivate,
    .after_request = after_request,
    .shutdown = stop,
    .describe = describe,
};
