/* A thread that notices when this thread's turn goes on and on. It sets flags and sends no signal, so it disturbs no
 * system call.
 *
 * Every period it sets vt_activity.probed, which the end of any turn clears. If it finds that still set, the turn is
 * the same one, and it asks the engine for an interrupt. While the loop sleeps, so does the watchdog. */
#ifndef VOLTAIC_INSPECT_WATCHDOG_H
#define VOLTAIC_INSPECT_WATCHDOG_H

#include <stdbool.h>
#include <stdint.h>

/* Unless it is running, which in a forked child it is not. Returns 0 or an errno. */
int vt_watchdog_start(uint64_t period);
void vt_watchdog_stop(void);

/* A time within one period after this turn began, or 0 if the watchdog has not seen the turn. */
uint64_t vt_watchdog_turn_start(void);

/* When it first asked for the interrupt that is being served, or 0 if it has not asked since the last call. */
uint64_t vt_watchdog_take_request(void);

void vt_watchdog_next_turn(void);
void vt_watchdog_set_asleep(bool asleep);

#endif
