/* Owning Revolt's and Amp's names without breaking a program that carries them too.
 *
 * Declarations of names that we have are dropped from each file's syntax tree. The exception is Amp 2's delay(), a
 * different function under the same name: ours steps aside for it until the request ends. */
#include "ext/engine/hooks.h"
#include "ext/engine/loading.h"

#include <pthread.h>
#include <zend_system_id.h>

static zend_ast_process_t next_ast_process;
static zend_op_array *(*next_compile_file)(zend_file_handle *, int);
static zend_op_array *(*next_compile_string)(zend_string *, const char *, zend_compile_position);
static zif_handler next_opcache_compile_file;
static const char *module_name; /* The engine copies our module entry, but not its name. */
static zend_string *delay_key, *hidden_delay_key;

ZEND_TLS bool delay_is_ceded;

static bool is_our_function(const zend_function *function)
{
    return function && function->type == ZEND_INTERNAL_FUNCTION && function->internal_function.module &&
           function->internal_function.module->name == module_name;
}

static bool is_our_class(const zend_class_entry *class)
{
    return class && class->type == ZEND_INTERNAL_CLASS && class->info.internal.module &&
           class->info.internal.module->name == module_name;
}

static bool move_delay(zend_string *from, zend_string *to)
{
    zval *entry = zend_hash_find(CG(function_table), from);
    return entry && is_our_function(Z_PTR_P(entry)) &&
           zend_hash_set_bucket_key(CG(function_table), (Bucket *)entry, to);
}

/* The compiler and the optimizer must not bind a call to our delay(), which may be another function when it runs. */
static bool hide_delay(void)
{
    return move_delay(delay_key, hidden_delay_key);
}

/* Preloaded scripts are optimised after the last of them has run, so there it stays hidden. */
static void reveal_delay(bool was_hidden)
{
    if (was_hidden && !delay_is_ceded && !(CG(compiler_options) & ZEND_COMPILE_PRELOAD)) {
        move_delay(hidden_delay_key, delay_key);
    }
}

static zend_op_array *compile_file_hook(zend_file_handle *file, int type)
{
    bool hidden = hide_delay();
    zend_op_array *code = NULL;
    zend_try
    {
        code = next_compile_file(file, type);
    }
    zend_catch
    {
        reveal_delay(hidden);
        zend_bailout();
    }
    zend_end_try();
    reveal_delay(hidden);
    return code;
}

static zend_op_array *compile_string_hook(zend_string *source, const char *name, zend_compile_position position)
{
    bool hidden = hide_delay();
    zend_op_array *code = next_compile_string(source, name, position);
    reveal_delay(hidden);
    return code;
}

static ZEND_NAMED_FUNCTION(opcache_compile_file_hook)
{
    bool hidden = hide_delay();
    next_opcache_compile_file(execute_data, return_value);
    reveal_delay(hidden);
}

static ZEND_NAMED_FUNCTION(cede_delay)
{
    ZEND_PARSE_PARAMETERS_NONE();
    hide_delay();
    delay_is_ceded = true;
    RETURN_TRUE;
}

/* Amp 2's delay() takes an int. */
static bool is_amp2_delay(const zend_ast_decl *function)
{
    const zend_ast_list *parameters = zend_ast_get_list(function->child[0]);
    zend_ast *type = parameters->children ? parameters->child[0]->child[0] : NULL;
    return !(type && type->kind == ZEND_AST_ZVAL && zend_string_equals_literal_ci(zend_ast_get_str(type), "float"));
}

#define CEDE_DELAY "Voltaic\\Internal\\cedeDelay"

/* if (\Voltaic\Internal\cedeDelay()) { DECLARATION }: it has to happen at run time, since opcache skips compiling. */
static zend_ast *declare_after_ceding(zend_ast *declaration)
{
    zend_ast *name = zend_ast_create_zval_from_str(zend_string_init(ZEND_STRL(CEDE_DELAY), false));
    name->attr = ZEND_NAME_FQ;
    zend_ast *call = zend_ast_create(ZEND_AST_CALL, name, zend_ast_create_list(0, ZEND_AST_ARG_LIST));
    return zend_ast_create_list(1, ZEND_AST_IF, zend_ast_create(ZEND_AST_IF_ELEM, call, declaration));
}

static void review_declaration(zend_ast **statement, const zend_string *namespace)
{
    zend_ast_decl *declaration = (zend_ast_decl *)*statement;
    zend_string *key = zend_string_concat3(ZSTR_VAL(namespace), ZSTR_LEN(namespace), ZEND_STRL("\\"),
                                           ZSTR_VAL(declaration->name), ZSTR_LEN(declaration->name));
    zend_str_tolower(ZSTR_VAL(key), ZSTR_LEN(key));
    bool is_function = declaration->kind == ZEND_AST_FUNC_DECL;
    bool is_delay = is_function && zend_string_equals(key, delay_key);

    if (is_delay && is_amp2_delay(declaration)) {
        *statement = declare_after_ceding(*statement);
    } else if (is_delay || (is_function ? is_our_function(zend_hash_find_ptr(CG(function_table), key))
                                        : is_our_class(zend_hash_find_ptr(CG(class_table), key)))) {
        zend_ast_destroy(*statement);
        *statement = zend_ast_create_list(0, ZEND_AST_STMT_LIST);
    }
    zend_string_release(key);
}

static bool is_replaced_namespace(const zend_string *name)
{
    return name && (zend_string_starts_with_literal(name, "Amp") || zend_string_starts_with_literal(name, "Revolt"));
}

static void review_statement(zend_ast **statement, const zend_string *namespace)
{
    if (*statement && ((*statement)->kind == ZEND_AST_FUNC_DECL || (*statement)->kind == ZEND_AST_CLASS) &&
        is_replaced_namespace(namespace)) {
        review_declaration(statement, namespace);
    }
}

static void review_file(zend_ast *root)
{
    zend_ast_list *statements = zend_ast_get_list(root);
    const zend_string *namespace = NULL;
    for (uint32_t i = 0; i < statements->children; i++) {
        zend_ast *statement = statements->child[i];
        if (!statement || statement->kind != ZEND_AST_NAMESPACE) {
            review_statement(&statements->child[i], namespace);
            continue;
        }
        namespace = statement->child[0] ? zend_ast_get_str(statement->child[0]) : NULL;
        zend_ast_list *block = statement->child[1] ? zend_ast_get_list(statement->child[1]) : NULL;
        for (uint32_t j = 0; block && j < block->children; j++) {
            review_statement(&block->child[j], namespace);
        }
    }
    if (next_ast_process) {
        next_ast_process(root);
    }
}

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    ZEND_BEGIN_ARG_INFO_EX(no_arguments, 0, 0, 0)
    ZEND_END_ARG_INFO()
    static const zend_function_entry functions[] = {
        {.fname = CEDE_DELAY, .handler = cede_delay, .arg_info = no_arguments},
        {0},
    };
    zend_register_functions(NULL, functions, NULL, MODULE_PERSISTENT);

    module_name = EG(current_module)->name;
    delay_key = zend_string_init_interned(ZEND_STRL("amp\\delay"), true);
    hidden_delay_key = zend_string_init_interned(ZEND_STRL("\0amp\\delay"), true);
    next_ast_process = zend_ast_process;
    zend_ast_process = review_file;
    /* Keeps opcache's file cache apart from that of a PHP without us. */
    zend_add_system_entropy("voltaic", "names", ZEND_STRL(VOLTAIC_VERSION));
}

/* Installed at the first request, these are outside opcache's own hook and so cover its optimizer. */
static void wrap_compilers(void)
{
    next_compile_file = zend_compile_file;
    zend_compile_file = compile_file_hook;
    next_compile_string = zend_compile_string;
    zend_compile_string = compile_string_hook;
    next_opcache_compile_file = vt_function_hook(CG(function_table), "opcache_compile_file", opcache_compile_file_hook);
}

static void activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wrap_compilers);
}

static void after_request(void)
{
    delay_is_ceded = false;
    move_delay(hidden_delay_key, delay_key);
}

static void stop(void)
{
    zend_ast_process = next_ast_process;
    if (zend_compile_file == compile_file_hook) {
        zend_compile_file = next_compile_file;
    }
    if (zend_compile_string == compile_string_hook) {
        zend_compile_string = next_compile_string;
    }
}

const vt_component vt_loading_component = {
    .startup = startup,
    .activate = activate,
    .after_request = after_request,
    .shutdown = stop,
};
