#include "ext/wait/component.h"

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_cancellation_startup();
    vt_null_cancellation_startup();
    vt_source_startup();
    vt_wait_startup();
}

const vt_component vt_wait_component = {
    .startup = startup,
    .deactivate = vt_wait_deactivate,
    .after_request = vt_wait_after_request,
};
