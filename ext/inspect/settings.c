/* The two settings. Each is read as a request starts, and again when ini_set() changes it. */
#include "ext/engine/settings.h"
#include "ext/inspect/inspect.h"
#include "ext/inspect/text.h"
#include "ext/offload/environment.h"

#define STALL_THRESHOLD "voltaic.stall_threshold_ms"
#define DUMP_SIGNAL "voltaic.dump_signal"
#define MAX_THRESHOLD_MS 86400000

/* VALUE as a number of SETTING's; 0 if it is empty or a word that means off; or else -1. */
static zend_long parse(const vt_setting *setting, const zend_string *value, int (*named)(const char *name))
{
    const char *text = value ? ZSTR_VAL(value) : NULL;
    if (value && strlen(text) != ZSTR_LEN(value)) {
        return -1;
    }
    size_t length = vt_setting_trim(&text);
    char word[16];
    (void)snprintf(word, sizeof(word), "%.*s", (int)length, length ? text : "");
    if (!length || strcasecmp(word, "off") == 0 || strcasecmp(word, "false") == 0) {
        return 0;
    }
    zend_long number = named ? named(word) : 0;
    return number || vt_setting_parse(setting, text, length, &number) ? number : -1;
}

/* Both return a negative number for a bad value. */

static zend_long parse_threshold(zend_string *value)
{
    return parse(&(vt_setting){.unit = VT_SETTING_MILLISECONDS, .maximum = MAX_THRESHOLD_MS}, value, NULL);
}

static zend_long parse_signal(zend_string *value)
{
    zend_long signal = parse(&(vt_setting){.unit = VT_SETTING_COUNT, .maximum = NSIG - 1}, value, vt_signal_named);
    switch (signal) {
    case SIGKILL:
    case SIGSTOP:
    case SIGSEGV:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGPROF: /* PHP's, for max_execution_time. */
        return -1;
    default:
        return signal <= 0 || sigaction((int)signal, NULL, NULL) == 0 ? signal : -1;
    }
}

static void apply_threshold(zend_long milliseconds)
{
    vt_stalls_configure((uint64_t)milliseconds * VT_MILLISECOND);
}

static ZEND_INI_MH(on_threshold)
{
    (void)entry, (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    zend_long milliseconds = parse_threshold(new_value);
    if (milliseconds < 0) {
        zend_error(E_WARNING, STALL_THRESHOLD " must be a whole number of milliseconds from 0 to %d", MAX_THRESHOLD_MS);
        return FAILURE;
    }
    if (stage == ZEND_INI_STAGE_RUNTIME) {
        apply_threshold(milliseconds);
    }
    return SUCCESS;
}

static ZEND_INI_MH(on_signal)
{
    (void)entry, (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    zend_long signal = parse_signal(new_value);
    if (signal < 0) {
        zend_error(E_WARNING, DUMP_SIGNAL " must be the name or number of a signal that can be handled, such as USR1");
        return FAILURE;
    }
    if (stage == ZEND_INI_STAGE_RUNTIME) {
        vt_dump_signal_configure((int)signal);
    }
    return SUCCESS;
}

PHP_INI_BEGIN()
    PHP_INI_ENTRY(STALL_THRESHOLD, "0", PHP_INI_ALL, on_threshold)
    PHP_INI_ENTRY(DUMP_SIGNAL, "", PHP_INI_ALL, on_signal)
PHP_INI_END()

void vt_inspect_settings_register(int module_number)
{
    zend_register_ini_entries(ini_entries, module_number);
}

static zend_string *value_of(const char *name)
{
    const zend_ini_entry *entry = zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name));
    return entry->value;
}

void vt_inspect_settings_apply(void)
{
    apply_threshold(parse_threshold(value_of(STALL_THRESHOLD)));
    if (!vt_environment_is_entered()) { /* A worker thread leaves signals to the application. */
        vt_dump_signal_configure((int)parse_signal(value_of(DUMP_SIGNAL)));
    }
}
