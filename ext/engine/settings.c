#include "ext/engine/settings.h"

#include "loop/cores.h"

#include <SAPI.h>

#define INI_PREFIX "voltaic."
#define PADDING " \t\r\n\"'"
#define LONGEST_NAME 64

static size_t ini_name(const vt_setting *setting, char name[static LONGEST_NAME])
{
    size_t length = (size_t)snprintf(name, LONGEST_NAME, INI_PREFIX "%s", setting->name);
    zend_str_tolower(name, length);
    return length;
}

void vt_setting_register(const vt_setting *setting, int module_number)
{
    char name[LONGEST_NAME];
    size_t length = ini_name(setting, name);
    zend_ini_entry_def entries[2] = {{.name = name, .name_length = (uint16_t)length, .modifiable = ZEND_INI_SYSTEM}};
    zend_register_ini_entries(entries, module_number);
}

size_t vt_setting_trim(const char **text)
{
    if (!*text) {
        return 0;
    }
    *text += strspn(*text, PADDING);
    size_t length = strlen(*text);
    while (length && strchr(PADDING, (*text)[length - 1])) {
        length--;
    }
    return length;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return zend_binary_strcasecmp(text, length, word, strlen(word)) == 0;
}

/* 0 unless it is a unit of size. */
static zend_long unit_size(const char *unit, size_t length)
{
    static const char prefixes[] = "kmg";
    const char *prefix = strchr(prefixes, zend_tolower_ascii(*unit));
    if (prefix && (length == 1 || is_word(unit + 1, length - 1, "b") || is_word(unit + 1, length - 1, "ib"))) {
        return (zend_long)1024 << 10 * (prefix - prefixes);
    }
    return is_word(unit, length, "b");
}

bool vt_setting_parse(const vt_setting *setting, const char *text, size_t length, zend_long *value)
{
    if (setting->unit == VT_SETTING_CORES && is_word(text, length, "auto")) {
        *value = MIN((zend_long)vt_usable_cores(), setting->maximum);
        return true;
    }
    char *rest;
    errno = 0;
    *value = ZEND_STRTOL(text, &rest, 10);
    if (errno || rest == text) {
        return false;
    }
    if (rest != text + length) {
        rest += strspn(rest, " ");
        size_t left = length - (size_t)(rest - text);
        zend_long size = setting->unit == VT_SETTING_BYTES
                             ? unit_size(rest, left)
                             : setting->unit == VT_SETTING_MILLISECONDS && is_word(rest, left, "ms");
        if (!size || __builtin_mul_overflow(*value, size, value)) {
            return false;
        }
    }
    return *value >= setting->minimum && *value <= setting->maximum;
}

bool vt_setting_read(const vt_setting *setting, zend_long *value, zend_class_entry *error)
{
    char ini[LONGEST_NAME];
    const char *source = ini, *text = zend_ini_string_ex(ini, ini_name(setting, ini), 0, NULL);
    size_t length = vt_setting_trim(&text);
    if (!length) {
        source = setting->name;
        text = getenv(source);
        length = vt_setting_trim(&text);
    }
    *value = setting->fallback;
    zend_long parsed;
    if (!length) {
        return true;
    }
    if (vt_setting_parse(setting, text, length, &parsed)) {
        *value = parsed;
        return true;
    }
    static const char *const forms[] = {
        [VT_SETTING_COUNT] = "a whole number",
        [VT_SETTING_BYTES] = "a size in bytes, such as 65536 or 64M,",
        [VT_SETTING_MILLISECONDS] = "a whole number of milliseconds",
        [VT_SETTING_CORES] = "\"auto\" or a whole number",
    };
    smart_str shown = {0};
    smart_str_append_escaped(&shown, text, MIN(length, 64));
    smart_str_0(&shown);
    zend_throw_exception_ex(error, 0, "%s must be %s from " ZEND_LONG_FMT " to " ZEND_LONG_FMT ", \"%s\" given", source,
                            forms[setting->unit], setting->minimum, setting->maximum, ZSTR_VAL(shown.s));
    smart_str_free(&shown);
    return false;
}

zend_string *vt_getenv(const char *name)
{
    char *from_server = sapi_getenv(name, strlen(name));
    const char *text = from_server ? from_server : getenv(name);
    zend_string *value = text && *text && strcmp(text, "0") != 0 ? zend_string_init(text, strlen(text), false) : NULL;
    if (from_server) {
        efree(from_server);
    }
    return value;
}
