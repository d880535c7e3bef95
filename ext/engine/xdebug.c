/* As a fiber starts, Xdebug's switch observer copies the name of the running file without checking that there is one.
 * There is none when our C code runs the loop in a worker or as a shutdown function. So two observers of ours, one on
 * each side of Xdebug's, supply a name. That also covers the fibers that the engine starts from there. */
#include "ext/engine/xdebug.h"

#include "ext/compat.h"

#include <zend_extensions.h>
#include <zend_observer.h>

static const zend_module_entry *own_module;
static zend_string *placeholder;
static zend_result (*next_post_startup)(void);

static void supply_file_name(ZEND_ATTRIBUTE_UNUSED zend_fiber_context *from, zend_fiber_context *to)
{
    if (to->status == ZEND_FIBER_STATUS_INIT && !zend_get_executed_filename_ex()) {
        EG(filename_override) = placeholder;
    }
}

static void withdraw_file_name(ZEND_ATTRIBUTE_UNUSED zend_fiber_context *from,
                               ZEND_ATTRIBUTE_UNUSED zend_fiber_context *to)
{
    if (EG(filename_override) == placeholder) {
        EG(filename_override) = NULL;
    }
}

/* In develop mode, Xdebug adds a property to each thrown exception, which ours would refuse with an Error. */
static void allow_properties_on_exceptions(void)
{
    zend_class_entry *class;
    ZEND_HASH_MAP_FOREACH_PTR(CG(class_table), class)
        if (class->type == ZEND_INTERNAL_CLASS && class->info.internal.module == own_module &&
            instanceof_function(class, zend_ce_throwable)) {
            class->ce_flags &= ~ZEND_ACC_NO_DYNAMIC_PROPERTIES;
        }
    ZEND_HASH_FOREACH_END();
}

static zend_result post_startup(void)
{
    allow_properties_on_exceptions();
    zend_observer_fiber_switch_register(withdraw_file_name);
    return next_post_startup ? next_post_startup() : SUCCESS;
}

/* Xdebug is a Zend extension: those are loaded before modules start, and start after them. */
void vt_xdebug_startup(void)
{
    if (zend_get_extension("Xdebug")) {
        own_module = EG(current_module);
        placeholder = zend_string_init_interned(ZEND_STRL("[no active file]"), true);
        zend_observer_fiber_switch_register(supply_file_name);
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = post_startup;
    }
}
