/* Turns code that has travelled into code that can run here. What it loads stays until the request ends. */
#ifndef VOLTAIC_TRANSFER_LINKER_H
#define VOLTAIC_TRANSFER_LINKER_H

#include "ext/ipc/value.h"

typedef struct vt_template {
    zend_function *function;
    zend_class_entry *scope, *called_scope;
} vt_template;

typedef enum vt_link_result {
    VT_LINKED,
    VT_LINK_THREW,
    /* Another version of a function or another application was loaded before. A fresh worker never says this. */
    VT_LINK_CONFLICT,
} vt_link_result;

/* Sets TEMPLATE if the code that starts with ID has been linked here and is still remembered. */
bool vt_linker_find(uint64_t id, vt_template *template);

/* The first step of vt_link(), which skips it if it has been taken: runs the Composer autoloaders that CODE lists. */
vt_link_result vt_link_application(vt_decoder code);

/* Reads what code.c wrote. It may run autoloaders. */
vt_link_result vt_link(vt_decoder *code, vt_template *template);

/* The built-in function, or method of SCOPE, that is called NAME; or NULL. */
zend_function *vt_linker_find_builtin(zend_string *name, const zend_class_entry *scope);

/* Whether so much code has been loaded that a worker should make way for a fresh one. */
bool vt_linker_full(void);

/* The bytes from which the function with this key was copied, or NULL if it is not a copy. Borrowed. */
zend_string *vt_linker_source_of(zend_string *key);

/* After a link: whether TEXT occurs in any of the code that has come here. */
bool vt_linker_mentions(const char *text, size_t length);

/* Between two requests' tasks: frees the names of the functions that came with the earlier ones. */
void vt_linker_forget_names(void);

void vt_linker_startup(void);
void vt_linker_activate(void);
void vt_linker_deactivate(void);

#endif
