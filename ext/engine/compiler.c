/* The compiler and the optimizer assume that a built-in name means the same for ever. So ours are hidden from them, and
 * a file's own declarations of those names are made conditional.
 *
 * PHP code must never find them hidden. They are hidden only once a file has been read and parsed, and what can still
 * run after that, an error handler or an output callback, is reached through report_error(). */
#include "ext/engine/compiler.h"

#include "ext/engine/declarations.h"
#include "ext/engine/hooks.h"
#include "ext/engine/vendor.h"

#include <pthread.h>
#include <zend_observer.h>

#define MAY_DECLARE "Voltaic\\Internal\\mayDeclare"
#define REPORT_ERROR "Voltaic\\Internal\\reportCompileError"

static zend_ast_process_t next_syntax_tree;
static vt_include_handler next_include;
static vt_eval_handler next_eval;
static zif_handler next_opcache_compile_file;
static zend_string *report_error_name;
static int preload_resource_type;

typedef struct compiler_state {
    uint32_t compilations; /* Begun and not ended. Those of other fibers may be waiting for their files. */
    bool is_hiding;
    bool has_composer;
    bool has_preload_resource;
    vt_name_set hidden;
    zval error_handler; /* The program's, on its way from divert_error() to report_error(). */
    int error_handler_levels;
} compiler_state;

ZEND_TLS compiler_state state;

/* Without opcache, a class matters only as a parent. Until Composer has run, parents stay visible too, so that a
 * script without it can still use its subclass of Amp\TimeoutException above the declaration. */
static vt_name_set names_to_hide(void)
{
    if (!(CG(compiler_options) & ZEND_COMPILE_DELAYED_BINDING)) {
        return vt_names_of_kind(VT_FUNCTION);
    }
    return vt_names_of_kind(state.has_composer ? ~0U : ~(unsigned)VT_OPEN_CLASS);
}

static void start_hiding(void)
{
    if (!state.is_hiding) {
        state.is_hiding = true;
        state.hidden = vt_names_hide(names_to_hide());
    }
}

/* When the program has no error handler, the engine puts ours back after calling it. */
static void remove_our_handler(void)
{
    if (Z_TYPE(EG(user_error_handler)) == IS_STRING && Z_STR(EG(user_error_handler)) == report_error_name) {
        ZVAL_UNDEF(&EG(user_error_handler));
    }
}

static void stop_hiding(void)
{
    if (state.is_hiding) {
        state.is_hiding = false;
        vt_names_reveal(state.hidden);
        state.hidden = 0;
        remove_our_handler();
    }
}

/* Runs just before the engine picks the error handler, and makes that report_error(). Doing so any earlier would
 * clash with opcache, which sets the handler aside for a part of the compilation. */
static void divert_error(int level, ZEND_ATTRIBUTE_UNUSED zend_string *file, ZEND_ATTRIBUTE_UNUSED uint32_t line,
                         ZEND_ATTRIBUTE_UNUSED zend_string *message)
{
    bool reaches_handler = !(level & (E_FATAL_ERRORS | E_CORE_WARNING | E_COMPILE_WARNING)) &&
                           EG(error_handling) == EH_NORMAL && !EG(exception);
    if (state.is_hiding && reaches_handler) {
        remove_our_handler();
        ZVAL_COPY_VALUE(&state.error_handler, &EG(user_error_handler));
        state.error_handler_levels = EG(user_error_handler_error_reporting);
        ZVAL_INTERNED_STR(&EG(user_error_handler), report_error_name);
        EG(user_error_handler_error_reporting) = E_ALL;
    }
}

/* Raises the error again with our names revealed, as if from the frame that is compiling. */
static ZEND_NAMED_FUNCTION(report_error)
{
    zend_long level, line;
    zend_string *message, *file;
    if (!state.is_hiding ||
        zend_parse_parameters(ZEND_NUM_ARGS(), "lSS!l", &level, &message, &file, &line) == FAILURE) {
        return;
    }
    stop_hiding();
    ZVAL_COPY_VALUE(&EG(user_error_handler), &state.error_handler);
    EG(user_error_handler_error_reporting) = state.error_handler_levels;
    EG(current_execute_data) = EX(prev_execute_data);
    zend_error_zstr_at((int)level, file, (uint32_t)line, message);
    EG(current_execute_data) = execute_data;
    start_hiding();
}

static void end_compilation(void)
{
    state.compilations--;
    stop_hiding();
}

/* A fatal error skips the end of STATEMENT, yet shutdown functions still run. */
#define COMPILE(statement) \
    state.compilations++;  \
    zend_try               \
    {                      \
        statement;         \
    }                      \
    zend_catch             \
    {                      \
        end_compilation(); \
        zend_bailout();    \
    }                      \
    zend_end_try();        \
    end_compilation()

/* Preloaded code is optimised after the script has ended and its resources are closed. Linking it needs our classes. */
static ZEND_RSRC_DTOR_FUNC(hide_from_preload_optimizer)
{
    (void)res;
    state.hidden = vt_names_hide(vt_names_of_kind(VT_FUNCTION));
}

static bool is_preloading(void)
{
    return CG(compiler_options) & ZEND_COMPILE_PRELOAD;
}

static zend_op_array *include_hook(zend_file_handle *file, int type)
{
    if (is_preloading() && !state.has_preload_resource) {
        state.has_preload_resource = true;
        zend_register_resource(&state, preload_resource_type);
    }
    if (file->filename && vt_is_composer_autoloader(file->filename)) {
        state.has_composer = true;
        if (!vt_vendor_review(file->filename)) {
            return NULL;
        }
    }
    zend_op_array *volatile code = NULL;
    COMPILE(code = next_include(file, type));
    return code;
}

static zend_op_array *eval_hook(zend_string *source, const char *name, zend_compile_position position)
{
    zend_op_array *volatile code = NULL;
    COMPILE(code = next_eval(source, name, position));
    return code;
}

static ZEND_NAMED_FUNCTION(opcache_compile_file_hook)
{
    COMPILE(next_opcache_compile_file(execute_data, return_value));
}

/* One file says nothing of the library's base types, so what was decided about them stands. */
static bool file_found(vt_library library, vt_library_copy copy, const char *path)
{
    copy.has_base_types = vt_library_is_foreign(library) && !copy.is_amp_2;
    return vt_library_found(library, &copy, path);
}

/* mayDeclare(string $key, bool $isFunction, string $difference, bool $isAmp2): the last two describe the file. */
static ZEND_NAMED_FUNCTION(may_declare)
{
    zend_string *key, *difference;
    bool is_function;
    vt_library_copy copy = {.is_present = true};
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "SbSb", &key, &is_function, &difference, &copy.is_amp_2) == FAILURE) {
        RETURN_THROWS();
    }
    copy.is_foreign = ZSTR_LEN(difference) > 0;
    strlcpy(copy.difference, ZSTR_VAL(difference), sizeof(copy.difference));
    vt_library library = vt_library_of(key);
    if (library != VT_LIBRARY_COUNT && !file_found(library, copy, zend_get_executed_filename())) {
        RETURN_THROWS();
    }
    const vt_name *name = vt_name_find(key, is_function);
    RETURN_BOOL(!name || vt_library_may_declare(name));
}

typedef struct file_review {
    vt_library_copy copies[VT_LIBRARY_COUNT];
    bool is_library_file; /* Other packages have names in these namespaces too. */
} file_review;

static bool needs_condition(const vt_declaration *declaration)
{
    return declaration->ours || vt_declaration_is_amp_2(declaration);
}

static void compare(const vt_declaration *declaration, void *data)
{
    file_review *review = data;
    review->is_library_file |= needs_condition(declaration);
    vt_declaration_compare(declaration, &review->copies[declaration->library]);
}

static zend_ast *text_node(const char *text)
{
    return zend_ast_create_zval_from_str(zend_string_init(text, strlen(text), false));
}

static zend_ast *flag_node(bool flag)
{
    zval value;
    ZVAL_BOOL(&value, flag);
    return zend_ast_create_zval(&value);
}

/* if (\Voltaic\Internal\mayDeclare(...)) { DECLARATION } */
static void add_condition(const vt_declaration *declaration, void *data)
{
    /* Preloading keeps only what is declared, and a script may compile files without running them. */
    bool is_settled = is_preloading() && vt_library_is_foreign(declaration->library) &&
                      !(declaration->ours && vt_name_is_visible(declaration->ours));
    if (!needs_condition(declaration) || is_settled) {
        return;
    }
    const vt_library_copy *copy = &((file_review *)data)->copies[declaration->library];
    zend_ast *arguments = zend_ast_create_list(1, ZEND_AST_ARG_LIST, text_node(ZSTR_VAL(declaration->key)));
    arguments = zend_ast_list_add(arguments, flag_node((*declaration->statement)->kind == ZEND_AST_FUNC_DECL));
    arguments = zend_ast_list_add(arguments, text_node(copy->difference));
    arguments = zend_ast_list_add(arguments, flag_node(copy->is_amp_2));
    zend_ast *name = text_node(MAY_DECLARE);
    name->attr = ZEND_NAME_FQ;
    zend_ast *branch =
        zend_ast_create(ZEND_AST_IF_ELEM, zend_ast_create(ZEND_AST_CALL, name, arguments), *declaration->statement);
    *declaration->statement = zend_ast_create_list(1, ZEND_AST_IF, branch);
}

static void syntax_tree_hook(zend_ast *tree)
{
    if (next_syntax_tree) {
        next_syntax_tree(tree);
    }
    file_review review = {0};
    vt_each_declaration(tree, compare, &review);
    if (review.is_library_file) {
        for (vt_library library = 0; is_preloading() && library < VT_LIBRARY_COUNT; library++) {
            file_found(library, review.copies[library], ZSTR_VAL(zend_get_compiled_filename()));
        }
        vt_each_declaration(tree, add_condition, &review);
    }
    /* If an extension calls the compiler past our hooks, nothing would reveal the names again. */
    if (state.compilations > 0) {
        start_hiding();
    }
}

void vt_compiler_startup(int module_number)
{
    ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
    ZEND_ARG_VARIADIC_INFO(0, arguments)
    ZEND_END_ARG_INFO()
    static const zend_function_entry functions[] = {
        {.fname = MAY_DECLARE, .handler = may_declare, .arg_info = any_arguments, .num_args = 1},
        {.fname = REPORT_ERROR, .handler = report_error, .arg_info = any_arguments, .num_args = 1},
        {0},
    };
    zend_register_functions(NULL, functions, NULL, MODULE_PERSISTENT);
    report_error_name = zend_string_init_interned(ZEND_STRL(REPORT_ERROR), true);
    preload_resource_type =
        zend_register_list_destructors_ex(hide_from_preload_optimizer, NULL, "voltaic preload", module_number);
    zend_observer_error_register(divert_error);
    next_syntax_tree = vt_syntax_tree_hook(syntax_tree_hook);
    next_include = vt_include_hook(include_hook);
    next_eval = vt_eval_hook(eval_hook);
}

/* Opcache's functions do not exist yet at our startup. */
static void hook_opcache(void)
{
    next_opcache_compile_file = vt_function_hook(CG(function_table), "opcache_compile_file", opcache_compile_file_hook);
}

void vt_compiler_activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hook_opcache);
}

void vt_compiler_after_request(void)
{
    ZEND_ASSERT(!state.is_hiding && "every compilation ends by revealing the names");
    vt_names_reveal(state.hidden);
    state = (compiler_state){0};
}
