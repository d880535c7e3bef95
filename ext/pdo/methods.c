#include "ext/pdo/methods.h"

#if VT_HAS_PDO

#include "ext/engine/hooks.h"
#include "ext/pdo/borrower.h"
#include "ext/pdo/client.h"
#include "ext/pdo/loan.h"
#include "ext/pdo/settings.h"
#include "ext/pdo/statements.h"
#include "ext/pdo/use.h"
#include "ext/yield/extensions.h"

/* More flags beside those of use.h. */
enum {
    MAKES_STATEMENT = VT_USE_RUNS << 1,
    IS_SETTING = VT_USE_RUNS << 2,
    IS_FORWARDED = VT_USE_RUNS << 3, /* The pooled object's method only stands for the connection's. */
};

/* The handler that every guarded method has. It finds the stock one through the running function. */
static zif_handler stock;

/* Declares `client`, and handles the call if the object is not pooled. */
#define CLIENT_OR_STOCK()                                      \
    vt_pdo_client *client = vt_pdo_client_of(Z_OBJ(EX(This))); \
    if (!client) {                                             \
        stock(execute_data, return_value);                     \
        return;                                                \
    }                                                          \
    (void)0

/* Moves the error to the lease, so that the connection's next borrower does not find it. */
static void take_error(vt_pdo_lease *lease, pdo_dbh_t *dbh)
{
    const char *code = dbh->query_stmt ? dbh->query_stmt->error_code : dbh->error_code;
    vt_clear_value(&lease->error);
    if (EXPECTED(!dbh->query_stmt && (!*code || memcmp(code, PDO_ERR_NONE, sizeof(PDO_ERR_NONE)) == 0))) {
        ZVAL_NULL(&lease->error);
        return;
    }
    array_init(&lease->error);
    add_next_index_string(&lease->error, code);
    if (strcmp(code, PDO_ERR_NONE) != 0) {
        dbh->methods->fetch_err(dbh, dbh->query_stmt, &lease->error);
    }
    PDO_DBH_CLEAR_ERR();
}

/* Runs the method with the real PDO as $this. The frame needs a reference to it, since the collector counts one. */
static void run_stock_on(const vt_pdo_connection *connection, INTERNAL_FUNCTION_PARAMETERS)
{
    zend_object *pooled = Z_OBJ(EX(This));
    Z_OBJ(EX(This)) = vt_retain(connection->pdo);
    stock(execute_data, return_value);
    Z_OBJ(EX(This)) = pooled;
    GC_DELREF(connection->pdo);
}

/* Lends the connection PDO::ATTR_STATEMENT_CLASS for this call only. Its constructor arguments often include the pooled
 * object, which the connection must not keep alive. */
static void make_statement(const vt_pdo_client *client, vt_pdo_connection *connection, INTERNAL_FUNCTION_PARAMETERS)
{
    pdo_dbh_t *handle = connection->handle;
    zend_class_entry *class = handle->def_stmt_ce;
    zval arguments = handle->def_stmt_ctor_args;
    handle->def_stmt_ce = client->handle->def_stmt_ce;
    ZVAL_COPY(&handle->def_stmt_ctor_args, &client->handle->def_stmt_ctor_args);
    run_stock_on(connection, execute_data, return_value);
    if (Z_TYPE_P(return_value) == IS_OBJECT) {
        vt_pdo_statement_add(Z_OBJ_P(return_value), connection);
    }
    vt_clear_value(&handle->def_stmt_ctor_args);
    handle->def_stmt_ctor_args = arguments;
    handle->def_stmt_ce = class;
}

static void forward(vt_pdo_connection *connection, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_blocking_call *call = vt_pdo_begin_own_call();
    zend_array *named = EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS ? EX(extra_named_params) : NULL;
    vt_pdo_connection_forward(connection, EX(func)->common.function_name, ZEND_CALL_ARG(execute_data, 1),
                              ZEND_NUM_ARGS(), named, return_value);
    vt_blocking_call_end(call, return_value);
}

static void run(vt_pdo_client *client, unsigned effects, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_pdo_lease *lease = vt_pdo_lease_of(client);
    vt_pdo_connection *connection = vt_pdo_use_begin(lease, effects);
    if (!connection) {
        RETURN_THROWS();
    }
    if (effects & MAKES_STATEMENT) {
        make_statement(client, connection, execute_data, return_value);
    } else if (effects & IS_FORWARDED) {
        forward(connection, execute_data, return_value);
    } else {
        run_stock_on(connection, execute_data, return_value);
    }
    bool failed = EG(exception) || Z_TYPE_P(return_value) == IS_FALSE;
    if ((effects & IS_SETTING) && !failed) {
        vt_pdo_settings_record(&connection->settings, execute_data);
        vt_pdo_settings_record(&client->settings, execute_data);
        vt_pdo_connection_reconfigure(connection);
    }
    take_error(lease, connection->handle);
    vt_pdo_use_end(lease, connection, effects, failed);
}

static void run_sql(unsigned flags, INTERNAL_FUNCTION_PARAMETERS)
{
    CLIENT_OR_STOCK();
    zend_string *sql;
    ZEND_PARSE_PARAMETERS_START(1, -1)
        Z_PARAM_STR(sql)
        break; /* The stock code reads the others. */
    ZEND_PARSE_PARAMETERS_END();
    run(client, flags | vt_sql_effects(sql, vt_pdo_source_of(client->pool)->driver->dialect), execute_data,
        return_value);
}

static ZEND_NAMED_FUNCTION(exec)
{
    run_sql(VT_USE_STATEMENT, execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(query)
{
    run_sql(VT_USE_STATEMENT | MAKES_STATEMENT, execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(prepare)
{
    run_sql(VT_USE_JOINS_TRANSACTION | MAKES_STATEMENT, execute_data, return_value);
}

static vt_pdo_transaction transaction_of(vt_pdo_lease *lease)
{
    if (lease && lease->connection) {
        vt_pdo_lease_update(lease);
    }
    return lease ? lease->transaction : VT_TRANSACTION_NONE;
}

static ZEND_NAMED_FUNCTION(in_transaction)
{
    CLIENT_OR_STOCK();
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(transaction_of(vt_pdo_lease_find(client)) != VT_TRANSACTION_NONE);
}

static ZEND_NAMED_FUNCTION(begin_transaction)
{
    CLIENT_OR_STOCK();
    ZEND_PARSE_PARAMETERS_NONE();
    vt_pdo_lease *lease = vt_pdo_lease_of(client);
    if (transaction_of(lease) != VT_TRANSACTION_NONE) {
        zend_throw_exception(vt_pdo_exception_class, "There is already an active transaction", 0);
        RETURN_THROWS();
    }
    lease->transaction = VT_TRANSACTION_PENDING;
    lease->may_roll_back = false;
    lease->has_begun = true;
    RETURN_TRUE;
}

static void end_transaction(bool commits, INTERNAL_FUNCTION_PARAMETERS)
{
    CLIENT_OR_STOCK();
    ZEND_PARSE_PARAMETERS_NONE();
    vt_pdo_lease *lease = vt_pdo_lease_of(client);
    vt_pdo_transaction transaction = transaction_of(lease);
    lease->has_begun = false;
    if (transaction == VT_TRANSACTION_OPEN) {
        run(client, VT_USE_STATEMENT | (commits ? VT_SQL_COMMITS : VT_SQL_ROLLS_BACK), execute_data, return_value);
        return;
    }
    if (transaction == VT_TRANSACTION_NONE && (commits || !lease->may_roll_back)) {
        zend_throw_exception(vt_pdo_exception_class, "There is no active transaction", 0);
        RETURN_THROWS();
    }
    lease->transaction = VT_TRANSACTION_NONE;
    lease->may_roll_back = commits && transaction == VT_TRANSACTION_LOST;
    if (lease->may_roll_back) {
        vt_pdo_throw_lost_transaction();
        RETURN_THROWS();
    }
    RETURN_TRUE;
}

static ZEND_NAMED_FUNCTION(commit)
{
    end_transaction(true, execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(roll_back)
{
    end_transaction(false, execute_data, return_value);
}

/* Returns the lease, or NULL after an exception. */
static const vt_pdo_lease *wait_for_id(vt_pdo_client *client)
{
    vt_pdo_lease *lease = vt_pdo_lease_of(client);
    vt_waiter *waiter = lease->id_source ? vt_wait_begin("connection", NULL) : NULL;
    if (waiter) {
        lease->calls++;
        vt_wait_enlist(waiter, &lease->id_waiters);
        vt_wait_park(waiter, NULL);
        vt_wait_end(waiter);
        lease->calls--;
        vt_pdo_review_later(lease->borrower ? lease->connection : vt_pdo_lease_end(lease));
    }
    return EG(exception) ? NULL : vt_pdo_lease_of(client);
}

static ZEND_NAMED_FUNCTION(last_insert_id)
{
    CLIENT_OR_STOCK();
    zend_string *sequence = NULL;
    ZEND_PARSE_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_STR_OR_NULL(sequence)
    ZEND_PARSE_PARAMETERS_END();
    const vt_pdo_lease *lease = wait_for_id(client);
    if (!lease) {
        RETURN_THROWS();
    }
    if (vt_pdo_source_of(client->pool)->driver != &vt_pdo_pgsql) {
        RETURN_STR_COPY(lease->last_id ? lease->last_id : ZSTR_CHAR('0'));
    }
    if (lease->last_id && !sequence) {
        RETURN_STR_COPY(lease->last_id);
    }
    if (lease->connection && (lease->connection->effects & VT_USE_RUNS)) {
        run(client, 0, execute_data, return_value);
    } else if (sequence) {
        vt_pdo_throw("55000", "lastInsertId() with the name of a sequence must follow the insert before the coroutine "
                              "waits for anything else, or in the same transaction");
    } else {
        vt_pdo_throw("55000", "This coroutine's last insert has taken no value from a sequence");
    }
}

static ZEND_NAMED_FUNCTION(error_code)
{
    CLIENT_OR_STOCK();
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_pdo_lease *lease = vt_pdo_lease_of(client);
    if (Z_TYPE(lease->error) == IS_ARRAY) {
        RETURN_COPY(zend_hash_index_find(Z_ARR(lease->error), 0));
    }
    if (Z_TYPE(lease->error) == IS_NULL) {
        RETURN_STRING(PDO_ERR_NONE);
    }
}

static ZEND_NAMED_FUNCTION(error_info)
{
    CLIENT_OR_STOCK();
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_pdo_lease *lease = vt_pdo_lease_of(client);
    if (Z_TYPE(lease->error) == IS_ARRAY) {
        RETVAL_ARR(zend_array_dup(Z_ARR(lease->error)));
    } else {
        array_init(return_value);
        add_next_index_string(return_value, Z_ISUNDEF(lease->error) ? "" : PDO_ERR_NONE);
    }
    while (zend_hash_num_elements(Z_ARR_P(return_value)) < 3) {
        add_next_index_null(return_value);
    }
}

static ZEND_NAMED_FUNCTION(get_attribute)
{
    CLIENT_OR_STOCK();
    zend_long attribute;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_LONG(attribute)
    ZEND_PARSE_PARAMETERS_END();
    if (vt_pdo_is_pool_attribute(attribute)) {
        vt_pdo_source_get_attribute(vt_pdo_source_of(client->pool), attribute, return_value);
    } else if (vt_pdo_is_client_attribute(attribute) || attribute == PDO_ATTR_DRIVER_NAME ||
               attribute == PDO_ATTR_PERSISTENT) {
        stock(execute_data, return_value);
    } else {
        run(client, 0, execute_data, return_value);
    }
}

static ZEND_NAMED_FUNCTION(set_attribute)
{
    CLIENT_OR_STOCK();
    zend_long attribute;
    zval *value;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "lz", &attribute, &value) == FAILURE) {
        RETURN_THROWS();
    }
    if (vt_pdo_is_pool_attribute(attribute)) {
        zend_throw_exception(vt_pdo_exception_class, "The pool's attributes can be given only to the constructor", 0);
    } else if (vt_pdo_is_client_attribute(attribute)) {
        stock(execute_data, return_value);
    } else {
        run(client, IS_SETTING, execute_data, return_value);
    }
}

/* By a part of the name, so that createFunction() and sqliteCreateFunction() count alike. */
static unsigned effects_of_method(const char *name)
{
    static const struct {
        const char *part;
        unsigned effects;
    } methods[] = {
        {"quote", 0},
        {"escapeIdentifier", 0},
        {"getPid", 0},
        {"getNotify", 0},
        {"getWarningCount", VT_USE_RUNS | VT_SQL_READS_PREVIOUS},
        {"copyFrom", VT_USE_STATEMENT | VT_SQL_INSERTS},
        {"copyTo", VT_USE_STATEMENT},
        {"lobCreate", VT_USE_STATEMENT},
        {"lobUnlink", VT_USE_STATEMENT},
        {"create", IS_SETTING},
        {"loadExtension", IS_SETTING},
        {"setNoticeCallback", IS_SETTING},
        {"setAuthorizer", IS_SETTING},
    };
    for (size_t i = 0; i < sizeof(methods) / sizeof(*methods); i++) {
        if (strcasestr(name, methods[i].part)) {
            return methods[i].effects;
        }
    }
    return VT_USE_STATEMENT | VT_SQL_CHANGES_SESSION; /* Such as those that open a stream on the connection. */
}

static ZEND_NAMED_FUNCTION(other_method)
{
    CLIENT_OR_STOCK();
    run(client, effects_of_method(ZSTR_VAL(EX(func)->common.function_name)), execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(driver_method)
{
    vt_pdo_client *client = vt_pdo_client_of(Z_OBJ(EX(This)));
    unsigned effects = effects_of_method(ZSTR_VAL(EX(func)->common.function_name));
    if (!client || ((effects & IS_SETTING) && (EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS))) {
        zend_throw_error(NULL, "PDO::%s() must be called on its pooled object, with positional arguments",
                         ZSTR_VAL(EX(func)->common.function_name));
        RETURN_THROWS();
    }
    run(client, effects | IS_FORWARDED, execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(construct)
{
    vt_pdo_construct(stock, execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(execute)
{
    vt_pdo_statement_execute(stock, execute_data, return_value);
}

static zif_handler handler_for(const zend_string *name, const zend_function *method)
{
    static const struct {
        const char *name;
        zif_handler handler;
    } handlers[] = {
        {"__construct", construct},
        {"connect", construct},
        {"exec", exec},
        {"query", query},
        {"prepare", prepare},
        {"intransaction", in_transaction},
        {"begintransaction", begin_transaction},
        {"commit", commit},
        {"rollback", roll_back},
        {"lastinsertid", last_insert_id},
        {"errorcode", error_code},
        {"errorinfo", error_info},
        {"getattribute", get_attribute},
        {"setattribute", set_attribute},
        {"getpool", NULL},
    };
    for (size_t i = 0; i < sizeof(handlers) / sizeof(*handlers); i++) {
        if (strcmp(ZSTR_VAL(name), handlers[i].name) == 0) {
            return handlers[i].handler;
        }
    }
    return method->common.fn_flags & ZEND_ACC_STATIC ? NULL : other_method;
}

static void hook_class(zend_class_entry *class)
{
    const zend_string *name;
    const zend_function *method;
    ZEND_HASH_FOREACH_STR_KEY_PTR(&class->function_table, name, method)
        zif_handler handler = handler_for(name, method);
        if (handler) {
            ZEND_ASSERT(method->internal_function.handler == stock && "every method has a guard");
            vt_function_hook(&class->function_table, ZSTR_VAL(name), handler);
        }
    ZEND_HASH_FOREACH_END();
}

bool vt_pdo_methods_hook(void)
{
    HashTable *statement_methods = &vt_builtin_class("pdostatement")->function_table;
    const zend_internal_function *sample = zend_hash_str_find_ptr(&vt_pdo_class->function_table, ZEND_STRL("exec"));
    const zend_internal_function *other = zend_hash_str_find_ptr(statement_methods, ZEND_STRL("execute"));
    if (!sample || !other || sample->handler != other->handler) {
        return false;
    }
    stock = vt_function_hook(statement_methods, "execute", execute);
    zend_class_entry *class;
    ZEND_HASH_FOREACH_PTR(CG(class_table), class)
        if (class->type == ZEND_INTERNAL_CLASS && instanceof_function(class, vt_pdo_class)) {
            hook_class(class);
        }
    ZEND_HASH_FOREACH_END();
    vt_pdo_client_startup(driver_method);
    return true;
}

#endif
