/* Whether a call that the program does not expect to suspend may do so here. */
#ifndef VOLTAIC_YIELD_SAFETY_H
#define VOLTAIC_YIELD_SAFETY_H

#include "ext/yield/blocking_call.h"

/* NULL if the running CALL may park. Otherwise where it is, for a message: "inside Voltaic\blocking()". */
const char *vt_why_not_park(const vt_blocking_call *call);

/* The same for parking only so that another call can finish, which runs no other PHP code. */
const char *vt_why_not_switch(const vt_blocking_call *call);

/* Once all extensions have started: notes from then on who opens each output buffer. */
void vt_safety_startup(void);

#endif
