/* Amp\Future\await() and its four siblings. */
#include "ext/amp/amp.h"
#include "ext/amp/completions.h"
#include "ext/amp/exceptions.h"
#include "ext/engine/exception.h"
#include "ext/engine/parameters.h"

#include "ext/amp/combinators_arginfo.h"

#define EVERY ZEND_LONG_MAX

/* Sets HOLDER to the completions of the call's last two parameters, after a count if one is asked for. */
static bool open_completions(zend_execute_data *execute_data, zend_long *count, zval *holder)
{
    zval *futures, *cancellation = NULL;
    uint32_t required = count ? 2 : 1;
    VT_PARAMETERS_START(required, required + 1)
        if (count) {
            Z_PARAM_LONG(*count)
        }
        Z_PARAM_ITERABLE(futures)
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJECT_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END_EX(return false);
    if (count && *count <= 0) {
        zend_value_error("Argument #1 ($count) must be greater than 0, got " ZEND_LONG_FMT, *count);
        return false;
    }
    ZVAL_OBJ(holder, &vt_completions_new(futures, cancellation)->std);
    return true;
}

static vt_completions *completions_in(zval *holder)
{
    return (vt_completions *)Z_OBJ_P(holder);
}

static void close_completions(zval *holder)
{
    vt_completions_close(completions_in(holder));
    vt_clear_value(holder);
}

static void await_current(zval *holder, zval *result)
{
    vt_future_await((vt_future *)Z_OBJ(completions_in(holder)->current), NULL, holder, result);
}

/* Takes over VALUE. */
static void store(zval *array, const zval *key, zval *value)
{
    SEPARATE_ARRAY(array);
    if (Z_TYPE_P(key) == IS_LONG) {
        zend_hash_index_update(Z_ARR_P(array), Z_LVAL_P(key), value);
    } else {
        zend_symtable_update(Z_ARR_P(array), Z_STR_P(key), value);
    }
}

/* Gathers results until there are ENOUGH values, and returns whether there are. A failure ends it unless TOLERANT. */
static bool gather(zval *holder, zend_long enough, bool tolerant)
{
    vt_completions *completions = completions_in(holder);
    ZVAL_EMPTY_ARRAY(&completions->values);
    ZVAL_EMPTY_ARRAY(&completions->errors);
    while (vt_completions_next(completions, holder)) {
        zval result;
        ZVAL_NULL(&result);
        await_current(holder, &result);
        if (!EG(exception)) {
            store(&completions->values, &completions->key, &result);
            if (zend_hash_num_elements(Z_ARR(completions->values)) == enough) {
                return true;
            }
            continue;
        }
        vt_clear_value(&result);
        zend_object *exception = tolerant ? vt_catch() : NULL;
        if (!exception) {
            break;
        }
        ZVAL_OBJ(&result, exception);
        store(&completions->errors, &completions->key, &result);
    }
    return false;
}

ZEND_FUNCTION(Amp_Future_awaitFirst)
{
    zval holder;
    if (!open_completions(execute_data, NULL, &holder)) {
        RETURN_THROWS();
    }
    if (vt_completions_next(completions_in(&holder), &holder)) {
        await_current(&holder, return_value);
    } else if (!EG(exception)) {
        zend_throw_exception(vt_composite_length_exception_class, "Argument #1 ($futures) is empty", 0);
    }
    close_completions(&holder);
}

/* Returns the COUNT first values, borrowed, or NULL after an exception. */
static zval *gather_any(zval *holder, zend_long count)
{
    vt_completions *completions = completions_in(holder);
    if (gather(holder, count, true)) {
        return &completions->values;
    }
    if (EG(exception)) {
        return NULL;
    }
    if (zend_hash_num_elements(Z_ARR(completions->values)) + zend_hash_num_elements(Z_ARR(completions->errors)) <
        count) {
        zend_throw_exception_ex(
            vt_composite_length_exception_class, 0,
            "Argument #2 ($futures) contains too few futures to satisfy the required count of " ZEND_LONG_FMT, count);
    } else {
        vt_throw(vt_composite_exception(&completions->errors));
    }
    return NULL;
}

ZEND_FUNCTION(Amp_Future_awaitAny)
{
    zval holder;
    if (!open_completions(execute_data, NULL, &holder)) {
        RETURN_THROWS();
    }
    zval *values = gather_any(&holder, 1);
    if (values) {
        RETVAL_COPY(zend_hash_get_current_data(Z_ARR_P(values)));
    }
    close_completions(&holder);
}

ZEND_FUNCTION(Amp_Future_awaitAnyN)
{
    zend_long count;
    zval holder;
    if (!open_completions(execute_data, &count, &holder)) {
        RETURN_THROWS();
    }
    zval *values = gather_any(&holder, count);
    if (values) {
        RETVAL_COPY(values);
    }
    close_completions(&holder);
}

ZEND_FUNCTION(Amp_Future_awaitAll)
{
    zval holder;
    if (!open_completions(execute_data, NULL, &holder)) {
        RETURN_THROWS();
    }
    vt_completions *completions = completions_in(&holder);
    gather(&holder, EVERY, true);
    if (!EG(exception)) {
        RETVAL_ARR(zend_new_pair(&completions->errors, &completions->values));
        ZVAL_UNDEF(&completions->errors);
        ZVAL_UNDEF(&completions->values);
    }
    close_completions(&holder);
}

ZEND_FUNCTION(Amp_Future_await)
{
    zval holder;
    if (!open_completions(execute_data, NULL, &holder)) {
        RETURN_THROWS();
    }
    gather(&holder, EVERY, false);
    if (!EG(exception)) {
        RETVAL_COPY(&completions_in(&holder)->values);
    }
    close_completions(&holder);
}

void vt_combinators_startup(void)
{
    zend_register_functions(NULL, ext_functions, NULL, MODULE_PERSISTENT);
    for (const zend_function_entry *entry = ext_functions; entry->fname; entry++) {
        vt_abbreviate_types(zend_hash_str_find_ptr_lc(CG(function_table), entry->fname, strlen(entry->fname)));
    }
}
