/* The four ways to wait for promises. Each leaves an exception or sets RESULT. A TIMEOUT must be positive to count. */
#ifndef VOLTAIC_OFFLOAD_AWAIT_H
#define VOLTAIC_OFFLOAD_AWAIT_H

#include "ext/compat.h"

void vt_await_one(zend_long id, double timeout, zval *result);
void vt_await_all(const zend_long *ids, uint32_t count, double timeout, zval *result);

/* COUNT is not 0. */
void vt_await_race(const zend_long *ids, uint32_t count, double timeout, zval *result);
void vt_await_any(const zend_long *ids, uint32_t count, double timeout, zval *result);

#endif
