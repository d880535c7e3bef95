#include "ext/engine/request_state.h"

#include "ext/engine/builtin.h"
#include "ext/engine/object.h"

#include <ext/json/php_json.h>
#include <ext/pcre/php_pcre.h>
#include <ext/standard/basic_functions.h>
#include <ext/standard/php_filestat.h>

#define EXCHANGE(left, right)          \
    do {                               \
        __typeof__(left) old = (left); \
        (left) = (right);              \
        (right) = old;                 \
    } while (0)

void vt_request_state_init(vt_request_state *state)
{
    *state = (vt_request_state){
        .buffers.size = sizeof(php_output_handler *),
        .error_mask = EG(user_error_handler_error_reporting),
        .earlier_error_handlers.size = sizeof(zval),
        .earlier_error_masks.size = sizeof(int),
        .earlier_exception_handlers.size = sizeof(zval),
    };
    ZVAL_COPY(&state->error_handler, &EG(user_error_handler));
    ZVAL_COPY(&state->exception_handler, &EG(user_exception_handler));
}

void vt_request_state_exchange(vt_request_state *state)
{
    EXCHANGE(OG(handlers), state->buffers);
    EXCHANGE(OG(active), state->active_buffer);
    EXCHANGE(OG(running), state->running_buffer);
    EXCHANGE(EG(user_error_handler), state->error_handler);
    EXCHANGE(EG(user_exception_handler), state->exception_handler);
    EXCHANGE(EG(user_error_handler_error_reporting), state->error_mask);
    EXCHANGE(EG(user_error_handlers), state->earlier_error_handlers);
    EXCHANGE(EG(user_error_handlers_error_reporting), state->earlier_error_masks);
    EXCHANGE(EG(user_exception_handlers), state->earlier_exception_handlers);
    vt_last_error_exchange(&state->last_error);
    EXCHANGE(JSON_G(error_code), state->json_error);
    EXCHANGE(PCRE_G(error_code), state->preg_error);
    EXCHANGE(BG(strtok_string), state->strtok_string);
    EXCHANGE(BG(strtok_last), state->strtok_position);
    BG(strtok_len) = BG(strtok_string) ? ZSTR_LEN(BG(strtok_string)) : 0;
    php_clear_stat_cache(false, NULL, 0);
}

static void free_buffer(void *buffer)
{
    php_output_handler_free(buffer);
}

static void free_handler(void *handler)
{
    vt_clear_value(handler);
}

void vt_request_state_free(vt_request_state *state)
{
    vt_clear_value(&state->error_handler);
    vt_clear_value(&state->exception_handler);
    vt_clear_string(&state->last_error.filename);
    vt_clear_string(&state->last_error.message);
    vt_clear_string(&state->strtok_string);
    if (state->buffers.elements || state->earlier_error_handlers.elements ||
        state->earlier_exception_handlers.elements) {
        zend_stack_clean(&state->buffers, free_buffer, true);
        zend_stack_clean(&state->earlier_error_handlers, free_handler, true);
        zend_stack_clean(&state->earlier_exception_handlers, free_handler, true);
        zend_stack_destroy(&state->earlier_error_masks);
    }
}

int vt_error_handler_mask(void)
{
    return Z_ISUNDEF(EG(user_error_handler)) ? 0 : EG(user_error_handler_error_reporting);
}

void vt_error_handler_replace(zend_string *name, int mask)
{
    zval previous = EG(user_error_handler);
    ZVAL_INTERNED_STR(&EG(user_error_handler), name);
    EG(user_error_handler_error_reporting) = mask;
    vt_clear_value(&previous);
}

void vt_error_record(const zend_error_info *error)
{
    zend_error_info copy = *error;
    zend_string_addref(copy.filename);
    zend_string_addref(copy.message);
    vt_last_error_exchange(&copy);
    vt_clear_string(&copy.filename);
    vt_clear_string(&copy.message);
}

void vt_error_raise(const zend_error_info *error, int level)
{
    int own_level = EG(error_reporting);
    EG(error_reporting) = level;
    zend_error_zstr_at(error->type, error->filename, error->lineno, error->message);
    EG(error_reporting) = own_level;
}
