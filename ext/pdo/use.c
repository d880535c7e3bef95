#include "ext/pdo/use.h"

#if VT_HAS_PDO

#include "ext/engine/call_stack.h"
#include "ext/pdo/loan.h"
#include "ext/pdo/settings.h"

#define READS (VT_SQL_READS_ID | VT_SQL_READS_PREVIOUS)
#define ENDS (VT_SQL_COMMITS | VT_SQL_ROLLS_BACK)

/* How far below a call of PDO a method of DBAL's connection may be: past its driver and middleware. */
#define DBAL_DEPTH 16

void vt_pdo_throw(const char *sqlstate, const char *message)
{
    zend_object *exception =
        vt_exception_new(vt_pdo_exception_class, zend_strpprintf(0, "SQLSTATE[%s]: %s", sqlstate, message), 0, NULL);
    zval info;
    array_init(&info);
    add_next_index_string(&info, sqlstate);
    add_next_index_long(&info, 0);
    add_next_index_string(&info, message);
    zend_update_property(vt_pdo_exception_class, exception, ZEND_STRL("errorInfo"), &info);
    zend_update_property_string(zend_ce_exception, exception, ZEND_STRL("code"), sqlstate);
    zval_ptr_dtor(&info);
    vt_throw(exception);
}

void vt_pdo_throw_lost_transaction(void)
{
    vt_pdo_throw("25000",
                 "The transaction was rolled back by an earlier error or with its connection; call rollBack()");
}

static bool is_dbal(const zend_string *class, ZEND_ATTRIBUTE_UNUSED const zend_string *method)
{
    return zend_string_starts_with_literal(class, "Doctrine\\DBAL\\");
}

/* DBAL nests a second coroutine's transaction in the first one's, and without savepoints it sends nothing for that. */
static bool is_in_dbal_transaction(void)
{
    zend_class_entry *class = vt_call_stack_has_method(1, is_dbal)
                                  ? zend_hash_str_find_ptr(EG(class_table), ZEND_STRL("doctrine\\dbal\\connection"))
                                  : NULL;
    zend_object *dbal = class ? vt_calling_object(class, DBAL_DEPTH) : NULL;
    const zend_property_info *level =
        dbal ? zend_hash_str_find_ptr(&class->properties_info, ZEND_STRL("transactionNestingLevel")) : NULL;
    const zval *value = level && !(level->flags & ZEND_ACC_STATIC) ? OBJ_PROP(dbal, level->offset) : NULL;
    return value && Z_TYPE_P(value) == IS_LONG && Z_LVAL_P(value) > 0;
}

static bool lacks_earlier_statement(const vt_pdo_connection *connection, unsigned effects)
{
    if (!connection || !(connection->effects & VT_USE_RUNS)) {
        return effects & READS;
    }
    return (effects & VT_SQL_READS_ID) && !connection->has_id && connection->driver == &vt_pdo_mysql;
}

static bool check_allowed(vt_pdo_lease *lease, unsigned effects)
{
    bool runs = effects & VT_USE_RUNS;
    if (lease->transaction == VT_TRANSACTION_LOST && (effects & VT_USE_JOINS_TRANSACTION)) {
        if (!(effects & VT_SQL_ROLLS_BACK)) {
            vt_pdo_throw_lost_transaction();
            return false;
        }
        lease->transaction = runs ? VT_TRANSACTION_PENDING : VT_TRANSACTION_LOST; /* A ROLLBACK needs a BEGIN. */
    }
    if (runs && (effects & VT_SQL_USES_SAVEPOINT) && lease->transaction == VT_TRANSACTION_NONE) {
        vt_pdo_throw("25000", "A savepoint needs a transaction of this coroutine's own. If coroutines share one "
                              "connection of a framework, give each its own");
    } else if ((effects & VT_USE_JOINS_TRANSACTION) && lease->transaction == VT_TRANSACTION_NONE && !lease->has_begun &&
               is_in_dbal_transaction()) {
        vt_pdo_throw("25000", "Another coroutine is in a transaction on this Doctrine DBAL connection; give each "
                              "coroutine its own");
    } else if (runs && lacks_earlier_statement(lease->connection, effects)) {
        vt_pdo_throw("HY010", "This statement asks about an earlier one, which did not run on the same pooled "
                              "connection. Use lastInsertId(), or put both in a transaction");
    }
    return !EG(exception);
}

/* Not right after an insert, except for another: the statement may ask for that insert's id. */
static bool may_switch_connection(const vt_pdo_lease *lease, unsigned effects)
{
    return !lease->calls && (effects & VT_USE_JOINS_TRANSACTION) && !(effects & READS) &&
           !(lease->connection->last_effects & ~effects & VT_SQL_INSERTS) && !vt_pdo_lease_is_pinned(lease);
}

static void lose_connection(vt_pdo_lease *lease, vt_loan_outcome outcome)
{
    if (lease->transaction == VT_TRANSACTION_OPEN) {
        lease->transaction = VT_TRANSACTION_LOST;
    }
    vt_pdo_discard(vt_pdo_lease_detach(lease), outcome);
}

static void copy_attributes(pdo_dbh_t *target, const pdo_dbh_t *source)
{
    target->error_mode = source->error_mode;
    target->desired_case = source->desired_case;
    target->oracle_nulls = source->oracle_nulls;
    target->default_fetch_type = source->default_fetch_type;
}

/* Another coroutine's new setting waits for the end of this one's transaction, which it could commit. */
static bool prepare_connection(vt_pdo_lease *lease, vt_pdo_connection *connection, unsigned effects)
{
    bool needs_settings =
        lease->client && lease->client->settings != connection->settings && lease->transaction != VT_TRANSACTION_OPEN;
    bool needs_begin = lease->transaction == VT_TRANSACTION_PENDING && (effects & VT_USE_JOINS_TRANSACTION);
    unsigned error_mode = connection->handle->error_mode;
    if (needs_settings || needs_begin) {
        vt_blocking_call *call = vt_pdo_begin_own_call();
        if (needs_settings && !vt_pdo_settings_apply(connection, lease->client->settings)) {
            if (lease->connection == connection) {
                lose_connection(lease, VT_LOAN_ABORTED);
            }
        } else if (needs_begin && vt_pdo_connection_call(connection, "beginTransaction", NULL, NULL)) {
            lease->transaction = VT_TRANSACTION_OPEN;
        }
        vt_blocking_call_end(call, NULL);
    }
    connection->handle->error_mode = error_mode;
    if (lease->client) {
        copy_attributes(connection->handle, lease->client->handle);
    }
    return !EG(exception);
}

static void leave(vt_pdo_lease *lease)
{
    lease->calls--;
    if (UNEXPECTED(!lease->borrower)) {
        vt_pdo_review_later(vt_pdo_lease_end(lease));
    } else if (lease->connection && !vt_pdo_lease_is_pinned(lease)) {
        vt_pdo_review_later(lease->connection);
    }
}

vt_pdo_connection *vt_pdo_use_begin(vt_pdo_lease *lease, unsigned effects)
{
    bool gives_way =
        lease->connection && may_switch_connection(lease, effects) && vt_pdo_should_give_way(lease->connection);
    lease->calls++;
    if (gives_way) {
        vt_pdo_give_back(lease);
    } else if (lease->connection && vt_pdo_connection_disown(lease->connection)) {
        lose_connection(lease, VT_LOAN_ABORTED);
    }
    if (!lease->connection && !lease->client && !EG(exception)) {
        vt_pdo_throw("08003", "The connection has been closed");
    }
    if (EG(exception) || !check_allowed(lease, effects) || (!lease->connection && !vt_pdo_borrow(lease))) {
        leave(lease);
        return NULL;
    }
    vt_pdo_connection *connection = (vt_pdo_connection *)vt_retain(&lease->connection->std);
    if (!prepare_connection(lease, connection, effects)) {
        vt_pdo_use_end(lease, connection, 0, true);
        return NULL;
    }
    return connection;
}

static void note_effects(vt_pdo_lease *lease, vt_pdo_connection *connection, unsigned effects, bool failed)
{
    pdo_dbh_t *handle = connection->handle;
    /* MySQL does not say whether a statement that failed has begun a transaction. */
    if (failed && !handle->auto_commit && connection->driver == &vt_pdo_mysql) {
        effects |= VT_SQL_CHANGES_SESSION;
    }
    connection->effects |= effects;
    connection->last_effects = effects;
    lease->may_roll_back = false;
    if (effects & VT_SQL_CHANGES_SESSION) {
        vt_pdo_connection_reconfigure(connection);
    }
    if (!(effects & (VT_SQL_INSERTS | VT_SQL_CHANGES_SESSION))) {
        return;
    }
    if (connection->driver == &vt_pdo_pgsql) { /* Its id costs a round trip, so it is read only when needed. */
        vt_pdo_lease_set_id(lease, NULL);
        return;
    }
    vt_pdo_lease_set_id(lease, handle->methods->last_id(handle, NULL));
    connection->has_id |= (effects & VT_SQL_CHANGES_SESSION) || !zend_string_equals_literal(lease->last_id, "0");
}

static void after_failure(vt_pdo_lease *lease, unsigned effects)
{
    bool was_open = lease->transaction == VT_TRANSACTION_OPEN;
    bool is_lost = vt_pdo_connection_is_lost(lease->connection);
    vt_pdo_lease_update(lease);
    if (was_open && (is_lost || lease->transaction == VT_TRANSACTION_NONE)) {
        lease->transaction = effects & ENDS ? VT_TRANSACTION_NONE : VT_TRANSACTION_LOST;
        lease->may_roll_back = effects & VT_SQL_COMMITS;
    }
    if (is_lost) {
        lose_connection(lease, VT_LOAN_FAILED);
    }
}

void vt_pdo_use_end(vt_pdo_lease *lease, vt_pdo_connection *connection, unsigned effects, bool failed)
{
    if (EXPECTED(lease->connection == connection)) {
        if (effects & VT_USE_RUNS) {
            note_effects(lease, connection, effects, failed);
        }
        if (UNEXPECTED(failed)) {
            after_failure(lease, effects);
        } else {
            vt_pdo_lease_update(lease);
        }
    }
    leave(lease);
    vt_release_object(&connection->std);
}

#endif
