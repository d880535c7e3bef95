#include "ext/ipc/ipc.h"

#include "ext/engine/exception.h"
#include "ext/ipc/handle.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/ipc/shared_wait.h"
#include "ext/ipc/value.h"
#include "ext/wait/cancellation.h"

bool vt_ipc_open(zend_class_entry *error)
{
    if (EXPECTED(vt_self) || vt_participant_open()) {
        return true;
    }
    zend_throw_exception_ex(error, 0, "Cannot set up shared memory: %s", strerror(errno));
    return false;
}

bool vt_is_interrupted(void)
{
    if (vt_is_exiting()) {
        return true;
    }
    zend_object *exception = EG(exception);
    /* Reflection can make a chain circular. */
    for (uint32_t left = EG(objects_store).top; exception && left > 0; left--) {
        if (vt_is_cancellation(exception)) {
            return true;
        }
        const zval *previous = vt_exception_slot(exception, ZEND_STR_PREVIOUS);
        exception = Z_TYPE_P(previous) == IS_OBJECT ? Z_OBJ_P(previous) : NULL;
    }
    return false;
}

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_kinds[VT_KIND_MESSAGE].destroy = vt_kinds[VT_KIND_VALUE].destroy = vt_blob_destroy;
    vt_handle_startup();
    vt_notifier_watch_startup();
    vt_notifier_watch_listen(vt_shared_waits_deliver);
}

static void deactivate(void)
{
    vt_shared_waits_deactivate();
    vt_notifier_watch_deactivate();
}

/* A session handler or a stream wrapper may have waited since deactivate(). */
static void after_request(void)
{
    vt_shared_waits_after_request();
    vt_notifier_watch_after_request();
    vt_encoders_forget();
    if (vt_self) {
        vt_holdings_clear(vt_own_holdings, vt_self_id);
    }
}

const vt_component vt_ipc_component = {.startup = startup, .deactivate = deactivate, .after_request = after_request};
