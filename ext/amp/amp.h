/* The Amp component, and what its files share. */
#ifndef VOLTAIC_AMP_AMP_H
#define VOLTAIC_AMP_AMP_H

#include "ext/engine/component.h"

extern const vt_component vt_amp_component;

void vt_cancellations_startup(void);
void vt_combinators_startup(void);
void vt_completions_startup(void);
void vt_deferred_future_startup(void);
void vt_exceptions_startup(void);
void vt_functions_startup(void);
void vt_future_startup(void);
void vt_interval_startup(void);
void vt_iterator_startup(void);
void vt_weak_closure_startup(void);

/* Amp\Internal\isDebugEnabled(). */
bool vt_is_debug_enabled(void);

/* Amp\weakClosure(). CLOSURE is an argument's slot, and may be left null. */
void vt_weaken(zval *closure, zval *result);

/* The signals that an `int|array $signals` parameter names, or NULL after an exception. The caller frees them. */
zend_long *vt_signal_list(HashTable *signals, zend_long single, uint32_t *count);

#endif
