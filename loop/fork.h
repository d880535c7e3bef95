/* The one owner of what happens in the child of a fork. */
#ifndef VOLTAIC_LOOP_FORK_H
#define VOLTAIC_LOOP_FORK_H

/* Changes in the child of each fork, once any handler has been added. State that a child must not share keeps a copy
 * of this, and is dropped or reopened when the two differ. */
extern unsigned vt_fork_count;

/* Has HANDLER run in the child of every later fork, in the order of adding, where it may use only what is safe in a
 * signal handler. Adding one again does nothing. NULL only starts the count. */
void vt_on_fork(void (*handler)(void));

#endif
