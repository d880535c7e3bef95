/* The pieces that dumps and reports are written with. Names from the program cannot start a line of their own. */
#ifndef VOLTAIC_INSPECT_TEXT_H
#define VOLTAIC_INSPECT_TEXT_H

#include "ext/engine/trace.h"

/* With "?" in place of each control character. */
void vt_append_name(smart_str *text, const zend_string *name);

/* PREFIX and "file:line", or nothing if the site is unknown. */
void vt_append_site(smart_str *text, const char *prefix, vt_site site);

/* The lines of vt_trace_format(), each after a line break and indented. */
void vt_append_trace(smart_str *text, const zend_string *trace);

/* "250 ms" or "12.5 s". */
void vt_append_duration(smart_str *text, uint64_t time);

/* "SIGUSR1", or the number of a signal that has no name here. */
void vt_append_signal(smart_str *text, zend_long signal);

/* The reverse, in any case and with or without "SIG". 0 if there is no such name. */
int vt_signal_named(const char *name);

#endif
