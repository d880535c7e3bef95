/*
 * A worker gets a file's classes and functions by compiling the file without running it, since the caller has run it.
 * The file then counts as included.
 */
#ifndef VOLTAIC_TRANSFER_DECLARATIONS_H
#define VOLTAIC_TRANSFER_DECLARATIONS_H

#include "ext/compat.h"

/*
 * True if the file is included afterwards. False outside a worker, and if the file cannot be read or is no longer in
 * that VERSION (see vt_file_version()). Throws nothing and runs no PHP code.
 */
bool vt_declare_file(zend_string *path, uint64_t version);

/* Whether the file that is being compiled is being declared by vt_declare_file(). */
bool vt_is_declaring(void);

/* Path => top-level code, for each file that was declared so. May be NULL. */
HashTable *vt_declared_files(void);

void vt_declarations_deactivate(void);

#endif
