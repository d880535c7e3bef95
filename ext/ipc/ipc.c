#include "ext/ipc/ipc.h"

#include "ext/ipc/handle.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/ipc/shared_wait.h"
#include "ext/ipc/value.h"

bool vt_ipc_open(zend_class_entry *error)
{
    if (EXPECTED(vt_self) || vt_participant_open()) {
        return true;
    }
    zend_throw_exception_ex(error, 0, "Cannot set up shared memory: %s", strerror(errno));
    return false;
}

static void destroy_blob(vt_object *object)
{
    const vt_blob *blob = (vt_blob *)object;
    for (uint32_t i = 0; i < blob->object_count; i++) {
        vt_object_release(vt_at(blob->objects[i]));
    }
}

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_kinds[VT_KIND_MESSAGE].destroy = vt_kinds[VT_KIND_VALUE].destroy = destroy_blob;
    vt_handle_startup();
    vt_notifier_watch_startup();
    vt_notifier_watch_listen(vt_shared_waits_deliver);
}

static void deactivate(void)
{
    vt_shared_waits_forget();
    vt_notifier_watch_forget();
}

static void after_request(void)
{
    if (vt_self) {
        vt_holdings_clear(&vt_self->holdings, vt_self_id);
    }
}

const vt_component vt_ipc_component = {.startup = startup, .deactivate = deactivate, .after_request = after_request};
