/* Where blocking calls are asked to yield: in scopes, in the coroutines that they start, or everywhere. */
#ifndef VOLTAIC_YIELD_SCOPE_H
#define VOLTAIC_YIELD_SCOPE_H

#include "ext/yield/caller.h"

/* voltaic.yielding */
extern TSRM_TLS bool vt_yields_everywhere;

/* The scope that the running code is in. CALLER is its record, or NULL if it has none. */
vt_scope vt_scope_current(const vt_caller *caller);

/* Puts the running fiber in SCOPE, and returns what vt_scope_leave() needs. The guards must be active. */
vt_scope vt_scope_enter(vt_scope scope);
void vt_scope_leave(vt_scope outer);

void vt_scopes_deactivate(void);
void vt_scopes_after_request(void);

#endif
