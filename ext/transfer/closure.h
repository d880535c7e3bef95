/* Closures on their way to another worker. All of it is for participants. */
#ifndef VOLTAIC_TRANSFER_CLOSURE_H
#define VOLTAIC_TRANSFER_CLOSURE_H

#include "ext/transfer/code.h"

/*
 * Returns one reference to a blob that holds a Closure's code, the functions that it needs and a copy of what it
 * captured. If it cannot cross, throws an ERROR that says why and returns NULL. Runs no PHP code.
 */
vt_blob *vt_closure_pack(zend_object *closure, zend_class_entry *error);

/* Makes a new Closure from such a blob, in any participant. It may autoload. False with an exception. */
bool vt_closure_unpack(const vt_blob *blob, zval *closure);

/* Lets closures cross inside values that are copied. */
void vt_closures_startup(void);

/* The rest is for tasks, which share one copy of their code. */

/* The code of a closure that may cross in that MODE, borrowed until the next call. NULL with an ERROR thrown. */
const vt_code *vt_closure_code(zend_object *closure, vt_encoding_mode mode, zend_class_entry *error);

/* Writes what CLOSURE captured. False with an ERROR thrown. */
bool vt_closure_encode(zend_object *closure, bool uses_this, vt_encoder *captures, zend_class_entry *error);

/* Throws an ERROR about what ENCODER refused in the value called NAME, behind OxPHP's MESSAGE where one applies. */
void vt_throw_refusal(const vt_encoder *encoder, const char *name, const char *message, zend_class_entry *error);

typedef struct vt_template vt_template;

/* Makes a Closure from loaded code and what vt_closure_encode() wrote. False with an exception. */
bool vt_closure_decode(const vt_template *template, vt_decoder *captures, zval *closure);

#endif
