#include "ext/transfer/code.h"

#include "ext/engine/arrays.h"
#include "ext/engine/op_array.h"
#include "ext/transfer/file_versions.h"
#include "ext/transfer/linker.h"

#include <SAPI.h>

/* Closures made by eval() never repeat, so the cache starts afresh when it has this many. */
#define MAX_CACHED 1024

typedef struct cache_key {
    vt_op_array_identity code;
    const zend_class_entry *scope, *called_scope;
    uint64_t is_value;
} cache_key;

typedef struct cache_entry {
    vt_code code;
    cache_key key;
    zval pin; /* A Closure that keeps the opcodes' address from being reused. */
    vt_hold *hold;
    uint32_t generation;
    uint64_t declarations; /* Another function or autoloader may be something that the code needs. */
} cache_entry;

ZEND_TLS HashTable *cache;
ZEND_TLS cache_entry *latest;
ZEND_TLS uint32_t codes_written;

static uint64_t count_declarations(void)
{
    return (uint64_t)zend_hash_num_elements(EG(function_table)) << 32 | zend_hash_num_elements(&EG(included_files));
}

static void free_entry(zval *slot)
{
    cache_entry *entry = Z_PTR_P(slot);
    vt_hold_drop(entry->hold);
    vt_array_assign(&entry->code.globals, NULL);
    vt_clear_value(&entry->pin);
    efree(entry);
    latest = NULL;
}

/*
 * Adds the functions of FILENAME and of the main script, and those that came here with other code. They travel whether
 * or not the code names them, since it may compute a name or be handed one.
 */
static void add_script_functions(HashTable *functions, const zend_string *filename)
{
    char script[MAXPATHLEN];
    if (!SG(request_info).path_translated || !VCWD_REALPATH(SG(request_info).path_translated, script)) {
        script[0] = '\0';
    }
    zend_string *key;
    zend_function *function;
    ZEND_HASH_FOREACH_STR_KEY_PTR(EG(function_table), key, function)
        if (function->type != ZEND_USER_FUNCTION || ZSTR_VAL(key)[0] == '\0') {
            continue;
        }
        const zend_string *home = function->op_array.filename;
        if (zend_string_equals(home, filename) || strcmp(ZSTR_VAL(home), script) == 0 || vt_linker_source_of(key)) {
            zend_hash_add_ptr(functions, key, function);
        }
    ZEND_HASH_FOREACH_END();
}

/* Adds to SOURCES the bytes of the rest of FUNCTIONS, which grows as they mention others. */
static bool dump_functions(HashTable *functions, HashTable *sources)
{
    for (uint32_t i = zend_hash_num_elements(sources); i < functions->nNumUsed; i++) {
        zend_string *key = functions->arData[i].key;
        const zend_function *function = Z_PTR(functions->arData[i].val);
        zend_string *source = vt_linker_source_of(key);
        source = source ? zend_string_copy(source) : vt_op_array_dump(&function->op_array, false, functions);
        if (!source) {
            return false;
        }
        ZVAL_STR(zend_hash_lookup(sources, key), source);
    }
    return true;
}

/* Writes the vendor directory of each Composer autoloader that has been loaded, then an empty string. */
static void encode_autoloaders(vt_encoder *encoder)
{
    static const char suffix[] = "/composer/autoload_real.php";
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(&EG(included_files), path)
        if (ZSTR_LEN(path) < sizeof(suffix)) {
            continue;
        }
        size_t length = ZSTR_LEN(path) - strlen(suffix);
        if (strcmp(ZSTR_VAL(path) + length, suffix) == 0) {
            vt_encode_bytes(encoder, ZSTR_VAL(path), length);
        }
    ZEND_HASH_FOREACH_END();
    vt_encode_string(encoder, ZSTR_EMPTY_ALLOC());
}

/* What goes into a closure's code besides the closure. */
typedef struct dependencies {
    HashTable functions, sources; /* By key: the functions, and their bytes. */
    HashTable files;              /* Those that the worker should compile, as keys. */
} dependencies;

/* A class is compiled with its file, and the JIT serves only code that opcache holds. */
static void note_function(const zend_op_array *op_array, dependencies *needed, HashTable *globals)
{
    vt_op_array_list_globals(op_array, globals);
    if (vt_op_array_declares_class(op_array) || vt_op_array_is_for_jit(op_array)) {
        zend_hash_add_empty_element(&needed->files, op_array->filename);
    }
}

/* Writes each file's path, version and function keys. An empty string ends the keys, and another the files. */
static void encode_files(vt_encoder *encoder, dependencies *needed)
{
    zend_string *path, *key;
    ZEND_HASH_FOREACH_STR_KEY(&needed->files, path)
        vt_encode_string(encoder, path);
        vt_encode_number(encoder, vt_file_version(path));
        const zend_op_array *function;
        ZEND_HASH_FOREACH_STR_KEY_PTR(&needed->functions, key, function)
            if (zend_string_equals(function->filename, path)) {
                vt_encode_string(encoder, key);
            }
        ZEND_HASH_FOREACH_END();
        vt_encode_string(encoder, ZSTR_EMPTY_ALLOC());
    ZEND_HASH_FOREACH_END();
    vt_encode_string(encoder, ZSTR_EMPTY_ALLOC());
}

/* SOURCE is the function's bytes, or the name of a built-in one. */
static vt_blob *encode_code(const zend_function *function, const zend_class_entry *called_scope,
                            const zend_string *source, dependencies *needed)
{
    bool is_builtin = function->type != ZEND_USER_FUNCTION;
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    vt_encode_number(&encoder, (uint64_t)vt_self_id << 32 | ++codes_written);
    encode_autoloaders(&encoder);
    vt_encode_string(&encoder, function->common.scope ? function->common.scope->name : ZSTR_EMPTY_ALLOC());
    vt_encode_string(&encoder, called_scope ? called_scope->name : ZSTR_EMPTY_ALLOC());
    vt_encode_number(&encoder, is_builtin || vt_op_array_uses_own_class(&function->op_array));
    encode_files(&encoder, needed);
    vt_encode_number(&encoder, zend_hash_num_elements(&needed->sources));
    zend_string *key;
    zval *bytes;
    ZEND_HASH_FOREACH_STR_KEY_VAL(&needed->sources, key, bytes)
        vt_encode_string(&encoder, key);
        vt_encode_string(&encoder, Z_STR_P(bytes));
    ZEND_HASH_FOREACH_END();
    vt_encode_number(&encoder, is_builtin                                    ? VT_FORM_BUILTIN
                               : vt_op_array_is_for_jit(&function->op_array) ? VT_FORM_FOR_JIT
                                                                             : VT_FORM_COPY);
    vt_encode_string(&encoder, source);
    return vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
}

/* Returns the closure's bytes, or NULL if it or a function that it needs cannot be written. */
static zend_string *dump_closure(const zend_op_array *op_array, bool is_value, dependencies *needed, HashTable *globals)
{
    zend_string *source = vt_op_array_dump(op_array, true, &needed->functions);
    bool dumped = source && dump_functions(&needed->functions, &needed->sources);
    note_function(op_array, needed, globals);
    const zend_op_array *named;
    ZEND_HASH_FOREACH_PTR(&needed->functions, named)
        note_function(named, needed, globals);
    ZEND_HASH_FOREACH_END();
    if (!is_value) {
        add_script_functions(&needed->functions, op_array->filename);
    }
    if (!dumped || !dump_functions(&needed->functions, &needed->sources)) {
        vt_clear_string(&source);
    }
    return source;
}

static vt_hold *write_code(const zend_function *function, const cache_key *key, HashTable *globals,
                           zend_class_entry *error)
{
    dependencies needed;
    zend_hash_init(&needed.functions, 0, NULL, NULL, false);
    zend_hash_init(&needed.sources, 0, NULL, ZVAL_PTR_DTOR, false);
    zend_hash_init(&needed.files, 0, NULL, NULL, false);
    zend_string *source = function->type == ZEND_USER_FUNCTION
                              ? dump_closure(&function->op_array, key->is_value, &needed, globals)
                              : zend_string_copy(function->common.function_name);
    vt_blob *blob = source ? encode_code(function, key->called_scope, source, &needed) : NULL;
    zend_hash_destroy(&needed.functions);
    zend_hash_destroy(&needed.sources);
    zend_hash_destroy(&needed.files);

    vt_hold *hold = blob ? vt_hold_adopt(&blob->object) : NULL;
    if (blob && !hold) {
        vt_object_release(&blob->object);
    }
    if (!source) {
        zend_throw_exception_ex(error, 0,
                                "Cannot send the closure at %s:%u to a worker: a constant in its code is an object or "
                                "is nested too deeply",
                                ZSTR_VAL(function->op_array.filename), function->op_array.line_start);
    } else if (!hold) {
        zend_throw_exception(error, "Cannot send the closure to a worker: its code does not fit in shared memory", 0);
    }
    vt_clear_string(&source);
    return hold;
}

static cache_entry *add_entry(const cache_key *key, zend_function *function, zend_class_entry *error)
{
    zend_array *globals = zend_new_array(0);
    vt_hold *hold = write_code(function, key, globals, error);
    if (!hold) {
        zend_array_destroy(globals);
        return NULL;
    }
    cache_entry *entry = emalloc(sizeof(*entry));
    *entry = (cache_entry){
        .code = {.blob = vt_at(hold->object), .uses_this = true, .globals = globals},
        .key = *key,
        .hold = hold,
        .generation = vt_arena.generation,
        .declarations = count_declarations(),
    };
    if (function->type == ZEND_USER_FUNCTION) {
        entry->code.uses_this = vt_op_array_uses_this(&function->op_array);
        entry->code.assigns_to_this = vt_op_array_assigns_to_this(&function->op_array);
        entry->code.captured_reference = vt_op_array_captured_reference(&function->op_array);
    }
    vt_op_array_pin(&entry->pin, function);
    if (zend_hash_num_elements(cache) == MAX_CACHED) {
        zend_hash_clean(cache);
    }
    return zend_hash_str_update_ptr(cache, (const char *)key, sizeof(*key), entry);
}

const vt_code *vt_code_of(zend_function *function, zend_class_entry *called_scope, bool is_value,
                          zend_class_entry *error)
{
    cache_key key = {vt_op_array_identify(function), function->common.scope, called_scope, is_value};
    if (!cache) {
        ALLOC_HASHTABLE(cache);
        zend_hash_init(cache, 0, NULL, free_entry, false);
    }
    cache_entry *entry = latest && memcmp(&latest->key, &key, sizeof(key)) == 0
                             ? latest
                             : zend_hash_str_find_ptr(cache, (const char *)&key, sizeof(key));
    if (!entry || entry->generation != vt_arena.generation || entry->declarations != count_declarations()) {
        entry = add_entry(&key, function, error);
    }
    latest = entry;
    return entry ? &entry->code : NULL;
}

/* Another extension may have run PHP code after the last request's deactivation. */
void vt_code_activate(void)
{
    cache = NULL;
    latest = NULL;
}

void vt_code_deactivate(void)
{
    if (cache) {
        zend_hash_destroy(cache);
        FREE_HASHTABLE(cache);
        cache = NULL;
    }
}
