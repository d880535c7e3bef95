/* One call of a function that may block, such as PDO::query(), from entry to return.
 *
 * The stock code runs unchanged between vt_blocking_call_begin() and vt_blocking_call_end(). When it reaches poll() or
 * the like, the redirected function asks for the running call and waits through it (waiting.h). */
#ifndef VOLTAIC_YIELD_BLOCKING_CALL_H
#define VOLTAIC_YIELD_BLOCKING_CALL_H

#include "ext/engine/builtin_state.h"
#include "ext/engine/exception.h"
#include "ext/yield/caller.h"

/* Names a connection: its address, or a vt_name_key(). 0 names none. */
typedef uintptr_t vt_turn_key;

#define VT_MAX_TURNS 2

enum {
    /* It may send a request and wait for the reply. So it is not begun once its cancellation has been requested. */
    VT_CALL_REQUEST = 1 << 0,
    /* It undoes or reports on earlier work, so a cancellation that was requested before it began does not stop it. */
    VT_CALL_CLEANUP = 1 << 1,
    /* Cutting it short leaves no reply behind on what it waits for, so those sockets stay open. */
    VT_CALL_KEEPS_SOCKETS = 1 << 2,
    /* It only needs the turn: neither it nor its callbacks yield. */
    VT_CALL_NEVER_YIELDS = 1 << 3,
    /* It yields in any scope but blocking(), and through a transaction: its connection has one user at a time. */
    VT_CALL_EXCLUSIVE = 1 << 4,
    /* Its subject is a PDOStatement, which is unsafe to free if a fatal error abandons the call. */
    VT_CALL_FRAGILE = 1 << 5,
    /* It begins a transaction. Calls whose SQL does are recognised without this. */
    VT_CALL_BEGINS = 1 << 6,
    /* One of its first two arguments is SQL. */
    VT_CALL_SQL = 1 << 7,
    /* It keeps pointers into the arrays that it is given by reference. */
    VT_CALL_HOLDS_REFERENCES = 1 << 8,
    /* It waits for a child process, which is reaped later if the call is cut short. interrupt.h leaves it alone. */
    VT_CALL_COMMAND = 1 << 9,
    /* Nothing else can reach that command, so it is terminated if the call is cut short. */
    VT_CALL_OWNS_COMMAND = 1 << 10,
    /* The first of the flags that each kind may define for itself. */
    VT_CALL_OWN_FLAG = 1 << 16,
};

typedef struct vt_blocking_call vt_blocking_call;

/* What the calls of one client have in common. Each function is optional, and runs no PHP code. */
typedef struct vt_call_kind {
    /* The connections that the call uses. It is asked again after each wait for a turn, and for index 1 only while
     * nobody else is using the connection of index 0. It may add to the call's flags. */
    vt_turn_key (*key)(vt_blocking_call *call, unsigned index);
    /* Before the stock code, once the call has its turns. This one may run destructors. */
    void (*start)(vt_blocking_call *call);
    /* After the stock code: whether the turn on KEY must stay with this coroutine. WAS is the last answer. */
    bool (*in_transaction)(const vt_blocking_call *call, vt_turn_key key, bool was);
    /* For a client of SQL databases, once the call has its turns. Returns false if the transaction is still open. */
    bool (*roll_back)(const vt_blocking_call *call);
    /* Whether a call that has no SQL argument is known to change no data. */
    bool (*only_reads)(const vt_blocking_call *call);
    /* Around each wait during which other coroutines run. It may abort the call as it resumes. */
    void (*set_parked)(vt_blocking_call *call, bool is_parked);
    /* After the stock code, while the call still has its turns. This one may run destructors too. */
    void (*finish)(vt_blocking_call *call);
    /* Whether the call has no server to wait for, so that a stall report must not suggest yielding. */
    bool (*is_local)(zend_execute_data *frame);
    bool borrows;          /* It uses connections that are otherwise used by calls of another kind. */
    bool may_be_overtaken; /* What its caller can still ask about it afterwards is guarded (vt_turn_was_overtaken). */
} vt_call_kind;

typedef enum {
    VT_MANNER_UNDECIDED,     /* Until its first wait. */
    VT_MANNER_BLOCKS,        /* In the real function. */
    VT_MANNER_INTERRUPTIBLE, /* It blocks, but interrupt.h can cut it short. */
    VT_MANNER_PARKS,
} vt_wait_manner;

struct vt_blocking_call {
    const vt_call_kind *kind;
    unsigned flags;
    vt_wait_manner manner;
    zend_execute_data *frame; /* Its own, or that of the foreach or destructor that it serves. */
    zval subject;             /* Borrowed: $this or the first argument, or IS_UNDEF. */
    vt_caller *caller;
    vt_blocking_call *outer;   /* The call whose callback made it, or NULL. */
    zend_object *cancellation; /* Borrowed from the scope, or NULL. */
    void *data[VT_MAX_TURNS];  /* For its kind. */

    HashTable *kept; /* Owned, or NULL: see vt_blocking_call_keep(). */
    int own_socket;  /* The socket on which write() may wait, as set by its kind; or 0. */

    /* turns.c */
    struct vt_turn *turns[VT_MAX_TURNS];
    struct vt_turn *awaited; /* The one that it is queued for. */
    vt_list queue_node;
    bool is_overtaken; /* A transaction begins on its connection as soon as it returns. */

    /* waiting.c */
    unsigned waits, refused_waits;
    unsigned fork_count;
    int socket;     /* The descriptor that it is parked on for a reply, or -1. */
    vt_stash abort; /* What it will throw in place of the stock code's outcome. */
    vt_warning_levels warning_levels;
};

/* Takes the turns that the call needs, which may mean waiting. SUBJECT may be NULL. Returns NULL after an exception. */
vt_blocking_call *vt_blocking_call_begin(const vt_call_kind *kind, unsigned flags, const zval *subject);

/* If the call was cut short, clears RESULT, which may be NULL, and throws the cause. Returns false if so. */
bool vt_blocking_call_end(vt_blocking_call *call, zval *result);

/* Holds on to VALUE until the call ends: the stock code points into it, and another coroutine could replace it. */
void vt_blocking_call_keep(vt_blocking_call *call, zval *value);

/* The call's argument at INDEX, counted from 0 and dereferenced, or an IS_NULL one. */
static inline zval *vt_frame_argument(zend_execute_data *frame, uint32_t index)
{
    zval *argument = index < ZEND_CALL_NUM_ARGS(frame) ? ZEND_CALL_ARG(frame, index + 1) : &EG(uninitialized_zval);
    ZVAL_DEREF(argument);
    return argument;
}

/* The call's subject, if that is an object of CLASS, which may be NULL. */
static inline zend_object *vt_subject_of(const vt_blocking_call *call, const zend_class_entry *class)
{
    bool matches = class && Z_TYPE(call->subject) == IS_OBJECT && instanceof_function(Z_OBJCE(call->subject), class);
    return matches ? Z_OBJ(call->subject) : NULL;
}

/* The extension's struct that holds OBJECT. */
static inline const void *vt_struct_of(const zend_object *object)
{
    return (const char *)object - object->handlers->offset;
}

/* Its first field, where most extensions keep the pointer to their connection. */
static inline void *vt_first_field(const zend_object *object)
{
    return *(void *const *)vt_struct_of(object);
}

/* The key of a persistent connection's name. It is odd, so it is no address. */
static inline vt_turn_key vt_name_key(const char *name, size_t length)
{
    return (vt_turn_key)zend_hash_func(name, length) << 1 | 1;
}

/* At the end of a request: gives up the calls that a fatal error has left unfinished. */
void vt_blocking_calls_deactivate(void);

#endif
