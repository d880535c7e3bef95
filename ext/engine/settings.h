/* Numeric settings that come from the environment (NAME) or from the ini setting voltaic.name, which wins. */
#ifndef VOLTAIC_ENGINE_SETTINGS_H
#define VOLTAIC_ENGINE_SETTINGS_H

#include "ext/engine/component.h"

typedef enum vt_setting_unit {
    VT_SETTING_COUNT,
    VT_SETTING_BYTES,        /* Also takes K, M and G, with or without B or iB. */
    VT_SETTING_MILLISECONDS, /* Also takes "ms" after the number. */
    VT_SETTING_CORES,        /* Also takes "auto", for one per usable core. */
} vt_setting_unit;

typedef struct vt_setting {
    const char *name; /* As in the environment: "ASYNC_WORKERS". */
    vt_setting_unit unit;
    zend_long fallback, minimum, maximum;
} vt_setting;

/* At startup: declares the ini setting. */
void vt_setting_register(const vt_setting *setting, int module_number);

/*
 * Read on first use, not at startup: php-fpm applies a pool's environment and ini values later. Blanks and quotes
 * around the value are ignored, and an empty one is unset. A bad one throws an ERROR that names it, and gives false.
 */
bool vt_setting_read(const vt_setting *setting, zend_long *value, zend_class_entry *error);

/* Moves TEXT, which may be NULL, past leading blanks and quotes, and returns its length without trailing ones. */
size_t vt_setting_trim(const char **text);

/* Reads trimmed TEXT. False unless it is of SETTING's unit and range. */
bool vt_setting_parse(const vt_setting *setting, const char *text, size_t length, zend_long *value);

/* getenv(), as PHP code sees it: owned, or NULL if the variable is unset, empty or "0". */
zend_string *vt_getenv(const char *name);

#endif
