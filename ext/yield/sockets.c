/* The socket_*() functions. */
#include "ext/yield/clients.h"
#include "ext/yield/turns.h"

static zend_class_entry *socket_class;

static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    return index ? 0 : (vt_turn_key)vt_subject_of(call, socket_class);
}

/* A Socket's struct begins with its descriptor. */
static void start(vt_blocking_call *call)
{
    const zend_object *socket = vt_subject_of(call, socket_class);
    call->own_socket = socket ? *(const int *)((const char *)socket - socket->handlers->offset) : 0;
}

static void close_socket(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    const zval *socket = vt_frame_argument(execute_data, 0);
    if (Z_TYPE_P(socket) == IS_OBJECT && Z_OBJCE_P(socket) == socket_class) {
        vt_turn_evict((vt_turn_key)Z_OBJ_P(socket), "socket_close");
    }
    vt_guard_run(guard, execute_data, return_value);
}

void vt_sockets_guard(void)
{
    static const vt_call_kind kind = {.key = key, .start = start}, unshared = {0};
    socket_class = vt_builtin_class("socket");
    vt_guard_functions("socket_connect socket_read socket_recv socket_recvfrom socket_send socket_sendto socket_write",
                       (vt_guard){.kind = &kind});
    vt_guard_functions("socket_recvmsg", (vt_guard){.kind = &kind, VT_CALL_HOLDS_REFERENCES});
    vt_guard_functions("socket_accept", (vt_guard){.kind = &kind, VT_CALL_KEEPS_SOCKETS});
    vt_guard_functions("socket_close", (vt_guard){.kind = &kind, VT_CALL_CLEANUP | VT_CALL_NEVER_YIELDS, close_socket});
    vt_guard_functions("socket_select",
                       (vt_guard){.kind = &unshared, VT_CALL_KEEPS_SOCKETS | VT_CALL_HOLDS_REFERENCES});
    vt_guard_functions("socket_addrinfo_connect socket_addrinfo_lookup", (vt_guard){.kind = &unshared});
}
