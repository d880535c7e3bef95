#include "ext/yield/disposal.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/fibers.h"
#include "ext/yield/address_table.h"
#include "ext/yield/guard.h"
#include "ext/yield/turns.h"
#include "ext/yield/waiting.h"

#define MAX_CLASSES 8

/* No connection has this key. Its objects are kept until the request ends. */
#define SHUTDOWN_KEY 2

typedef struct {
    const zend_object_handlers *handlers;
    zend_object_dtor_obj_t destruct;
    zend_object_free_obj_t free;
    vt_disposal_kind kind;
} watched_class;

/* The objects, owned, that wait for one connection. */
typedef struct {
    zend_ptr_stack statements, links;
    bool has_job;
} backlog;

static watched_class classes[MAX_CLASSES];
static size_t class_count;

ZEND_TLS HashTable *backlogs; /* By key. */

static const watched_class *class_of(const zend_object *object)
{
    const watched_class *watched = classes;
    while (watched->handlers != object->handlers) {
        watched++;
    }
    return watched;
}

static void release_all(zend_ptr_stack *objects)
{
    zend_ptr_stack taken = *objects;
    zend_ptr_stack_init(objects);
    for (int i = 0; i < taken.top; i++) {
        zend_object *object = taken.elements[i];
        if (GC_REFCOUNT(object) > 1 && !object->ce->destructor) {
            GC_DEL_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED); /* It is in a cycle, and must come by here again. */
        }
        vt_release_object(object);
    }
    zend_ptr_stack_destroy(&taken);
}

static void release_backlog(backlog *waiting)
{
    release_all(&waiting->statements);
    release_all(&waiting->links);
    efree(waiting);
}

void vt_disposal_free_statements(vt_turn_key key)
{
    backlog *waiting = vt_address_find(backlogs, key);
    if (waiting) {
        release_all(&waiting->statements);
    }
}

static vt_turn_key key_in_subject(vt_blocking_call *call, unsigned index)
{
    return index ? 0 : (vt_turn_key)Z_LVAL(call->subject);
}

static const vt_call_kind disposal = {.key = key_in_subject, .borrows = true, .may_be_overtaken = true};

static void dispose(vt_job *job)
{
    vt_turn_key key = (vt_turn_key)Z_LVAL(job->value);
    vt_blocking_call *call = vt_blocking_call_begin(&disposal, VT_CALL_NEVER_YIELDS, &job->value);
    backlog *waiting = vt_address_find(backlogs, key);
    if (!call) {
        vt_catch_and_ignore(); /* The objects stay, for the next job or the end of the request. */
        if (waiting) {
            waiting->has_job = false;
        }
        return;
    }
    if (waiting) {
        vt_address_remove(backlogs, key);
        release_backlog(waiting);
    }
    vt_blocking_call_end(call, NULL);
}

static void postpone(zend_object *object, vt_turn_key key, bool is_link)
{
    static const vt_job_type dispose_job = {.run = dispose, .name = "Voltaic\\yielding"};
    backlog *waiting = vt_address_find(backlogs, key);
    if (!waiting) {
        waiting = ecalloc(1, sizeof(backlog));
        vt_address_add(&backlogs, key, waiting);
    }
    zend_ptr_stack_push(is_link ? &waiting->links : &waiting->statements, vt_retain(object));
    if (!waiting->has_job && key != SHUTDOWN_KEY) {
        waiting->has_job = true;
        zval value;
        ZVAL_LONG(&value, (zend_long)key);
        Z_EXTRA(value) = 0;
        vt_queue(&dispose_job, NULL, &value);
    }
}

static void destruct(zend_object *object)
{
    const watched_class *class = class_of(object);
    class->destruct(object);
    vt_turn_key key = vt_guards_are_active ? class->kind.key(object) : 0;
    if (!key) {
        return;
    }
    if (vt_request_is_ending()) {
        /* PHP is calling every destructor, so we will not hear when the last reference goes. */
        postpone(object, SHUTDOWN_KEY, class->kind.is_link);
    } else if (vt_turn_user(key)) {
        postpone(object, key, class->kind.is_link);
    } else if (class->kind.is_link) {
        vt_turn_end_transaction(key);
    }
}

/* Lets freeing the object yield, or returns NULL. A free can neither fail nor be put off, so that is only where PHP
 * code has dropped the object and the turn needs no waiting. */
static vt_blocking_call *begin_slow_free(zend_object *object, const vt_disposal_kind *kind)
{
    if (!vt_guards_are_active || !kind->key_if_slow || !vt_wait_can_park() || EG(exception) || !vt_is_in_php_code() ||
        vt_request_is_ending()) {
        return NULL;
    }
    zval key;
    ZVAL_LONG(&key, (zend_long)kind->key_if_slow(object));
    if (!Z_LVAL(key) || !vt_turn_is_available((vt_turn_key)Z_LVAL(key))) {
        return NULL;
    }
    vt_blocking_call *call = vt_blocking_call_begin(&disposal, 0, &key);
    call->flags |= VT_CALL_REQUEST; /* Only now, so that no cancellation refuses it. */
    call->cancellation = NULL;
    return call;
}

static void free_object(zend_object *object)
{
    const watched_class *class = class_of(object);
    vt_blocking_call *call = begin_slow_free(object, &class->kind);
    /* A callback's variables are freed in the frame of the guarded call, which has no turn on this connection. */
    vt_must_block += !call;
    class->free(object);
    vt_must_block -= !call;
    if (call) {
        vt_blocking_call_end(call, NULL);
    }
}

void vt_disposal_watch(zend_class_entry *class, vt_disposal_kind kind)
{
    if (!class) {
        return;
    }
    ZEND_ASSERT(class_count < MAX_CLASSES && "the clients are a fixed set");
    zend_object_handlers *handlers = vt_builtin_handlers(class);
    classes[class_count++] = (watched_class){handlers, handlers->dtor_obj, handlers->free_obj, kind};
    __atomic_store_n(&handlers->dtor_obj, destruct, __ATOMIC_RELEASE);
    __atomic_store_n(&handlers->free_obj, free_object, __ATOMIC_RELEASE);
}

void vt_disposal_deactivate(void)
{
    ZEND_ASSERT(!vt_guards_are_active && "or releasing could add to the table");
    if (backlogs) {
        backlog *waiting;
        ZEND_HASH_FOREACH_PTR(backlogs, waiting)
            release_backlog(waiting);
        ZEND_HASH_FOREACH_END();
    }
    vt_address_table_free(&backlogs);
}
