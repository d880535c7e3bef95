/* The engine's own table of signal handlers, which stands between us and the kernel. */
#ifndef VOLTAIC_ENGINE_SIGNAL_TABLE_H
#define VOLTAIC_ENGINE_SIGNAL_TABLE_H

/* Once every extension has been loaded. */
void vt_signal_table_startup(void);

/* HANDLER may be SIG_DFL. */
void vt_signal_install(int signal, void (*handler)(int));

/* Before a request on a thread of ours: keeps it from installing handlers, which belong to the whole process. */
void vt_signal_table_leave_alone(void);

#endif
