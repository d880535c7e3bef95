#include "ext/engine/engine.h"

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_coroutines_startup();
    vt_forbid_startup();
    vt_own_frames_startup();
    vt_socket_reads_startup();
    vt_stream_events_startup();
}

static void after_request(void)
{
    vt_objects_after_request();
    vt_coroutines_after_request();
    vt_stacks_after_request();
}

const vt_component vt_engine_component = {
    .startup = startup,
    .after_request = after_request,
};
