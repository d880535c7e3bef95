#include "ext/pdo/borrower.h"

#if VT_HAS_PDO

#include "ext/pdo/loan.h"
#include "ext/yield/extensions.h"

#define LEFT_TRANSACTION "ended inside a database transaction, which has been rolled back"

static zend_object_handlers handlers;

ZEND_TLS HashTable *borrowers;       /* By fiber. */
ZEND_TLS zend_object *fiber_local;   /* Owned. It owns the borrowers, since the loop clears it after each callback. */
ZEND_TLS zend_object *main_borrower; /* Owned. */
ZEND_TLS size_t unreported;          /* Borrowers that left a transaction and had no future to fail. */

static void throw_left_transaction(void)
{
    zend_throw_exception(vt_pdo_exception_class, "The coroutine " LEFT_TRANSACTION, 0);
}

static void report(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    unreported--;
    throw_left_transaction();
}

static vt_pdo_lease *first_lease(const vt_pdo_borrower *borrower)
{
    return vt_list_empty(&borrower->leases) ? NULL : VT_CONTAINER(borrower->leases.next, vt_pdo_lease, borrower_node);
}

static void free_borrower(zend_object *object)
{
    static const vt_job_type report_job = {.run = report, .name = "PDO's connection pool"};
    vt_pdo_borrower *borrower = (vt_pdo_borrower *)object;
    zend_object_std_dtor(object);
    vt_address_remove(borrowers, (uintptr_t)borrower->fiber);
    for (vt_pdo_lease *lease; (lease = first_lease(borrower));) {
        if (!EG(active) && lease->connection) {
            vt_pdo_lease_detach(lease); /* The real PDO may have been freed already. */
        }
        vt_pdo_review_later(vt_pdo_lease_end(lease));
    }
    unreported += borrower->left_transaction;
    if (borrower->left_transaction && EG(active) && !vt_request_is_ending() && !CG(unclean_shutdown)) {
        vt_stash stash = vt_exception_stash();
        vt_queue(&report_job, NULL, NULL);
        vt_exception_restore(stash);
    }
}

/* A coroutine that is failing anyway keeps its own exception. */
static void end_coroutine(void)
{
    vt_pdo_borrower *borrower = vt_address_find(borrowers, (uintptr_t)EG(active_fiber));
    if (!borrower || !borrower->fiber || vt_is_exiting()) {
        return;
    }
    GC_ADDREF(&borrower->std);
    for (vt_pdo_lease *lease; (lease = first_lease(borrower));) {
        vt_pdo_connection *connection = vt_pdo_lease_end(lease);
        if (connection && !EG(exception)) {
            vt_pdo_review(connection);
        } else {
            vt_pdo_review_later(connection);
        }
    }
    if (borrower->left_transaction && !EG(exception)) {
        throw_left_transaction();
    }
    borrower->left_transaction = false;
    vt_release_object(&borrower->std);
}

static void bind_to_fiber(zend_object *borrower)
{
    zval value;
    if (!fiber_local) {
        object_init_ex(&value, vt_builtin_class("revolt\\eventloop\\fiberlocal"));
        fiber_local = Z_OBJ(value);
        vt_future_after_callback = end_coroutine;
    }
    ZVAL_OBJ(&value, borrower);
    zend_function *set = zend_hash_str_find_ptr(&fiber_local->ce->function_table, ZEND_STRL("set"));
    zend_call_known_instance_method(set, fiber_local, NULL, 1, &value);
    ZEND_ASSERT(GC_REFCOUNT(borrower) == 2 && "no exception was pending, so the call was made");
    GC_DELREF(borrower);
}

vt_pdo_lease *vt_pdo_lease_begin(vt_pdo_client *client)
{
    zend_fiber *fiber = EG(active_fiber);
    vt_pdo_borrower *borrower = vt_address_find(borrowers, (uintptr_t)fiber);
    if (!borrower) {
        borrower = vt_object_new(sizeof(*borrower), zend_standard_class_def, &handlers);
        *borrower = (vt_pdo_borrower){.std = borrower->std, .fiber = fiber};
        vt_list_init(&borrower->leases);
        vt_address_add(&borrowers, (uintptr_t)fiber, borrower);
        if (fiber) {
            bind_to_fiber(&borrower->std);
        } else {
            main_borrower = &borrower->std;
        }
    }
    return vt_pdo_lease_new(client, borrower);
}

void vt_pdo_borrower_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_borrower;
    handlers.clone_obj = NULL;
}

void vt_pdo_borrowers_deactivate(void)
{
    vt_future_after_callback = NULL;
    vt_clear_object(&fiber_local);
    vt_clear_object(&main_borrower);
    if (unreported && !CG(unclean_shutdown)) {
        zend_error(E_WARNING, "The script or one of its coroutines " LEFT_TRANSACTION);
    }
}

/* Another extension's shutdown may have used a pool. Its objects have been freed with all the others. */
void vt_pdo_borrowers_after_request(void)
{
    vt_future_after_callback = NULL;
    fiber_local = main_borrower = NULL;
    unreported = 0;
    vt_address_table_free(&borrowers);
}

#endif
