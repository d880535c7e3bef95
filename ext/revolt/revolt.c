#include "ext/revolt/revolt.h"

#include "ext/engine/switch.h"

#include "ext/revolt/interfaces_arginfo.h"

#include <ext/standard/info.h>

zend_class_entry *vt_driver_interface, *vt_suspension_interface, *vt_callback_type_enum;

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_driver_interface = register_class_Revolt_EventLoop_Driver();
    vt_suspension_interface = register_class_Revolt_EventLoop_Suspension();
    vt_callback_type_enum = register_class_Revolt_EventLoop_CallbackType();
    vt_callback_type_enum->ce_flags |= ZEND_ACC_FINAL;
    vt_errors_startup();
    vt_driver_startup();
    vt_suspension_startup();
    vt_callback_startup();
    vt_fiber_local_startup();
    vt_factory_startup();
    vt_event_loop_startup();
}

static void activate(void)
{
    vt_event_loop_activate();
    vt_runners_activate();
    vt_signals_activate();
}

static void deactivate(void)
{
    vt_suspensions_deactivate();
    vt_drivers_deactivate();
    vt_event_loop_deactivate();
}

static void describe(void)
{
    php_info_print_table_row(2, "Coroutine switch", VT_SWITCHES_DIRECTLY ? "direct" : "through PHP's API");
}

const vt_component vt_revolt_component = {
    .startup = startup,
    .activate = activate,
    .deactivate = deactivate,
    .after_request = vt_fiber_states_after_request,
    .describe = describe,
};
