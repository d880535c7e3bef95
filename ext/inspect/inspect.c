/* The component: its functions, and its hooks in the loop and the engine. */
#include "ext/inspect/inspect.h"

#include "ext/engine/hooks.h"
#include "ext/offload/worker_dump.h"
#include "ext/revolt/activity.h"

#include "ext/inspect/inspect_arginfo.h"

#include <event2/event.h>
#include <ext/standard/info.h>

static vt_interrupt_handler next_interrupt;

ZEND_FUNCTION(Voltaic_coroutines)
{
    ZEND_PARSE_PARAMETERS_NONE();
    vt_list_coroutines(return_value);
}

ZEND_FUNCTION(Voltaic_dump)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_STR(vt_dump());
}

ZEND_FUNCTION(Voltaic_stats)
{
    ZEND_PARSE_PARAMETERS_NONE();
    vt_stats(return_value);
}

ZEND_FUNCTION(Voltaic_metrics)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_STR(vt_metrics());
}

static void on_interrupt(zend_execute_data *frame)
{
    vt_stalls_interrupt();
    vt_dump_signal_interrupt();
    if (next_interrupt) {
        next_interrupt(frame);
    }
}

static void before_sleep(vt_driver *driver)
{
    vt_dump_signal_before_sleep(driver);
    vt_stalls_set_asleep(true);
}

static void after_sleep(void)
{
    vt_stalls_set_asleep(false);
}

static void startup(int module_number)
{
    zend_register_functions(NULL, ext_functions, NULL, MODULE_PERSISTENT);
    vt_inspect_settings_register(module_number);
    vt_inspector = (vt_inspector_hooks){.turn_ended = vt_stalls_turn_ended,
                                        .before_sleep = before_sleep,
                                        .after_sleep = after_sleep,
                                        .explain_deadlock = vt_explain_deadlock};
    vt_worker_dump_own_coroutines = vt_dump_at_interrupt;
    next_interrupt = vt_interrupt_hook(on_interrupt);
}

static void deactivate(void)
{
    vt_stalls_configure(0);
    vt_dump_signal_configure(0);
}

static void describe(void)
{
    php_info_print_table_row(2, "Built for PHP", PHP_VERSION);
    php_info_print_table_row(2, "libevent version", event_get_version());
    php_info_print_table_row(2, "libevent backend", vt_reactor_backend());
}

const vt_component vt_inspect_component = {
    .startup = startup,
    .activate = vt_inspect_settings_apply,
    .deactivate = deactivate,
    .describe = describe,
};
