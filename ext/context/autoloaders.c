#include "ext/context/autoloaders.h"

#include "ext/context/task_scope.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"

/* The section has a list of encoded callables, with null for the worker's own autoloaders, and perhaps a refusal. */
#define LIST "autoloaders"
#define REFUSAL "refusal"

typedef struct watched_property {
    const zval *slot; /* In an object that `registered` holds. */
    zval value;       /* Owned, so that a change to an array gives it another address. */
} watched_property;

typedef struct autoloaders_state {
    zend_array *current;
    zval registered; /* What spl_autoload_functions() gave for it. */
    watched_property *watched;
    uint32_t watched_count;

    /* In a worker. */
    zend_array *decoded_from, *decoded;
    bool is_decoding;
} autoloaders_state;

ZEND_TLS autoloaders_state state;
ZEND_TLS bool was_set;

static zend_object *object_of(const zval *callable)
{
    const zval *first = Z_TYPE_P(callable) == IS_ARRAY ? zend_hash_index_find(Z_ARR_P(callable), 0) : callable;
    return first && Z_TYPE_P(first) == IS_OBJECT && Z_OBJCE_P(first)->type == ZEND_USER_CLASS ? Z_OBJ_P(first) : NULL;
}

/* Composer's loader notes each miss there, which changes no answer. */
static bool is_cache(const zend_object *object, int slot)
{
    const zend_property_info *property = object->ce->properties_info_table[slot];
    return !property || strcmp(zend_get_unmangled_property_name(property->name), "missingClasses") == 0;
}

/* True if all its arrays are still the constants in Composer's cached file, which the worker loads for itself. */
static bool is_untouched_composer_loader(const zend_object *object)
{
    bool untouched = object && zend_string_equals_literal(object->ce->name, "Composer\\Autoload\\ClassLoader");
    bool has_paths = false;
    for (int i = 0; untouched && i < object->ce->default_properties_count; i++) {
        const zval *value = &object->properties_table[i];
        if (Z_TYPE_P(value) == IS_ARRAY && !is_cache(object, i) && zend_hash_num_elements(Z_ARR_P(value)) > 0) {
            untouched = !Z_REFCOUNTED_P(value);
            has_paths = true;
        }
    }
    return untouched && has_paths;
}

static void unwatch(void)
{
    while (state.watched_count > 0) {
        vt_clear_value(&state.watched[--state.watched_count].value);
    }
    if (state.watched) {
        efree(state.watched);
        state.watched = NULL;
    }
    vt_clear_value(&state.registered);
}

static void watch(const zend_object *object)
{
    state.watched = safe_erealloc(state.watched, state.watched_count + object->ce->default_properties_count,
                                  sizeof(watched_property), 0);
    for (int i = 0; i < object->ce->default_properties_count; i++) {
        if (!is_cache(object, i)) {
            watched_property *property = &state.watched[state.watched_count++];
            property->slot = &object->properties_table[i];
            ZVAL_COPY(&property->value, property->slot);
        }
    }
}

static bool is_unchanged(void)
{
    for (uint32_t i = 0; i < state.watched_count; i++) {
        if (!vt_is_same_value(state.watched[i].slot, &state.watched[i].value)) {
            return false;
        }
    }
    return state.current && !was_set;
}

static void add_autoloader(zval *section, zval *list, const zval *callable)
{
    if (is_untouched_composer_loader(object_of(callable))) {
        add_next_index_null(list);
        return;
    }
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    encoder.mode = VT_ENCODE_COPIES;
    vt_encode(&encoder, callable);
    vt_blob *blob = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (blob && blob->object_count == 0) {
        add_next_index_stringl(list, vt_blob_bytes(blob), blob->length);
    } else {
        add_assoc_string(section, REFUSAL, blob ? "a Shared object" : encoder.reason);
    }
    if (blob) {
        vt_object_release(&blob->object);
    }
}

static zend_array *callers_section(void)
{
    return vt_task_scope_current ? vt_task_scope_current->sections[VT_SECTION_AUTOLOADERS] : NULL;
}

zend_array *vt_autoloaders_current(void)
{
    if (callers_section()) {
        return callers_section();
    }
    if (EXPECTED(is_unchanged())) {
        return state.current;
    }
    zval registered, section, list, *callable;
    vt_builtin_call("spl_autoload_functions", NULL, 0, &registered);
    zend_array *callables = Z_TYPE(registered) == IS_ARRAY ? Z_ARR(registered) : (zend_array *)&zend_empty_array;
    array_init(&section);
    array_init(&list);
    ZEND_HASH_FOREACH_VAL(callables, callable)
        add_autoloader(&section, &list, callable);
    ZEND_HASH_FOREACH_END();
    add_assoc_zval(&section, LIST, &list);
    unwatch();
    state.registered = registered;
    ZEND_HASH_FOREACH_VAL(callables, callable)
        if (object_of(callable)) {
            watch(object_of(callable));
        }
    ZEND_HASH_FOREACH_END();
    was_set = false;
    vt_array_assign_new(&state.current, Z_ARR(section));
    return state.current;
}

/* The decoder reads only from the arena. */
static bool decode_callable(const zend_string *bytes, zval *callable)
{
    vt_blob *blob = vt_blob_create(VT_KIND_MESSAGE, 0, ZSTR_LEN(bytes));
    vt_hold *hold = blob ? vt_hold_adopt(&blob->object) : NULL;
    if (!hold) {
        if (blob) {
            vt_object_release(&blob->object);
        }
        zend_throw_error(NULL, "Cannot receive the caller's autoloaders: shared memory is exhausted");
        return false;
    }
    memcpy(blob->objects, ZSTR_VAL(bytes), ZSTR_LEN(bytes));
    vt_decoder decoder;
    vt_decoder_init(&decoder, blob);
    bool succeeded = vt_decode(&decoder, callable);
    vt_hold_drop(hold);
    return succeeded;
}

/* Returns a reference, or NULL with an exception. */
static zend_array *decode_list(zend_array *section)
{
    if (section == state.decoded_from) {
        return vt_array_retain(state.decoded);
    }
    state.is_decoding = true;
    zend_array *callables = zend_new_array(0);
    const zval *entry;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(zend_hash_str_find(section, ZEND_STRL(LIST))), entry)
        zval callable = *entry;
        if (Z_TYPE_P(entry) == IS_STRING && !decode_callable(Z_STR_P(entry), &callable)) {
            break;
        }
        zend_hash_next_index_insert(callables, &callable);
    ZEND_HASH_FOREACH_END();
    state.is_decoding = false;
    if (EG(exception)) {
        vt_array_assign(&callables, NULL);
        return NULL;
    }
    vt_array_assign(&state.decoded_from, section);
    vt_array_assign(&state.decoded, callables);
    return callables;
}

zend_class_entry *vt_autoloaders_run(zend_string *name, zend_string *key, vt_autoload_handler run_own)
{
    bool has_list = callers_section() && vt_task_scope_current->has_application && !state.is_decoding;
    zend_array *callables = has_list ? decode_list(callers_section()) : NULL;
    zend_class_entry *class = NULL;
    bool has_run_own = false;
    zval argument, *callable;
    ZVAL_STR(&argument, name);
    ZEND_HASH_FOREACH_VAL(callables ? callables : (zend_array *)&zend_empty_array, callable)
        if (Z_TYPE_P(callable) != IS_NULL) {
            vt_autoloader_call(callable, &argument);
        } else if (!has_run_own) {
            has_run_own = true;
            run_own(name, key);
        }
        if ((class = vt_class_declared(ZSTR_VAL(key), ZSTR_LEN(key))) || EG(exception)) {
            break;
        }
    ZEND_HASH_FOREACH_END();
    vt_array_assign(&callables, NULL);
    return class || has_run_own || EG(exception) ? class : run_own(name, key);
}

void vt_autoloaders_explain_miss(const zend_string *name)
{
    const zval *refusal = callers_section() && vt_task_scope_current->has_application
                              ? zend_hash_str_find(callers_section(), ZEND_STRL(REFUSAL))
                              : NULL;
    if (refusal) {
        zend_throw_error(NULL,
                         "Cannot look for class %s: one of the caller's autoloaders cannot cross to a task, since it "
                         "holds %s",
                         ZSTR_VAL(name), Z_STRVAL_P(refusal));
    }
}

static ZEND_NAMED_FUNCTION(note_change)
{
    vt_builtin_proceed(execute_data, return_value);
    was_set = true;
}

void vt_autoloaders_wrap_builtins(void)
{
    vt_builtins_wrap((const char *const[]){"spl_autoload_register", "spl_autoload_unregister", NULL}, note_change);
}

void vt_autoloaders_deactivate(void)
{
    unwatch();
    vt_array_assign(&state.current, NULL);
    vt_array_assign(&state.decoded_from, NULL);
    vt_array_assign(&state.decoded, NULL);
    state.is_decoding = false;
}
