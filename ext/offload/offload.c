#include "ext/offload/offload.h"

#include "ext/offload/exceptions.h"

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_async_exceptions_register();
}

const vt_component vt_offload_component = {.startup = startup};
