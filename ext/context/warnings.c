#include "ext/context/warnings.h"

#include "ext/context/constants.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "ext/engine/request_state.h"

#define COLLECTOR "Voltaic\\Internal\\collectWarning"

/* Later ones are shown or logged by the worker. Those under @ may take only half the room. */
#define MAX_WARNINGS 10000

/* What the list has for each. */
enum {
    TYPE,
    MESSAGE,
    FILENAME,
    LINE,
    LEVEL,
    REPEATS,
    FIELDS
};

TSRM_TLS vt_warnings *vt_warnings_current;
static zend_string *collector_name;

static zval *field(const zend_array *list, uint32_t index, uint32_t which)
{
    return zend_hash_index_find(list, index * FIELDS + which);
}

static bool add_warning(vt_warnings *warnings, const zend_error_info *error)
{
    zval fields[FIELDS];
    ZVAL_LONG(&fields[TYPE], error->type);
    ZVAL_STR(&fields[MESSAGE], error->message);
    ZVAL_STR(&fields[FILENAME], error->filename);
    ZVAL_LONG(&fields[LINE], error->lineno);
    ZVAL_LONG(&fields[LEVEL], EG(error_reporting));
    ZVAL_LONG(&fields[REPEATS], 1);
    warnings->list = warnings->list ? warnings->list : zend_new_array(0);
    uint32_t count = zend_hash_num_elements(warnings->list) / FIELDS;
    bool is_repeat = count > 0;
    for (uint32_t i = 0; is_repeat && i < REPEATS; i++) {
        is_repeat = zend_is_identical(&fields[i], field(warnings->list, count - 1, i));
    }
    if (is_repeat) {
        Z_LVAL_P(field(warnings->list, count - 1, REPEATS))++;
        return true;
    }
    if (count >= (EG(error_reporting) & error->type ? MAX_WARNINGS : MAX_WARNINGS / 2)) {
        return false;
    }
    for (uint32_t i = 0; i < FIELDS; i++) {
        Z_TRY_ADDREF(fields[i]);
        zend_hash_next_index_insert(warnings->list, &fields[i]);
    }
    return true;
}

/* A file that the caller had loaded defines its constants again when the worker loads it. */
static bool redefines_adopted_constant(const zend_string *message)
{
    static const char before[] = "Constant ", after[] = " already defined";
    const char *name = ZSTR_VAL(message) + strlen(before);
    const char *end = zend_string_starts_with_literal(message, before) ? strstr(name, after) : NULL;
    return end && vt_constant_is_adopted(name, end - name);
}

/* An error handler. A task's own handler may pass errors on to it. */
static ZEND_NAMED_FUNCTION(collect_warning)
{
    zend_long type, line = 0;
    zend_error_info error = {.filename = ZSTR_EMPTY_ALLOC()};
    ZEND_PARSE_PARAMETERS_START(2, 4)
        Z_PARAM_LONG(type)
        Z_PARAM_STR(error.message)
        Z_PARAM_OPTIONAL
        Z_PARAM_STR(error.filename)
        Z_PARAM_LONG(line)
    ZEND_PARSE_PARAMETERS_END();
    error.type = (int)type;
    error.lineno = line;
    if (type == E_WARNING && redefines_adopted_constant(error.message)) {
        RETURN_TRUE;
    }
    vt_warnings *warnings = vt_warnings_current;
    if (!warnings || !(type & warnings->mask & ~E_FATAL_ERRORS) || !add_warning(warnings, &error)) {
        RETURN_FALSE;
    }
    vt_error_record(&error);
    RETURN_TRUE;
}

void vt_warnings_collect(int mask)
{
    vt_warnings_current->mask = mask;
    if (mask || (vt_constants_any_adopted() && !vt_error_handler_mask())) {
        vt_error_handler_replace(collector_name, mask | E_WARNING);
    }
}

static void raise_all(const zend_array *list)
{
    for (uint32_t i = 0; i < zend_hash_num_elements(list) / FIELDS; i++) {
        zend_error_info error = {.type = (int)Z_LVAL_P(field(list, i, TYPE)),
                                 .lineno = Z_LVAL_P(field(list, i, LINE)),
                                 .filename = Z_STR_P(field(list, i, FILENAME)),
                                 .message = Z_STR_P(field(list, i, MESSAGE))};
        for (zend_long left = Z_LVAL_P(field(list, i, REPEATS)); left > 0 && !EG(exception); left--) {
            vt_error_raise(&error, (int)Z_LVAL_P(field(list, i, LEVEL)));
        }
    }
}

void vt_warnings_show(vt_warnings *warnings)
{
    zend_array *list = warnings->list;
    *warnings = (vt_warnings){0};
    if (list) {
        vt_error_handler_replace(collector_name, 0);
        raise_all(list);
        zend_array_destroy(list);
    }
}

vt_blob *vt_warnings_pack(vt_warnings *warnings)
{
    if (EXPECTED(!warnings->list)) {
        return NULL;
    }
    zval list;
    ZVAL_ARR(&list, warnings->list);
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    vt_encode(&encoder, &list);
    vt_blob *blob = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (blob) {
        vt_array_assign(&warnings->list, NULL);
    }
    vt_warnings_show(warnings);
    return blob;
}

bool vt_warnings_raise(const vt_blob *blob)
{
    vt_decoder decoder;
    vt_decoder_init(&decoder, blob);
    zval list;
    if (vt_decode(&decoder, &list)) {
        raise_all(Z_ARR(list));
        vt_clear_value(&list);
    }
    return !EG(exception);
}

static void log_warning(const zend_array *list, uint32_t index)
{
    zend_long type = Z_LVAL_P(field(list, index, TYPE)), repeats = Z_LVAL_P(field(list, index, REPEATS));
    if (!(type & Z_LVAL_P(field(list, index, LEVEL)))) {
        return;
    }
    const char *label = type & (E_DEPRECATED | E_USER_DEPRECATED) ? "Deprecated"
                        : type & (E_NOTICE | E_USER_NOTICE)       ? "Notice"
                                                                  : "Warning";
    char times[32] = "";
    if (repeats > 1) {
        snprintf(times, sizeof(times), " (" ZEND_LONG_FMT " times)", repeats);
    }
    zend_string *line = zend_strpprintf(
        0, "PHP %s:  %s in %s on line " ZEND_LONG_FMT "%s", label, Z_STRVAL_P(field(list, index, MESSAGE)),
        Z_STRVAL_P(field(list, index, FILENAME)), Z_LVAL_P(field(list, index, LINE)), times);
    php_log_err(ZSTR_VAL(line));
    zend_string_release(line);
}

/* Showing them could run an output handler, so they are logged also where they would only have been shown. */
void vt_warnings_log(const vt_blob *blob)
{
    if (!PG(log_errors) && !PG(display_errors)) {
        return;
    }
    vt_silence silence;
    vt_silence_begin(&silence);
    vt_decoder decoder;
    vt_decoder_init(&decoder, blob);
    zval list;
    if (vt_decode(&decoder, &list)) {
        for (uint32_t i = 0; i < zend_hash_num_elements(Z_ARR(list)) / FIELDS; i++) {
            log_warning(Z_ARR(list), i);
        }
        vt_clear_value(&list);
    }
    vt_silence_end(&silence);
}

void vt_warnings_startup(void)
{
    ZEND_BEGIN_ARG_INFO_EX(parameters, 0, 0, 2)
    ZEND_ARG_INFO(0, type)
    ZEND_ARG_INFO(0, message)
    ZEND_ARG_INFO(0, file)
    ZEND_ARG_INFO(0, line)
    ZEND_END_ARG_INFO()
    static const zend_function_entry functions[] = {
        {.fname = COLLECTOR, .handler = collect_warning, .arg_info = parameters, .num_args = 4},
        {0},
    };
    zend_register_functions(NULL, functions, NULL, MODULE_PERSISTENT);
    collector_name = zend_string_init_interned(ZEND_STRL(COLLECTOR), true);
}
