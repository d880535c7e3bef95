/* curl_exec() yields inside libcurl. A multi handle is shared by design, so curl_multi_select() waits outside it: it
 * notes what libcurl would have waited for, returns, and then parks. */
#include "ext/yield/clients.h"
#include "ext/yield/libc.h"

/* A curl_multi_select() that is parked. */
typedef struct {
    vt_list node;
    const zend_object *multi;
    vt_blocking_call *call;
    uint64_t deadline;
    nfds_t count;
    struct pollfd fds[];
} selection;

static zend_class_entry *easy_class;

ZEND_TLS vt_list selections; /* All zeros until there has been one. */
ZEND_TLS selection *recorded;

/* The multi functions take their easy handle second. */
static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    const zval *handle = vt_frame_argument(call->frame, index);
    return Z_TYPE_P(handle) == IS_OBJECT && Z_OBJCE_P(handle) == easy_class ? (vt_turn_key)Z_OBJ_P(handle) : 0;
}

static const vt_call_kind kind = {.key = key};

static void record(const struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    if (!recorded) {
        recorded = safe_emalloc(count, sizeof(struct pollfd), sizeof(selection));
        recorded->deadline = deadline;
        recorded->count = count;
        for (nfds_t i = 0; i < count; i++) {
            recorded->fds[i] = fds[i];
        }
    }
}

static selection *ask_libcurl(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_poll_recorder = record;
    guard->original(execute_data, return_value);
    vt_poll_recorder = NULL;
    selection *answer = recorded;
    recorded = NULL;
    return answer;
}

static int wait_for_selection(vt_blocking_call *call, selection *self)
{
    if (!selections.next) {
        vt_list_init(&selections);
    }
    self->multi = Z_OBJ(call->subject);
    self->call = call;
    vt_list_append(&selections, &self->node);
    int outcome = vt_blocking_call_wait(call, self->fds, self->count, self->deadline);
    vt_list_remove(&self->node);
    return outcome;
}

static void select_multi(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_guards_prepare();
    vt_blocking_call *call = vt_blocking_call_begin(&kind, guard->flags, vt_frame_argument(execute_data, 0));
    if (!call) {
        RETURN_THROWS();
    }
    if (!vt_waiting_call() || call->manner != VT_MANNER_PARKS) {
        guard->original(execute_data, return_value);
    } else {
        selection *self = ask_libcurl(guard, execute_data, return_value);
        if (self && wait_for_selection(call, self) > 0) {
            efree(self);
            self = ask_libcurl(guard, execute_data, return_value); /* For the number of those that are ready. */
        }
        if (self) {
            efree(self);
        }
    }
    vt_blocking_call_end(call, return_value);
}

/* Wakes the coroutines in curl_multi_select() on MULTI, since the running one may finish the transfers they await. */
static void wake_selections(const zval *multi, bool only_if_ready)
{
    if (!selections.next || Z_TYPE_P(multi) != IS_OBJECT) {
        return;
    }
    VT_LIST_FOREACH (node, &selections) {
        selection *self = VT_CONTAINER(node, selection, node);
        vt_waiter *waiter = self->call->caller->waiter;
        if (self->multi != Z_OBJ_P(multi) || !waiter || waiter->outcome != VT_WAIT_PENDING) {
            continue;
        }
        if (only_if_ready && vt_libc.poll(self->fds, self->count, 0) == 0) {
            return; /* The others wait for the same descriptors. */
        }
        only_if_ready = false;
        vt_wake(waiter, NULL);
    }
}

static void perform(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    wake_selections(vt_frame_argument(execute_data, 0), true);
    vt_guard_run(guard, execute_data, return_value);
}

static void change(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_guard_run(guard, execute_data, return_value);
    if (Z_TYPE_P(return_value) != IS_FALSE) { /* curl_multi_info_read() returns false if it has no news. */
        wake_selections(vt_frame_argument(execute_data, 0), false);
    }
}

void vt_curl_guard(void)
{
    easy_class = vt_builtin_class("curlhandle");
    vt_guard_functions("curl_exec", (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_KEEPS_SOCKETS});
    vt_guard_functions("curl_close curl_copy_handle curl_errno curl_error curl_getinfo curl_pause curl_reset "
                       "curl_setopt curl_setopt_array curl_upkeep",
                       (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS | VT_CALL_CLEANUP});
    vt_guard_functions("curl_multi_select", (vt_guard){.kind = &kind, VT_CALL_KEEPS_SOCKETS, select_multi});
    vt_guard_functions("curl_multi_exec", (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS, perform});
    vt_guard_functions("curl_multi_add_handle curl_multi_close curl_multi_info_read curl_multi_remove_handle",
                       (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS | VT_CALL_CLEANUP, change});
}

void vt_curl_deactivate(void)
{
    selections = (vt_list){0};
    recorded = NULL;
    vt_poll_recorder = NULL;
}
