/*
 * A function that came with a closure is registered twice. Travelling code calls it by a private key, which
 * nothing else can declare, because that code was compiled for this very version of it. Its plain name is only lent
 * to it, for callable strings and loaded classes, and goes to any file that declares the same name later.
 */
#include "ext/transfer/linker.h"

#include "ext/engine/op_array.h"

#include <pthread.h>
#include <zend_observer.h>
#include <zend_vm.h>

#define MAX_LOADED_BYTES ((size_t)16 << 20)
#define MAX_REMEMBERED_IDS 4096

typedef struct linked_function {
    zend_string *source;
    zend_op_array *copy; /* Owned by the function table. NULL when a file has declared the same function here. */
    bool has_plain_name;
} linked_function;

typedef struct linker {
    HashTable templates;   /* Code id => vt_template. */
    HashTable closures;    /* Source => op_array. */
    HashTable functions;   /* Key => linked_function. */
    HashTable autoloaders; /* Vendor directories, as keys. */
    size_t loaded_bytes;
} linker;

ZEND_TLS linker *state;

static zend_op_array *(*next_compile_file)(zend_file_handle *file, int type);

static void free_template(zval *slot)
{
    efree(Z_PTR_P(slot));
}

static void free_closure(zval *slot)
{
    destroy_op_array(Z_PTR_P(slot));
}

static void free_function(zval *slot)
{
    linked_function *function = Z_PTR_P(slot);
    zend_string_release(function->source);
    efree(function);
}

static void lend_plain_name(zend_string *key, linked_function *function)
{
    if (function->copy && !function->has_plain_name && zend_hash_add_ptr(EG(function_table), key, function->copy)) {
        function->has_plain_name = true;
        ++*function->copy->refcount;
        zend_string_addref(function->copy->function_name);
    }
}

static zend_op_array *compile_without_loans(zend_file_handle *file, int type)
{
    if (!state) {
        return next_compile_file(file, type);
    }
    zend_string *key;
    linked_function *function;
    ZEND_HASH_FOREACH_STR_KEY_PTR(&state->functions, key, function)
        if (function->has_plain_name) {
            function->has_plain_name = false;
            zend_hash_del(EG(function_table), key);
        }
    ZEND_HASH_FOREACH_END();
    zend_op_array *compiled = next_compile_file(file, type);
    ZEND_HASH_FOREACH_STR_KEY_PTR(&state->functions, key, function)
        lend_plain_name(key, function);
    ZEND_HASH_FOREACH_END();
    return compiled;
}

/* Not at startup, which would put it inside opcache, where a cached file never gets. */
static void hook_compiler(void)
{
    next_compile_file = zend_compile_file;
    zend_compile_file = compile_without_loans;
}

static void open_linker(void)
{
    static pthread_once_t hooked = PTHREAD_ONCE_INIT;
    pthread_once(&hooked, hook_compiler);
    state = ecalloc(1, sizeof(*state));
    zend_hash_init(&state->templates, 0, NULL, free_template, false);
    zend_hash_init(&state->closures, 0, NULL, free_closure, false);
    zend_hash_init(&state->functions, 0, NULL, free_function, false);
    zend_hash_init(&state->autoloaders, 0, NULL, NULL, false);
    /* The compiler would arm these on seeing them. */
    zend_is_auto_global_str(ZEND_STRL("_SERVER"));
    zend_is_auto_global_str(ZEND_STRL("_ENV"));
    zend_is_auto_global_str(ZEND_STRL("_REQUEST"));
}

bool vt_require_once(zend_string *path, HashTable *variables)
{
    zend_string *resolved = zend_resolve_path(path);
    bool included = resolved && zend_hash_exists(&EG(included_files), resolved);
    if (resolved) {
        zend_string_release(resolved);
    }
    zend_op_array *script = included ? NULL : compile_filename(ZEND_REQUIRE, path);
    if (script) {
        /* zend_execute() would look for the variables of a PHP caller, and there may be none. */
        zend_execute_data *frame = zend_vm_stack_push_call_frame(ZEND_CALL_TOP_CODE | ZEND_CALL_HAS_SYMBOL_TABLE,
                                                                 (zend_function *)script, 0, NULL);
        frame->symbol_table = variables;
        zend_init_code_execute_data(frame, script, NULL);
        ZEND_OBSERVER_FCALL_BEGIN(frame);
        zend_execute_ex(frame);
        zend_vm_stack_free_call_frame(frame);
        zend_destroy_static_vars(script);
        destroy_op_array(script);
        efree(script);
    }
    return !EG(exception);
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

/* Points operand 2 at COUNT of the spare literals, which it takes over from NAMES. */
static void set_names(zend_op_array *op_array, zend_op *opline, zend_string **names, int count)
{
    opline->op2_type = IS_CONST;
    opline->op2.constant = op_array->last_literal;
    ZEND_PASS_TWO_UPDATE_CONSTANT(op_array, opline, opline->op2);
    for (int i = 0; i < count; i++) {
        zend_string_hash_val(names[i]);
        ZVAL_STR(&op_array->literals[op_array->last_literal], names[i]);
        op_array->last_literal++;
    }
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
    if (!function && zend_hash_exists(EG(function_table), key)) {
        return key;
    }
    zend_string *resolved = !function ? NULL : function->copy ? private_key(key) : zend_string_copy(key);
    zend_string_release(key);
    return resolved;
}

static void link_call(zend_op_array *op_array, zend_op *opline)
{
    const zval *names = RT_CONSTANT(opline, opline->op2);
    zend_string *key = resolve_function(Z_STR(names[opline->opcode != ZEND_INIT_FCALL]));
    if (!key && opline->opcode == ZEND_INIT_NS_FCALL_BY_NAME) {
        zend_string *global = resolve_function(Z_STR(names[2]));
        if (global) {
            set_names(op_array, opline,
                      (zend_string *[]){zend_string_copy(Z_STR(names[0])), zend_string_copy(Z_STR(names[1])), global},
                      3);
        }
    } else if (key && opline->opcode == ZEND_INIT_FCALL) {
        zend_function *function = zend_hash_find_ptr(EG(function_table), key);
        opline->op1.num = zend_vm_calc_used_stack(opline->extended_value, function);
        set_names(op_array, opline, &key, 1);
    } else if (key || opline->opcode == ZEND_INIT_FCALL) {
        /* INIT_FCALL trusts its function to exist. This one says that it does not. */
        opline->opcode = ZEND_INIT_FCALL_BY_NAME;
        key = key ? key : ZSTR_EMPTY_ALLOC();
        set_names(op_array, opline, (zend_string *[]){zend_string_copy(Z_STR(names[0])), key}, 2);
    }
}

/* The class stayed behind, so its declaration becomes a search that fails. */
static void unlink_class(zend_op_array *op_array, zend_op *opline)
{
    zend_string *name = zend_strpprintf(0, "declared at %s:%u, which cannot be sent to a worker,",
                                        ZSTR_VAL(op_array->filename), opline->lineno);
    opline->opcode = ZEND_FETCH_CLASS;
    opline->op1_type = IS_UNUSED;
    opline->op1.num = ZEND_FETCH_CLASS_NO_AUTOLOAD | ZEND_FETCH_CLASS_EXCEPTION;
    set_names(op_array, opline, (zend_string *[]){name, zend_string_copy(name)}, 2);
    if (opline->result_type == IS_UNUSED) {
        opline->result.var = EX_NUM_TO_VAR(op_array->last_var + op_array->T++);
    }
    opline->extended_value = op_array->cache_size;
    op_array->cache_size += sizeof(void *);
}

static void link_all(HashTable *unlinked)
{
    zend_op_array *op_array;
    /* This can change the size of a frame, which calls to it then record. */
    ZEND_HASH_FOREACH_PTR(unlinked, op_array)
        for (zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
            if (vt_op_declares_class(opline)) {
                unlink_class(op_array, opline);
            }
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_PTR(unlinked, op_array)
        for (zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
            if (vt_op_names_function(opline)) {
                link_call(op_array, opline);
            }
            zend_vm_set_opcode_handler(opline);
        }
    ZEND_HASH_FOREACH_END();
}

/*
 * Whether a file has already declared this function here. The same source can compile differently, and then a copy
 * is as good, unless it would have static variables of its own or lack a class.
 */
static bool is_declared(zend_string *key, const zend_string *source, const zend_op_array *copy)
{
    const zend_op_array *own = zend_hash_find_ptr(EG(function_table), key);
    if (!own || own->type != ZEND_USER_FUNCTION || !zend_string_equals(own->filename, copy->filename) ||
        own->line_start != copy->line_start || own->line_end != copy->line_end || own->num_args != copy->num_args ||
        memcmp(own->arg_flags, copy->arg_flags, sizeof(own->arg_flags)) != 0) {
        return false;
    }
    if (own->static_variables || vt_op_array_find(own, vt_op_declares_class)) {
        return true;
    }
    zend_string *own_source = vt_op_array_dump(own, false, NULL);
    bool same = own_source && zend_string_equals(own_source, source);
    if (own_source) {
        zend_string_release(own_source);
    }
    return same;
}

/* Takes over SOURCE. */
static void link_function(zend_string *key, zend_string *source, HashTable *unlinked)
{
    uint32_t before = zend_hash_num_elements(unlinked);
    linked_function function = {source, vt_op_array_load(source, unlinked), false};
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
        if (zend_hash_exists(&state->functions, key)) {
            vt_decode_bytes(code, &(size_t){0});
        } else {
            link_function(key, vt_decode_string(code), &unlinked);
        }
        zend_string_release(key);
    }
    link_all(&unlinked);
    zend_hash_destroy(&unlinked);
}

static void throw_declaration(const zend_op_array *op_array, const zend_op *opline)
{
    bool anonymous = opline->opcode == ZEND_DECLARE_ANON_CLASS;
    zend_throw_error(NULL,
                     "Cannot declare %s%s at %s:%u: it belongs to a script this PHP thread has not loaded; "
                     "move it to a class that the autoloader or voltaic.worker_bootstrap provides",
                     anonymous ? "anonymous class" : "class ",
                     anonymous ? "" : Z_STRVAL_P(RT_CONSTANT(opline, opline->op1)), ZSTR_VAL(op_array->filename),
                     opline->lineno);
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
    op_array->fn_flags |= ZEND_ACC_CLOSURE; /* It may have been made from a function or a method. */
    state->loaded_bytes += ZSTR_LEN(source);
    const zend_op *declaration = vt_op_array_find(op_array, vt_op_declares_class);
    if (declaration) {
        throw_declaration(op_array, declaration);
        destroy_op_array(op_array);
        op_array = NULL;
    } else {
        link_all(&unlinked);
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
            classes[i] = zend_lookup_class(names[i]);
            if (!classes[i] && needed && !EG(exception)) {
                zend_throw_error(NULL,
                                 "The closure uses self, static or parent, but a worker cannot load class %s: "
                                 "it must come from the autoloader or voltaic.worker_bootstrap",
                                 ZSTR_VAL(names[i]));
            }
        }
        zend_string_release(names[i]);
    }
    template->scope = classes[0];
    template->called_scope = classes[0] && classes[1] ? classes[1] : classes[0];
    return !EG(exception);
}

vt_link_result vt_link(vt_decoder *code, vt_template *template)
{
    if (!state) {
        open_linker();
    }
    uint64_t id = vt_decode_number(code);
    const vt_template *known = zend_hash_index_find_ptr(&state->templates, id);
    if (known) {
        *template = *known;
        return VT_LINKED;
    }
    vt_link_result result = load_autoloaders(code);
    if (result != VT_LINKED) {
        return result;
    }
    if (functions_conflict(*code)) {
        return VT_LINK_CONFLICT;
    }
    load_functions(code);
    zend_string *source = vt_decode_string(code);
    template->op_array = load_closure(source);
    zend_string_release(source);
    if (!template->op_array || !load_scopes(code, template)) {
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
    return function && function->copy ? function->source : NULL;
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
        zend_hash_destroy(&state->autoloaders);
        efree(state);
        state = NULL;
    }
}
