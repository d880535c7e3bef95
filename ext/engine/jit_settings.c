#include "ext/engine/jit_settings.h"

static const char *mode(void)
{
    return zend_ini_string_ex(ZEND_STRL("opcache.jit"), false, NULL);
}

bool vt_may_have_jit(void)
{
    const char *text = mode();
    return text && strcasecmp(text, "disable") != 0 && zend_ini_long(ZEND_STRL("opcache.jit_buffer_size"), false) > 0;
}

bool vt_jit_is_on(void)
{
    static const char *const off[] = {"", "0", "off", "no", "false"};
    bool is_on = vt_may_have_jit();
    for (size_t i = 0; is_on && i < sizeof(off) / sizeof(off[0]); i++) {
        is_on = strcasecmp(mode(), off[i]) != 0;
    }
    return is_on;
}
