#include "ext/shared/errors.h"

#include "ext/offload/exceptions.h"
#include "ext/shared/shared.h"
#include "ext/shared/shared_arginfo.h"

zend_class_entry *vt_shared_exception_ce, *vt_stale_handle_ce, *vt_shared_type_ce, *vt_cycle_ce, *vt_capacity_ce,
    *vt_value_too_large_ce, *vt_poisoned_ce, *vt_uninitialized_ce, *vt_invalid_ordering_ce, *vt_corrupted_mutex_ce,
    *vt_operation_timeout_ce, *vt_contention_ce;
static zend_class_entry *deadlock_ce;

void vt_shared_errors_startup(void)
{
    vt_shareable_ce = register_class_OxPHP_Shared_Shareable();

    zend_class_entry *base = vt_shared_exception_ce = register_class_OxPHP_Shared_SharedException(zend_ce_exception);
    vt_stale_handle_ce = register_class_OxPHP_Shared_StaleHandleException(base);
    vt_shared_type_ce = register_class_OxPHP_Shared_TypeException(base);
    vt_cycle_ce = register_class_OxPHP_Shared_CycleException(vt_shared_type_ce);
    vt_capacity_ce = register_class_OxPHP_Shared_CapacityException(base);
    vt_value_too_large_ce = register_class_OxPHP_Shared_ValueTooLargeException(base);
    vt_poisoned_ce = register_class_OxPHP_Shared_PoisonedException(base);
    vt_uninitialized_ce = register_class_OxPHP_Shared_UninitializedException(base);
    vt_invalid_ordering_ce = register_class_OxPHP_Shared_InvalidOrderingException(base);
    vt_corrupted_mutex_ce = register_class_OxPHP_Shared_CorruptedMutexException(base);
    register_class_OxPHP_Shared_ClosedException(base);

    vt_operation_timeout_ce = register_class_OxPHP_Shared_OperationTimeoutException(vt_async_exception_ce);
    vt_contention_ce = register_class_OxPHP_Shared_ContentionException(vt_async_exception_ce);
    deadlock_ce = register_class_OxPHP_Shared_DeadlockException(vt_async_exception_ce);
}

void vt_shared_throw(zend_class_entry *class, const char *format, ...)
{
    if (EG(exception)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    zend_string *message = zend_vstrpprintf(0, format, arguments);
    va_end(arguments);
    const char *scope = get_active_class_name(NULL), *namespace_end = strrchr(scope, '\\');
    zend_throw_exception_ex(class, 0, "%s::%s: %s", namespace_end ? namespace_end + 1 : scope,
                            get_active_function_name(), ZSTR_VAL(message));
    zend_string_release(message);
}

void vt_shared_throw_exhausted(void)
{
    if (errno == EDQUOT && vt_shared_exists()) {
        vt_shared_throw(vt_capacity_ce,
                        "Shared objects would take more than " ZEND_LONG_FMT " bytes (SHARED_MAX_BYTES)",
                        vt_shared_state()->limits.bytes);
    } else {
        vt_shared_throw(vt_capacity_ce, "shared memory is exhausted");
    }
}

void vt_shared_throw_deadlock(const char *why)
{
    vt_shared_count(false, VT_EVENT_DEADLOCK, 1);
    vt_shared_throw(deadlock_ce, "%s", why);
}
