/*
 * A function that came with a closure is registered twice. Travelling code calls it by a private key, which
 * nothing else can declare, because that code was compiled for this very version of it. Its plain name is only lent
 * to it, for callable strings and loaded classes, and is given back when its own file is loaded.
 */
#include "ext/transfer/linker.h"

#include "ext/engine/exception.h"
#include "ext/engine/hooks.h"
#include "ext/engine/object.h"
#include "ext/engine/op_array.h"
#include "ext/engine/script.h"
#include "ext/transfer/code.h"
#include "ext/transfer/declarations.h"

#define MAX_LOADED_BYTES ((size_t)16 << 20)
#define MAX_REMEMBERED_IDS 4096

typedef struct linked_function {
    zend_string *source;
    zend_op_array *copy; /* Owned by the function table. NULL when a file has declared the same function here. */
    bool has_plain_name;
    bool is_forgotten; /* It came with an earlier request's tasks only. */
} linked_function;

typedef struct linker {
    HashTable templates;   /* Code id => vt_template. */
    HashTable closures;    /* Source => op_array. */
    HashTable functions;   /* Key => linked_function. */
    HashTable homes;       /* The files that the copied functions come from, as keys. */
    HashTable autoloaders; /* Vendor directories, as keys. */
    size_t loaded_bytes;
} linker;

ZEND_TLS linker *state;

static vt_include_handler next_include;

static void free_template(zval *slot)
{
    efree(Z_PTR_P(slot));
}

static void free_closure(zval *slot)
{
    vt_op_array_free_closure(Z_PTR_P(slot));
}

static void free_function(zval *slot)
{
    linked_function *function = Z_PTR_P(slot);
    zend_string_release(function->source);
    efree(function);
}

static void lend_plain_name(zend_string *key, linked_function *function)
{
    if (function->copy && !function->has_plain_name && !function->is_forgotten) {
        function->has_plain_name = vt_function_add_name(key, function->copy);
    }
}

/* Takes back the plain names of the functions from the file at PATH, or of all if that is NULL. */
static void withdraw_plain_names(const zend_string *path)
{
    zend_string *key;
    linked_function *function;
    ZEND_HASH_FOREACH_STR_KEY_PTR(&state->functions, key, function)
        if (function->has_plain_name && (!path || zend_string_equals(function->copy->filename, path))) {
            function->has_plain_name = false;
            vt_function_remove_name(key);
        }
    ZEND_HASH_FOREACH_END();
    vt_function_table_compact();
}

static void lend_plain_names(const zend_string *path)
{
    zend_string *key;
    linked_function *function;
    ZEND_HASH_FOREACH_STR_KEY_PTR(&state->functions, key, function)
        if (function->copy && zend_string_equals(function->copy->filename, path)) {
            lend_plain_name(key, function);
        }
    ZEND_HASH_FOREACH_END();
}

/* The file is read first, since that may run PHP code, which must still find the names. */
static zend_op_array *include_file(zend_file_handle *file, int type)
{
    zend_string *path = state && zend_hash_num_elements(&state->homes) ? vt_included_path(file) : NULL;
    bool is_home = path && zend_hash_exists(&state->homes, path) && vt_script_read(file);
    if (is_home) {
        withdraw_plain_names(path);
    }
    zend_op_array *script = EG(exception) && path ? NULL : next_include(file, type);
    /* Code that is only declared, and never run, leaves its conditional functions to their copies. */
    if (is_home && (!script || vt_is_declaring())) {
        lend_plain_names(path);
    }
    vt_clear_string(&path);
    return script;
}

static void open_linker(void)
{
    if (state) {
        return;
    }
    state = ecalloc(1, sizeof(*state));
    zend_hash_init(&state->templates, 0, NULL, free_template, false);
    zend_hash_init(&state->closures, 0, NULL, free_closure, false);
    zend_hash_init(&state->functions, 0, NULL, free_function, false);
    zend_hash_init(&state->homes, 0, NULL, NULL, false);
    zend_hash_init(&state->autoloaders, 0, NULL, NULL, false);
    /* PHP fills these superglobals when it compiles code that names them, and linked code is not compiled here. */
    zend_is_auto_global_str(ZEND_STRL("_SERVER"));
    zend_is_auto_global_str(ZEND_STRL("_ENV"));
    zend_is_auto_global_str(ZEND_STRL("_REQUEST"));
}

/* Two applications may have classes of the same name, so one list of autoloaders must contain the other. */
static vt_link_result load_autoloaders(vt_decoder *code)
{
    vt_decoder again = *code;
    uint32_t wanted = 0, present = 0;
    size_t length;
    for (const char *vendor; (vendor = vt_decode_bytes(code, &length)) && length > 0; wanted++) {
        present += zend_hash_str_exists(&state->autoloaders, vendor, length);
    }
    if (present < wanted && present < zend_hash_num_elements(&state->autoloaders)) {
        return VT_LINK_CONFLICT;
    }
    for (; wanted > 0 && !EG(exception); wanted--) {
        const char *vendor = vt_decode_bytes(&again, &length);
        if (!zend_hash_str_exists(&state->autoloaders, vendor, length)) {
            zend_string *path = zend_string_concat2(vendor, length, ZEND_STRL("/autoload.php"));
            HashTable *variables = zend_new_array(0);
            if (vt_require_once(path, variables)) {
                zend_hash_str_add_empty_element(&state->autoloaders, vendor, length);
            }
            zend_array_destroy(variables);
            zend_string_release(path);
        }
    }
    return EG(exception) ? VT_LINK_THREW : VT_LINKED;
}

static zend_string *private_key(const zend_string *key)
{
    return zend_string_concat2(ZEND_STRL(VT_PRIVATE_PREFIX), ZSTR_VAL(key), ZSTR_LEN(key));
}

/* The key under which a call to NAME finds its function here, or NULL. NAME may have been linked before. */
static zend_string *resolve_function(const zend_string *name)
{
    size_t skipped = vt_private_prefix_length(name);
    zend_string *key = zend_string_init(ZSTR_VAL(name) + skipped, ZSTR_LEN(name) - skipped, false);
    const linked_function *function = zend_hash_find_ptr(&state->functions, key);
    function = function && !function->is_forgotten ? function : NULL;
    if (function ? !function->copy : zend_hash_exists(EG(function_table), key)) {
        return key;
    }
    zend_string *resolved = function ? private_key(key) : NULL;
    zend_string_release(key);
    return resolved;
}

/*
 * Whether a file has already declared this function here. The same source can compile differently, and then a copy
 * is as good, unless it would have static variables of its own or lack a class.
 */
static bool is_declared(zend_string *key, const zend_string *source, const zend_op_array *copy)
{
    const zend_function *own = zend_hash_find_ptr(EG(function_table), key);
    return own && own->type == ZEND_USER_FUNCTION && vt_op_array_has_same_origin(&own->op_array, copy) &&
           (vt_op_array_has_state(&own->op_array) || vt_op_array_equals(&own->op_array, source, false));
}

/* Takes over SOURCE. */
static void link_function(zend_string *key, zend_string *source, HashTable *unlinked)
{
    uint32_t before = zend_hash_num_elements(unlinked);
    linked_function function = {source, vt_op_array_load(source, unlinked), false, false};
    state->loaded_bytes += ZSTR_LEN(source);
    if (is_declared(key, source, function.copy)) {
        destroy_op_array(function.copy);
        function.copy = NULL;
        while (zend_hash_num_elements(unlinked) > before) {
            zend_hash_index_del(unlinked, zend_hash_num_elements(unlinked) - 1);
        }
        unlinked->nNextFreeElement = before;
    } else {
        zend_string *private = private_key(key);
        zend_hash_add_new_ptr(EG(function_table), private, function.copy);
        zend_string_release(private);
        zend_hash_add_empty_element(&state->homes, function.copy->filename);
        lend_plain_name(key, &function);
    }
    zend_hash_add_new_mem(&state->functions, key, &function, sizeof(function));
}

static bool functions_conflict(vt_decoder code)
{
    for (uint64_t count = vt_decode_number(&code); count > 0; count--) {
        size_t key_length, length;
        const char *key = vt_decode_bytes(&code, &key_length);
        const char *source = vt_decode_bytes(&code, &length);
        const linked_function *known = zend_hash_str_find_ptr(&state->functions, key, key_length);
        if (known && !zend_string_equals_cstr(known->source, source, length)) {
            return true;
        }
    }
    return false;
}

static void load_functions(vt_decoder *code)
{
    HashTable unlinked;
    zend_hash_init(&unlinked, 0, NULL, NULL, false);
    for (uint64_t count = vt_decode_number(code); count > 0; count--) {
        zend_string *key = vt_decode_string(code);
        linked_function *known = zend_hash_find_ptr(&state->functions, key);
        if (known) {
            known->is_forgotten = false;
            lend_plain_name(key, known);
            vt_decode_bytes(code, &(size_t){0});
        } else {
            link_function(key, vt_decode_string(code), &unlinked);
        }
        zend_string_release(key);
    }
    vt_op_arrays_link(&unlinked, resolve_function);
    zend_hash_destroy(&unlinked);
}

static zend_op_array *load_closure(zend_string *source)
{
    zend_op_array *op_array = zend_hash_find_ptr(&state->closures, source);
    if (op_array) {
        return op_array;
    }
    HashTable unlinked;
    zend_hash_init(&unlinked, 0, NULL, NULL, false);
    op_array = vt_op_array_load(source, &unlinked);
    state->loaded_bytes += ZSTR_LEN(source);
    if (!vt_op_array_check_declarations(op_array)) {
        destroy_op_array(op_array);
        op_array = NULL;
    } else {
        vt_op_arrays_link(&unlinked, resolve_function);
        zend_hash_add_new_ptr(&state->closures, source, op_array);
    }
    zend_hash_destroy(&unlinked);
    return op_array;
}

/* Code that never names its class runs without it when it cannot be loaded. */
static bool load_scopes(vt_decoder *code, vt_template *template)
{
    zend_string *names[2];
    names[0] = vt_decode_string(code);
    names[1] = vt_decode_string(code);
    bool needed = vt_decode_number(code);
    zend_class_entry *classes[2] = {NULL, NULL};
    for (size_t i = 0; i < 2; i++) {
        if (ZSTR_LEN(names[i]) > 0 && !EG(exception)) {
            classes[i] = vt_class_finder(names[i]);
            if (!needed && EG(exception) && EG(exception)->ce == zend_ce_error) {
                vt_catch_and_ignore();
            }
            if (!classes[i] && needed && !EG(exception)) {
                zend_throw_error(NULL, "The closure uses self, static or parent, but class %s cannot be loaded here",
                                 ZSTR_VAL(names[i]));
            }
        }
        zend_string_release(names[i]);
    }
    template->scope = classes[0];
    template->called_scope = classes[0] && classes[1] ? classes[1] : classes[0];
    return !EG(exception);
}

/* Skips a file that would declare a function which this worker has from another. */
static void declare_files(vt_decoder *code)
{
    size_t length;
    for (const char *name; (name = vt_decode_bytes(code, &length)) && length > 0;) {
        zend_string *path = zend_string_init(name, length, false);
        uint64_t version = vt_decode_number(code);
        bool collides = false;
        for (const char *key; (key = vt_decode_bytes(code, &length)) && length > 0;) {
            const zend_function *own = zend_hash_str_find_ptr(EG(function_table), key, length);
            collides |= own && (own->type != ZEND_USER_FUNCTION || !zend_string_equals(own->op_array.filename, path));
        }
        if (!collides) {
            vt_declare_file(path, version);
        }
        zend_string_release(path);
    }
}

zend_function *vt_linker_find_builtin(zend_string *name, const zend_class_entry *scope)
{
    zend_function *function = zend_hash_find_ptr_lc(scope ? &scope->function_table : EG(function_table), name);
    return function && function->type == ZEND_INTERNAL_FUNCTION ? function : NULL;
}

static zend_function *load_builtin(zend_string *name, const zend_class_entry *scope)
{
    zend_function *function = vt_linker_find_builtin(name, scope);
    if (!function) {
        zend_throw_error(NULL, "The built-in function %s() does not exist here", ZSTR_VAL(name));
    }
    return function;
}

/* NULL with an exception. */
static zend_function *load_own_function(vt_decoder *code, zend_class_entry *scope)
{
    vt_code_form form = vt_decode_number(code);
    zend_string *source = vt_decode_string(code);
    zend_function *function =
        form == VT_FORM_BUILTIN ? load_builtin(source, scope) : (zend_function *)load_closure(source);
    if (function && form == VT_FORM_FOR_JIT) {
        const HashTable *scripts = vt_declared_files();
        zend_op_array *original =
            vt_op_array_find_original(&function->op_array, source, scope,
                                      scripts ? zend_hash_find_ptr(scripts, function->op_array.filename) : NULL);
        function = original ? (zend_function *)original : function;
    }
    zend_string_release(source);
    return function;
}

bool vt_linker_find(uint64_t id, vt_template *template)
{
    const vt_template *known = state ? zend_hash_index_find_ptr(&state->templates, id) : NULL;
    if (known) {
        *template = *known;
    }
    return known;
}

vt_link_result vt_link_application(vt_decoder code)
{
    open_linker();
    vt_decode_number(&code); /* Its id. */
    return load_autoloaders(&code);
}

vt_link_result vt_link(vt_decoder *code, vt_template *template)
{
    open_linker();
    uint64_t id = vt_decode_number(code);
    if (vt_linker_find(id, template)) {
        return VT_LINKED;
    }
    vt_link_result result = load_autoloaders(code);
    if (result != VT_LINKED) {
        return result;
    }
    /* The classes first, so that an autoloader runs their files rather than have them only declared. */
    if (!load_scopes(code, template)) {
        return VT_LINK_THREW;
    }
    declare_files(code);
    if (functions_conflict(*code)) {
        return VT_LINK_CONFLICT;
    }
    load_functions(code);
    if (!(template->function = load_own_function(code, template->scope))) {
        return VT_LINK_THREW;
    }
    if (zend_hash_num_elements(&state->templates) == MAX_REMEMBERED_IDS) {
        zend_hash_clean(&state->templates);
    }
    zend_hash_index_update_mem(&state->templates, id, template, sizeof(*template));
    return VT_LINKED;
}

bool vt_linker_full(void)
{
    return state && state->loaded_bytes > MAX_LOADED_BYTES;
}

zend_string *vt_linker_source_of(zend_string *key)
{
    const linked_function *function = state ? zend_hash_find_ptr(&state->functions, key) : NULL;
    return function && function->copy && !function->is_forgotten ? function->source : NULL;
}

bool vt_linker_mentions(const char *text, size_t length)
{
    zend_string *source;
    const linked_function *function;
    ZEND_HASH_FOREACH_STR_KEY(&state->closures, source)
        if (memmem(ZSTR_VAL(source), ZSTR_LEN(source), text, length)) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_PTR(&state->functions, function)
        if (memmem(ZSTR_VAL(function->source), ZSTR_LEN(function->source), text, length)) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    return false;
}

void vt_linker_forget_names(void)
{
    if (state) {
        linked_function *function;
        ZEND_HASH_FOREACH_PTR(&state->functions, function)
            function->is_forgotten = true;
        ZEND_HASH_FOREACH_END();
        withdraw_plain_names(NULL);
        zend_hash_clean(&state->templates);
    }
}

void vt_linker_startup(void)
{
    next_include = vt_include_hook(include_file);
}

void vt_linker_activate(void)
{
    state = NULL;
}

void vt_linker_deactivate(void)
{
    if (state) {
        zend_hash_destroy(&state->templates);
        zend_hash_destroy(&state->closures);
        zend_hash_destroy(&state->functions);
        zend_hash_destroy(&state->homes);
        zend_hash_destroy(&state->autoloaders);
        efree(state);
        state = NULL;
    }
}
