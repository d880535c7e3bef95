/*
 * The caller's global variables. Copying them all for each task would cost too much, so a task gets the values of those
 * that its code names. In the worker's symbol table a placeholder stands for each of the others.
 */
#ifndef VOLTAIC_CONTEXT_GLOBALS_H
#define VOLTAIC_CONTEXT_GLOBALS_H

#include "ext/compat.h"

/* The names of the globals that are set, as keys. Borrowed. It is the same array for as long as they are the same. */
zend_array *vt_global_names_current(void);

/* The value of a global that belongs to the program, or NULL if it is not set. */
zval *vt_global_find(zend_string *name);

/* One task's. It owns all that it holds, and any of it may be NULL. */
typedef struct vt_globals {
    zend_array *names;
    zend_array *sent;      /* Name => value, as the caller had it. */
    zend_array *variables; /* Name => reference, for the same names. */
    zend_array *discarded; /* What the task assigned, so that no destructor runs in a switch between tasks. */
    zend_string *misuse;   /* The message for the first global that the task used without having it, or changed. */
} vt_globals;

/* Makes the symbol table show these globals. Does nothing until they have names. */
void vt_globals_enter(vt_globals *globals);

/* Notes any misuse, and takes the values out again. The placeholders stay for the next task. */
void vt_globals_leave(vt_globals *globals);

void vt_globals_free(vt_globals *globals);

/* Gives the worker its own globals back, for its shutdown functions. */
void vt_globals_uncover(void);

void vt_globals_deactivate(void);

#endif
