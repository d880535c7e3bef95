#include "ext/yield/transactions.h"

#include "ext/engine/call_stack.h"

/* How far below the call a layer's own method may be: past its driver, or its connectors and middleware. */
#define BEGIN_DEPTH 2
#define CONNECT_DEPTH 16

static bool starts_with(const zend_string *sql, const char *words)
{
    const char *start = ZSTR_VAL(sql);
    while (isspace((unsigned char)*start)) {
        start++;
    }
    return (*start | ' ') == *words && strncasecmp(start, words, strlen(words)) == 0;
}

static bool sql_starts_with(const vt_blocking_call *call, const char *words)
{
    if (!(call->flags & VT_CALL_SQL)) {
        return false;
    }
    const zval *sql = vt_frame_argument(call->frame, 0);
    sql = Z_TYPE_P(sql) == IS_STRING ? sql : vt_frame_argument(call->frame, 1);
    return Z_TYPE_P(sql) == IS_STRING && starts_with(Z_STR_P(sql), words);
}

bool vt_sql_selects(const zend_string *sql)
{
    return starts_with(sql, "select");
}

bool vt_call_selects(const vt_blocking_call *call)
{
    return sql_starts_with(call, "select");
}

bool vt_call_rolls_back(const vt_blocking_call *call)
{
    return sql_starts_with(call, "rollback");
}

static bool is_illuminate(const zend_string *class, ZEND_ATTRIBUTE_UNUSED const zend_string *method)
{
    return zend_string_starts_with_literal(class, "Illuminate\\Database\\");
}

static bool is_begin_method(ZEND_ATTRIBUTE_UNUSED const zend_string *class, const zend_string *method)
{
    static const char *const names[] = {"createTransaction", "startTrans", "startTransaction", "transaction",
                                        "transactional"};
    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
        if (strcasecmp(ZSTR_VAL(method), names[i]) == 0) {
            return true;
        }
    }
    return strcasestr(ZSTR_VAL(method), "begin") != NULL;
}

vt_counting vt_call_counting(const vt_blocking_call *call)
{
    bool has_sql_begin = sql_starts_with(call, "begin") || sql_starts_with(call, "start transaction");
    if ((call->flags & VT_CALL_EXCLUSIVE) || !(has_sql_begin || (call->flags & VT_CALL_BEGINS)) ||
        !vt_call_stack_has_method(BEGIN_DEPTH + has_sql_begin, is_begin_method)) {
        return VT_NOT_COUNTED;
    }
    return vt_call_stack_has_method(1, is_illuminate) ? VT_COUNTED_AFTER : VT_COUNTED_BEFORE;
}

static bool must_not_be_interleaved(const zend_string *class, const zend_string *method)
{
    if (zend_string_starts_with_literal(class, "Doctrine\\DBAL\\Driver\\Mysqli\\") ||
        zend_string_starts_with_literal(class, "Doctrine\\DBAL\\Driver\\PgSQL\\")) {
        return true;
    }
    if (zend_string_equals_literal(method, "connect")) {
        return zend_string_equals_literal(class, "Doctrine\\DBAL\\Connection");
    }
    return (zend_string_equals_literal(method, "getPdo") || zend_string_equals_literal(method, "getReadPdo")) &&
           is_illuminate(class, method);
}

bool vt_layer_must_block(void)
{
    return vt_call_stack_has_method(CONNECT_DEPTH, must_not_be_interleaved);
}
