#include "ext/pdo/loan.h"

#if VT_HAS_PDO

#include "ext/pdo/settings.h"
#include "ext/pool/breaker.h"
#include "ext/pool/usage.h"
#include "ext/yield/safety.h"
#include "loop/clock.h"

/* A connection that was in use this recently is lent without a look at its socket. */
#define FRESH_TIME VT_MILLISECOND

/* How long a coroutine that runs one statement after another keeps its connection while others wait. */
#define TIME_SLICE (20 * VT_MILLISECOND)

/* Both are all zeros before the first loan. Neither owns its connections: their pools do. */
ZEND_TLS vt_list loans, to_review;
ZEND_TLS bool is_review_queued;

/* Returns the loan's reference to the pool. */
static vt_pool *end_loan(vt_pdo_connection *connection)
{
    ZEND_ASSERT(connection->pool && !connection->lease && "it is on loan, and its coroutine has let go");
    vt_pool *pool = connection->pool;
    connection->pool = NULL;
    vt_list_remove(&connection->loan_node);
    vt_list_remove(&connection->review_node);
    return pool;
}

void vt_pdo_discard(vt_pdo_connection *connection, vt_loan_outcome outcome)
{
    if (outcome != VT_LOAN_SUCCEEDED || vt_pdo_connection_status(connection) != VT_PDO_IDLE) {
        vt_pdo_connection_abort(connection);
    }
    vt_pool *pool = end_loan(connection);
    vt_pool_discard(pool, connection->resource, connection->probe, outcome);
    vt_release_object(&pool->std);
}

static void release(vt_pdo_connection *connection)
{
    connection->since = vt_now();
    vt_pool *pool = end_loan(connection);
    vt_pool_release(pool, connection->resource, connection->probe);
    vt_release_object(&pool->std);
}

static bool has_sequence_values(const vt_pdo_connection *connection)
{
    return connection->driver == &vt_pdo_pgsql && (connection->effects & VT_SQL_INSERTS);
}

/* Takes over ID, which may be NULL. */
static void deliver_id(vt_pdo_connection *connection, zend_string *id)
{
    vt_pdo_lease *reader = connection->id_reader;
    if (!reader) {
        vt_clear_string(&id);
        return;
    }
    vt_pdo_lease_set_id(reader, id);
    if (!vt_list_empty(&reader->id_waiters)) {
        vt_wake(vt_first_waiter(&reader->id_waiters), NULL);
    }
}

/* The borrower's statements have shown that the database is back, so the breaker does not wait for the cleaning. */
static void end_probe(vt_pdo_connection *connection)
{
    if (connection->probe) {
        vt_breaker_report_success(connection->pool);
        vt_breaker_end_probe(connection->pool, connection->probe, false);
        connection->probe = 0;
    }
}

static void clean(vt_job *job)
{
    vt_pdo_connection *connection = (vt_pdo_connection *)job->subject;
    zend_string *id = NULL;
    end_probe(connection);
    bool is_clean =
        !EG(exception) && !vt_pdo_connection_disown(connection) &&
        (vt_pdo_connection_status(connection) == VT_PDO_IDLE || vt_pdo_connection_run(connection, "ROLLBACK"));
    connection->handle->in_txn = false;
    if (is_clean && has_sequence_values(connection)) {
        vt_blocking_call *call = vt_pdo_begin_own_call();
        is_clean = vt_pgsql_forget_ids(connection->handle, connection->id_reader ? &id : NULL);
        is_clean &= vt_blocking_call_end(call, NULL);
    }
    vt_catch_and_ignore();
    vt_stash exit = vt_exception_stash();
    deliver_id(connection, id);
    vt_exception_restore(exit);
    if (is_clean && vt_pdo_connection_status(connection) == VT_PDO_IDLE) {
        release(connection);
    } else {
        vt_pdo_discard(connection, VT_LOAN_ABORTED);
    }
}

/* READER is the lease that has just let go, or NULL if that has ended. */
static void give_back(vt_pdo_connection *connection, vt_pdo_lease *reader)
{
    static const vt_job_type clean_job = {.run = clean, .name = "PDO's connection pool"};
    vt_pdo_status status = vt_pdo_connection_status(connection);
    if (status == VT_PDO_BROKEN || status == VT_PDO_BUSY) {
        vt_pdo_discard(connection, status == VT_PDO_BROKEN ? VT_LOAN_FAILED : VT_LOAN_ABORTED);
    } else if (connection->effects & VT_SQL_CHANGES_SESSION) {
        vt_pdo_discard(connection, VT_LOAN_SUCCEEDED);
    } else if (status == VT_PDO_IDLE && !has_sequence_values(connection)) {
        release(connection);
    } else {
        if (reader && has_sequence_values(connection)) {
            vt_pdo_lease_set_id(reader, NULL);
            reader->id_source = connection;
            connection->id_reader = reader;
        }
        vt_list_remove(&connection->review_node);
        vt_queue(&clean_job, vt_retain(&connection->std), NULL);
    }
}

void vt_pdo_give_back(vt_pdo_lease *lease)
{
    give_back(vt_pdo_lease_detach(lease), lease);
}

void vt_pdo_review(vt_pdo_connection *connection)
{
    vt_pdo_lease *lease = connection->lease;
    if (lease && lease->calls) {
        return;
    }
    if (lease && !lease->client && !connection->statements) {
        vt_pdo_lease_end(lease);
        lease = NULL;
    }
    if (lease) {
        vt_pdo_lease_update(lease); /* Freeing a statement reads its remaining results. */
        if (!vt_pdo_lease_is_pinned(lease)) {
            vt_pdo_give_back(lease);
        }
    } else if (!connection->statements) {
        give_back(connection, NULL);
    } else if (vt_pdo_connection_status(connection) == VT_PDO_IN_TRANSACTION) {
        vt_pdo_discard(connection, VT_LOAN_ABORTED); /* Or it would hold locks until its statements are freed. */
    }
}

static void review_all(void)
{
    for (vt_list *node; !EG(exception) && to_review.next && (node = vt_list_shift(&to_review));) {
        vt_pdo_review(VT_CONTAINER(node, vt_pdo_connection, review_node));
    }
}

static void run_review(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    is_review_queued = false;
    review_all();
}

void vt_pdo_review_later(vt_pdo_connection *connection)
{
    static const vt_job_type review_job = {.run = run_review, .name = "PDO's connection pool"};
    if (!connection || !connection->pool || !EG(active)) {
        return;
    }
    if (!vt_list_linked(&connection->review_node)) {
        vt_list_append(&to_review, &connection->review_node);
    }
    if (!is_review_queued && !vt_request_is_ending()) {
        is_review_queued = true;
        vt_stash stash = vt_exception_stash();
        vt_queue(&review_job, NULL, NULL);
        vt_exception_restore(stash);
    }
}

bool vt_pdo_should_give_way(const vt_pdo_connection *connection)
{
    if (vt_list_empty(&connection->pool->waiters) || vt_now() - connection->since < TIME_SLICE) {
        return false;
    }
    vt_blocking_call *call = vt_pdo_begin_own_call();
    bool can_wait = !vt_why_not_park(call);
    vt_blocking_call_end(call, NULL);
    return can_wait;
}

/* Whether the coroutine that keeps the connection is the running one, or awaits it without a cancellation. */
static bool needs_running_coroutine(const vt_pdo_connection *connection)
{
    if (!connection->lease || !connection->lease->borrower || !vt_pdo_lease_is_pinned(connection->lease)) {
        return false;
    }
    zend_fiber *holder = connection->lease->borrower->fiber;
    const vt_waiter *waiter = holder == EG(active_fiber) ? NULL : vt_waiter_of(holder);
    const vt_future *own = vt_fiber_future(EG(active_fiber));
    return holder == EG(active_fiber) ||
           (waiter && own && waiter->target == &own->std && !waiter->subscription.cancellation);
}

static bool would_deadlock(const vt_pool *pool)
{
    zend_long count = 0;
    VT_LIST_FOREACH (node, &pool->table.resources) {
        if (!needs_running_coroutine((vt_pdo_connection *)Z_OBJ(VT_CONTAINER(node, vt_resource, node)->value))) {
            return false;
        }
        count++;
    }
    return count == pool->max;
}

static ZEND_COLD void refuse(const vt_pool *pool, zend_class_entry *class, const char *reason, const char *detail)
{
    smart_str message = {0};
    smart_str_append_printf(&message, "%s%s: the pool has " ZEND_LONG_FMT " in use", reason, detail, pool->active);
    vt_pool_append_borrowers(&message, pool);
    vt_throw(vt_exception_new(class, smart_str_extract(&message), 0, NULL));
}

static vt_pool_answer wait_for_connection(vt_pool *pool, vt_pool_request *request, const vt_blocking_call *call)
{
    const char *obstacle = vt_why_not_park(call);
    bool is_deadlock = would_deadlock(pool);
    zval cancellation = {0};
    if (call->cancellation) {
        ZVAL_OBJ_COPY(&cancellation, call->cancellation);
        request->cancellation = &cancellation;
    }
    request->may_wait = !obstacle && !is_deadlock;
    request->timeout = vt_pdo_source_of(pool)->timeout;
    vt_pool_answer answer = vt_pool_acquire(pool, request);
    request->cancellation = NULL;
    vt_clear_value(&cancellation);
    if (answer != VT_POOL_FULL) {
        return answer;
    }
    if (is_deadlock) {
        refuse(pool, vt_pool_exception_class, "Waiting for a database connection would deadlock", "");
    } else if (obstacle) {
        refuse(pool, vt_pool_exception_class, "Cannot wait for a database connection ", obstacle);
    } else {
        refuse(pool, vt_pool_timeout_class, "No database connection became free within PDO::ATTR_POOL_TIMEOUT", "");
    }
    return VT_POOL_THREW;
}

static vt_pdo_connection *connection_of(const vt_pool_request *request)
{
    return (vt_pdo_connection *)Z_OBJ(request->resource->value);
}

static bool is_usable(vt_pdo_connection *connection, const vt_pdo_client *client, uint64_t now)
{
    return !vt_pdo_connection_disown(connection) &&
           (now - connection->since < FRESH_TIME || !vt_pdo_connection_is_stale(connection)) &&
           (connection->settings == client->settings || vt_pdo_settings_fit(connection, client->settings));
}

static void start_loan(vt_pdo_connection *connection, vt_pool *pool, const vt_pool_request *request)
{
    if (!loans.next) {
        vt_list_init(&loans);
        vt_list_init(&to_review);
    }
    vt_list_append(&loans, &connection->loan_node);
    connection->pool = (vt_pool *)vt_retain(&pool->std);
    connection->resource = request->resource;
    connection->probe = request->probe;
    connection->effects = connection->last_effects = 0;
    connection->has_id = false;
    if (connection->driver == &vt_pdo_sqlite) {
        vt_sqlite_forget_id(connection->handle);
    }
}

bool vt_pdo_borrow(vt_pdo_lease *lease)
{
    const vt_pdo_client *client = lease->client; /* The running method keeps it alive. */
    vt_pool *pool = client->pool;
    if (!vt_slots_have_spare(pool)) {
        review_all(); /* The loop may not be running. */
    }
    vt_blocking_call *call = vt_pdo_begin_own_call();
    vt_pool_request request = {0};
    vt_pool_answer answer = EG(exception) ? VT_POOL_THREW : vt_pool_acquire(pool, &request);
    if (answer == VT_POOL_FULL) {
        request = (vt_pool_request){0};
        answer = wait_for_connection(pool, &request, call);
    }
    uint64_t now = vt_now();
    if (answer == VT_POOL_GRANTED && !is_usable(connection_of(&request), client, now)) {
        answer = vt_pool_replace(pool, &request);
    }
    vt_blocking_call_end(call, NULL);
    if (answer != VT_POOL_GRANTED) {
        vt_pool_throw(answer);
        return false;
    }
    vt_pdo_connection *connection = connection_of(&request);
    start_loan(connection, pool, &request);
    connection->since = now;
    if (lease->connection) { /* A destructor or the strategy has used the same PDO meanwhile. */
        vt_pdo_review_later(connection);
    } else {
        lease->connection = connection;
        connection->lease = lease;
    }
    return true;
}

/* The servers roll back what is left as the connections close. */
void vt_pdo_loans_deactivate(void)
{
    while (loans.next && !vt_list_empty(&loans)) {
        vt_pdo_connection *connection = VT_CONTAINER(loans.next, vt_pdo_connection, loan_node);
        if (connection->lease) {
            vt_pdo_lease_detach(connection->lease);
        }
        if (vt_pdo_connection_disown(connection) || vt_pdo_connection_status(connection) != VT_PDO_IDLE) {
            vt_pdo_connection_abort(connection);
        }
        vt_release_object(&end_loan(connection)->std);
    }
}

void vt_pdo_loans_after_request(void)
{
    loans = to_review = (vt_list){0};
    is_review_queued = false;
}

#endif
