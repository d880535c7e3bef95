/*
 * A closure's code as it travels: the Composer autoloaders in use, the user functions that it may call, its own
 * opcodes and the names of its classes. code.c writes it, once for each closure in the source; linker.c loads it.
 */
#ifndef VOLTAIC_TRANSFER_CODE_H
#define VOLTAIC_TRANSFER_CODE_H

#include "ext/ipc/value.h"

typedef struct vt_code {
    vt_blob *blob;
    bool uses_this, assigns_to_this;
    const zend_string *captured_reference; /* The first variable in "use (&$x)", or NULL. */
    zend_array *globals;                   /* Those that it or the functions that it names mention, as keys. */
} vt_code;

/* How the closure's own function is given. */
typedef enum vt_code_form {
    VT_FORM_COPY,
    VT_FORM_FOR_JIT, /* The same bytes, but a worker prefers the function in its opcache that equals them. */
    VT_FORM_BUILTIN, /* By name. */
} vt_code_form;

/*
 * The code of a Closure's function. It is borrowed until the next call. NULL with an ERROR thrown. One that is a value
 * inside a task brings only the functions that it names.
 */
const vt_code *vt_code_of(zend_function *function, zend_class_entry *called_scope, bool is_value,
                          zend_class_entry *error);

void vt_code_activate(void);
void vt_code_deactivate(void);

#endif
