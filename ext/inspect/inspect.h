/* Seeing inside a running loop: coroutine dumps, deadlock and stall reports, and metrics. */
#ifndef VOLTAIC_INSPECT_H
#define VOLTAIC_INSPECT_H

#include "ext/engine/component.h"
#include "ext/revolt/driver.h"

extern const vt_component vt_inspect_component;

/* listing.c */
void vt_list_coroutines(zval *result);

/* dump.c */
zend_string *vt_dump(void);
zend_string *vt_dump_at_interrupt(void); /* Also gives the line that was interrupted. */
zend_string *vt_explain_deadlock(const vt_driver *driver);

/* metrics.c */
void vt_stats(zval *result);
zend_string *vt_metrics(void);

/* settings.c */
void vt_inspect_settings_register(int module_number);
void vt_inspect_settings_apply(void);

/* dump_signal.c. A signal of 0 turns it off. */
void vt_dump_signal_configure(int signal);
void vt_dump_signal_before_sleep(vt_driver *driver);
void vt_dump_signal_interrupt(void);

/* stalls.c. A threshold of 0 turns it off. */
void vt_stalls_configure(uint64_t threshold);
void vt_stalls_turn_ended(void);
void vt_stalls_set_asleep(bool asleep);
void vt_stalls_interrupt(void);
uint64_t vt_stall_count(void);

#endif
