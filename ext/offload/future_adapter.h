/* Voltaic\offload(): a promise that settles a Future. */
#ifndef VOLTAIC_OFFLOAD_FUTURE_ADAPTER_H
#define VOLTAIC_OFFLOAD_FUTURE_ADAPTER_H

#include "ext/compat.h"

void vt_future_adapter_startup(void);

/* Leaves an exception or sets RESULT to the Future. CANCELLATION may be NULL. */
void vt_future_adapter_dispatch(zend_object *closure, zend_object *cancellation, zval *result);

#endif
