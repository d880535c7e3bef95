/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: f117168b0c1663bf54bc955a578563d1238622b7 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async, 0, 1, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO(0, fn, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async_await, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, promise_id, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeout, IS_DOUBLE, 1, "0.0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async_await_all, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, promise_ids, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeout, IS_DOUBLE, 1, "0.0")
ZEND_END_ARG_INFO()

#define arginfo_oxphp_async_await_race arginfo_oxphp_async_await_all

#define arginfo_oxphp_async_await_any arginfo_oxphp_async_await_all

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_sleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_usleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, microseconds, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Voltaic_offload, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, task, Closure, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()


ZEND_FUNCTION(oxphp_async);
ZEND_FUNCTION(oxphp_async_await);
ZEND_FUNCTION(oxphp_async_await_all);
ZEND_FUNCTION(oxphp_async_await_race);
ZEND_FUNCTION(oxphp_async_await_any);
ZEND_FUNCTION(oxphp_sleep);
ZEND_FUNCTION(oxphp_usleep);
ZEND_FUNCTION(Voltaic_offload);


static const zend_function_entry ext_functions[] = {
	ZEND_FE(oxphp_async, arginfo_oxphp_async)
	ZEND_FE(oxphp_async_await, arginfo_oxphp_async_await)
	ZEND_FE(oxphp_async_await_all, arginfo_oxphp_async_await_all)
	ZEND_FE(oxphp_async_await_race, arginfo_oxphp_async_await_race)
	ZEND_FE(oxphp_async_await_any, arginfo_oxphp_async_await_any)
	ZEND_FE(oxphp_sleep, arginfo_oxphp_sleep)
	ZEND_FE(oxphp_usleep, arginfo_oxphp_usleep)
	ZEND_NS_FALIAS("Voltaic", offload, Voltaic_offload, arginfo_Voltaic_offload)
	ZEND_FE_END
};
