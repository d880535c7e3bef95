/* The two settings. Each is read as a request starts, and again when ini_set() changes it. */
#include "ext/engine/settings.h"
#include "ext/inspect/inspect.h"
#include "ext/inspect/text.h"
#include "ext/offload/environment.h"

#include <ext/standard/php_string.h>

#define STALL_THRESHOLD "voltaic.stall_threshold_ms"
#define DUMP_SIGNAL "voltaic.dump_signal"
#define MAX_THRESHOLD_MS 86400000

/* Owned. */
static zend_string *without_padding(zend_string *value)
{
    return value ? php_trim(value, ZEND_STRL(VT_SETTING_PADDING), 3) : zend_string_init("", 0, false);
}

/* The whole number that TEXT is, if only UNIT or nothing follows it; 0 for a word that means off; or else -1. */
static zend_long parse_number(const zend_string *text, const char *unit)
{
    if (zend_string_equals_literal_ci(text, "off") || zend_string_equals_literal_ci(text, "false")) {
        return 0;
    }
    char *rest;
    zend_long number = ZEND_STRTOL(ZSTR_VAL(text), &rest, 10);
    bool has_unit = rest > ZSTR_VAL(text) && strcasecmp(rest + strspn(rest, " "), unit) == 0;
    return rest == ZSTR_VAL(text) + ZSTR_LEN(text) || has_unit ? number : -1;
}

/* Both return a negative number for a bad value. */

static zend_long parse_threshold(zend_string *value)
{
    zend_string *text = without_padding(value);
    zend_long milliseconds = parse_number(text, "ms");
    zend_string_release(text);
    return milliseconds > MAX_THRESHOLD_MS ? -1 : milliseconds;
}

static zend_long parse_signal(zend_string *value)
{
    zend_string *text = without_padding(value);
    zend_long signal = vt_signal_named(ZSTR_VAL(text));
    signal = signal ? signal : parse_number(text, "");
    zend_string_release(text);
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
        return signal <= 0 || (signal < NSIG && sigaction((int)signal, NULL, NULL) == 0) ? signal : -1;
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
