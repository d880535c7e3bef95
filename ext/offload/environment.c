#include "ext/offload/environment.h"

#include "ext/context/task_scope.h"
#include "ext/context/thread_state.h"
#include "ext/context/unavailable.h"
#include "ext/transfer/file_versions.h"

#include <SAPI.h>
#include <fcntl.h>

static sapi_module_struct server;
ZEND_TLS bool in_worker;
ZEND_TLS const php_stream_wrapper *stock_php_wrapper;

static size_t write_output(const char *bytes, size_t length)
{
    if (!in_worker) {
        return server.ub_write(bytes, length);
    }
    vt_task_queue *pool = vt_task_queue_get();
    if (pool) {
        pool->discarded_bytes += length;
    }
    return length;
}

static void flush_output(void *context)
{
    if (!in_worker && server.flush) {
        server.flush(context);
    }
}

static void register_variables(zval *variables)
{
    if (!in_worker && server.register_server_variables) {
        server.register_server_variables(variables);
    }
}

/* The caller's stream has a buffer and a position of its own, so no worker could read on from there. */
static ssize_t refuse_input(ZEND_ATTRIBUTE_UNUSED php_stream *stream, ZEND_ATTRIBUTE_UNUSED char *bytes,
                            ZEND_ATTRIBUTE_UNUSED size_t length)
{
    if (!EG(exception)) {
        zend_throw_error(NULL, "An async task cannot read the caller's input: read it there, and pass the data");
    }
    return -1;
}

static size_t read_request_body(char *bytes, size_t length)
{
    if (!in_worker) {
        return server.read_post ? server.read_post(bytes, length) : 0;
    }
    if (vt_task_scope_current) { /* PHP also drains the body as a request ends. */
        refuse_input(NULL, bytes, length);
    }
    return 0;
}

void vt_environment_hook_server(void)
{
    if (vt_task_queue_get()->under_web_server && !server.ub_write) {
        server = sapi_module;
        sapi_module.ub_write = write_output;
        sapi_module.read_post = read_request_body;
        sapi_module.flush = flush_output;
        sapi_module.register_server_variables = register_variables;
    }
}

void vt_environment_enter(void)
{
    in_worker = true;
}

/* It is not among the program's own constants, which travel with tasks. STREAM may be NULL. */
static void define_stream(const char *name, php_stream *stream)
{
    if (stream) {
        zend_constant constant = {.name = zend_string_init(name, strlen(name), false)};
        php_stream_to_zval(stream, &constant.value);
        ZEND_CONSTANT_SET_FLAGS(&constant, 0, 0);
        zend_register_constant(&constant);
    }
}

/* Takes over DESCRIPTOR. */
static php_stream *open_stream(int descriptor, const char *mode, const char *path)
{
    php_stream *stream = descriptor < 0 ? NULL : php_stream_fopen_from_fd(descriptor, mode, NULL);
    if (stream && path) {
        stream->orig_path = estrdup(path);
    }
    return stream;
}

static php_stream *open_input(const char *path)
{
    ZEND_TLS php_stream_ops operations;
    php_stream *input = open_stream(open("/dev/null", O_RDONLY | O_CLOEXEC), "rb", path);
    if (input) {
        operations = *input->ops;
        operations.read = refuse_input;
        input->ops = &operations;
    }
    return input;
}

static php_stream *open_output(int descriptor, const char *mode, const char *path)
{
    return open_stream(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode, path);
}

static php_stream *open_php_url(php_stream_wrapper *wrapper, const char *path, const char *mode, int options,
                                zend_string **opened_path, php_stream_context *context STREAMS_DC)
{
    if (strcasecmp(path, "php://stdin") == 0 || strcasecmp(path, "php://fd/0") == 0) {
        return open_input(NULL);
    }
    /* PHP would give the first of each the real descriptor, which that stream would then close. */
    if (strcasecmp(path, "php://stdout") == 0) {
        return open_output(STDOUT_FILENO, mode, NULL);
    }
    if (strcasecmp(path, "php://stderr") == 0) {
        return open_output(STDERR_FILENO, mode, NULL);
    }
    return stock_php_wrapper->wops->stream_opener(wrapper, path, mode, options, opened_path, context STREAMS_REL_CC);
}

/* For this request alone, as stream_wrapper_register() would. */
static void replace_php_wrapper(void)
{
    ZEND_TLS php_stream_wrapper_ops operations;
    ZEND_TLS php_stream_wrapper wrapper;
    zend_string *scheme = ZSTR_INIT_LITERAL("php", false);
    stock_php_wrapper = zend_hash_find_ptr(php_stream_get_url_stream_wrappers_hash_global(), scheme);
    operations = *stock_php_wrapper->wops;
    operations.stream_opener = open_php_url;
    wrapper = *stock_php_wrapper;
    wrapper.wops = &operations;
    php_unregister_url_stream_wrapper_volatile(scheme);
    php_register_url_stream_wrapper_volatile(scheme, &wrapper);
    zend_string_release(scheme);
}

/* At this stage a system setting also becomes one that scripts cannot change. */
static void fix_setting(const char *name, const char *value)
{
    zend_string *key = zend_string_init(name, strlen(name), false);
    zend_alter_ini_entry_chars(key, value, strlen(value), ZEND_INI_SYSTEM, ZEND_INI_STAGE_ACTIVATE);
    zend_string_release(key);
}

static bool is_on(const char *setting)
{
    const zend_ini_entry *entry = zend_hash_str_find_ptr(EG(ini_directives), setting, strlen(setting));
    return entry && entry->value && zend_ini_parse_bool(entry->value);
}

bool vt_environment_is_entered(void)
{
    return in_worker;
}

void vt_environment_prepare(const vt_task_queue *pool)
{
    PG(during_request_startup) = false;
    SG(headers_sent) = SG(request_info).no_headers = true;
    php_output_discard_all();
    fix_setting("max_execution_time", "0");
    /* Opcache counts from the start of the request, and this one is long. */
    fix_setting("opcache.revalidate_freq", "0");
    /*
     * A function that came with a closure only borrows its name, so other files must not bind to it. Ignoring other
     * files also keeps a class whose parent is in one from being declared early, which only opcache makes up for.
     */
    bool has_opcache = is_on("opcache.enable") && (pool->under_web_server || is_on("opcache.enable_cli"));
    CG(compiler_options) |= has_opcache ? ZEND_COMPILE_IGNORE_OTHER_FILES : ZEND_COMPILE_IGNORE_USER_FUNCTIONS;
    /* Nor may they build in a constant, which another request's task may define differently. */
    CG(compiler_options) |= ZEND_COMPILE_NO_CONSTANT_SUBSTITUTION;
    vt_file_versions_begin_worker();
    vt_unavailable_begin(pool->under_web_server);
    if (ZTS_V) {
        vt_thread_state_begin();
    }
    if (pool->under_web_server) {
        return;
    }
    CG(skip_shebang) = true; /* As the CLI has it, for included files too. */
    replace_php_wrapper();
    define_stream("STDIN", open_input("php://stdin"));
    define_stream("STDOUT", open_output(STDOUT_FILENO, "wb", "php://stdout"));
    define_stream("STDERR", open_output(STDERR_FILENO, "wb", "php://stderr"));
}
