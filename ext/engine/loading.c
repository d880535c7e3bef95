#include "ext/engine/loading.h"

#include "ext/engine/compiler.h"
#include "ext/engine/jit_guard.h"
#include "ext/engine/libraries.h"

#include <zend_system_id.h>

static void startup(int module_number)
{
    vt_names_collect();
    vt_compiler_startup(module_number);
    vt_jit_guard_startup();
    /* Keeps opcache's file cache apart from that of a PHP without us. */
    zend_add_system_entropy("voltaic", "conditional names", ZEND_STRL(VOLTAIC_VERSION));
}

static void activate(void)
{
    vt_names_activate();
    vt_compiler_activate();
    vt_jit_guard_activate();
    vt_libraries_activate();
}

static void after_request(void)
{
    vt_compiler_after_request();
    vt_libraries_after_request();
}

const vt_component vt_loading_component = {
    .startup = startup,
    .activate = activate,
    .after_request = after_request,
    .shutdown = vt_jit_guard_shutdown,
    .describe = vt_libraries_describe,
};
