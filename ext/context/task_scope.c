#include "ext/context/task_scope.h"

#include "ext/context/settings.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "ext/engine/exception.h"
#include "ext/revolt/driver.h"

TSRM_TLS vt_task_scope *vt_task_scope_current;

/* How often this request has made PHP forget resolved paths; in a worker, the latest caller's count. */
ZEND_TLS uint64_t path_changes, callers_path_changes;

/* The loop's error handler, too, is the task's. */
static void exchange_state(vt_task_scope *scope)
{
    vt_request_state_exchange(&scope->state);
    vt_driver *driver = vt_peek_native_driver();
    if (driver) {
        zend_object *handler = driver->error_handler;
        driver->error_handler = scope->loop_error_handler;
        scope->loop_error_handler = handler;
    }
}

vt_task_scope *vt_task_scope_new(void)
{
    vt_task_scope *scope = emalloc(sizeof(*scope)), *running = vt_task_scope_current;
    memset(scope, 0, offsetof(vt_task_scope, state));
    vt_task_scope_enter(NULL);
    vt_request_state_init(&scope->state);
    const vt_driver *driver = vt_peek_native_driver();
    scope->loop_error_handler = driver ? vt_retain(driver->error_handler) : NULL;
    vt_task_scope_enter(running);
    return scope;
}

void vt_task_scope_enter(vt_task_scope *scope)
{
    vt_task_scope *previous = vt_task_scope_current;
    if (scope == previous) {
        return;
    }
    if (previous) {
        if (previous->settings) {
            vt_array_assign(&previous->settings, vt_settings_current());
        }
        vt_globals_leave(&previous->globals);
        exchange_state(previous);
    }
    vt_task_scope_current = scope;
    vt_warnings_current = scope ? &scope->warnings : NULL;
    if (scope) {
        exchange_state(scope);
        vt_globals_enter(&scope->globals);
        if (scope->settings) {
            vt_settings_apply(scope->settings);
        }
    }
}

void vt_task_scope_free(vt_task_scope *scope)
{
    vt_array_assign(&scope->settings, NULL);
    if (scope == vt_task_scope_current) {
        vt_task_scope_enter(NULL);
    }
    if (UNEXPECTED(scope->has_seeded)) {
        vt_builtin_call("mt_srand", NULL, 0, NULL);
    }
    for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
        vt_array_assign(&scope->sections[i], NULL);
    }
    vt_array_assign(&scope->warnings.list, NULL);
    vt_globals_free(&scope->globals);
    vt_request_state_free(&scope->state);
    vt_clear_object(&scope->loop_error_handler);
    efree(scope);
}

void vt_task_scope_encode(vt_encoder *encoder, const vt_blob *context)
{
    vt_encode_number(encoder, EG(error_reporting));
    vt_encode_number(encoder, vt_error_handler_mask());
    vt_encode_number(encoder, path_changes + callers_path_changes);
    vt_encode_blob_with_id(encoder, context);
}

bool vt_task_scope_decode(vt_decoder *decoder, int *error_level, int *handler_mask)
{
    vt_task_scope *scope = vt_task_scope_current;
    ZEND_ASSERT(scope && !scope->settings && "a scope gets one context");
    *error_level = (int)vt_decode_number(decoder);
    *handler_mask = (int)vt_decode_number(decoder);
    uint64_t changes = vt_decode_number(decoder);
    if (UNEXPECTED(changes != callers_path_changes)) {
        callers_path_changes = changes;
        realpath_cache_clean();
    }
    if (!vt_context_read(decoder, scope->sections)) {
        return false;
    }
    scope->settings = vt_array_retain(scope->sections[VT_SECTION_SETTINGS]);
    const char *refused = vt_settings_apply(scope->settings);
    if (UNEXPECTED(refused)) {
        zend_throw_error(NULL, "A worker cannot take over the caller's %s", refused);
        return false;
    }
    if (UNEXPECTED(vt_settings_collect_xml_errors())) {
        vt_builtin_call("libxml_clear_errors", NULL, 0, NULL);
    }
    return true;
}

void vt_task_scope_show_globals(zend_array *sent)
{
    vt_globals *globals = &vt_task_scope_current->globals;
    globals->names = vt_array_retain(vt_task_scope_current->sections[VT_SECTION_GLOBAL_NAMES]);
    globals->sent = sent;
    vt_globals_enter(globals);
}

void vt_task_scope_finish(void)
{
    if (UNEXPECTED(php_output_get_level() > 0)) {
        vt_stash pending = vt_exception_stash();
        php_output_end_all();
        vt_exception_restore(pending);
    }
    vt_globals *globals = &vt_task_scope_current->globals;
    vt_globals_leave(globals);
    if (UNEXPECTED(globals->misuse) && !vt_is_exiting()) {
        zend_throw_error(NULL, "%s", ZSTR_VAL(globals->misuse));
    }
    vt_globals_free(globals);
}

static ZEND_NAMED_FUNCTION(note_path_change)
{
    vt_builtin_proceed(execute_data, return_value);
    path_changes++;
}

static ZEND_NAMED_FUNCTION(note_clearstatcache)
{
    vt_builtin_proceed(execute_data, return_value);
    path_changes += ZEND_NUM_ARGS() > 0;
}

static ZEND_NAMED_FUNCTION(note_seed)
{
    if (vt_task_scope_current && ZEND_NUM_ARGS() > 0) {
        vt_task_scope_current->has_seeded = true;
    }
    vt_builtin_proceed(execute_data, return_value);
}

void vt_task_scopes_wrap_builtins(void)
{
    vt_builtins_wrap((const char *const[]){"rename", "rmdir", "unlink", NULL}, note_path_change);
    vt_builtins_wrap((const char *const[]){"clearstatcache", NULL}, note_clearstatcache);
    vt_builtins_wrap((const char *const[]){"mt_srand", "srand", NULL}, note_seed);
}

void vt_task_scopes_deactivate(void)
{
    vt_task_scope_current = NULL;
    vt_warnings_current = NULL;
}
