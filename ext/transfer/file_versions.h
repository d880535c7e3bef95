/*
 * A request and its tasks must run the same version of each file. Where opcache does not look for changes, the caller
 * runs what it has cached; otherwise it runs what is on the disk. Workers outlive requests, and as processes have an
 * opcache of their own.
 */
#ifndef VOLTAIC_TRANSFER_FILE_VERSIONS_H
#define VOLTAIC_TRANSFER_FILE_VERSIONS_H

#include "ext/compat.h"

/* What this request's opcache holds, as a section of the context. Borrowed; the same array until that changes. */
zend_array *vt_file_versions_current(void);

/* The version of an included file that this request compiled, or 0 if it came from opcache. */
uint64_t vt_file_version(zend_string *path);

/* Whether a file that is about to be compiled has that version. Version 0 matches every file. */
bool vt_file_has_version(zend_file_handle *file, uint64_t version);

bool vt_file_versions_in_worker(void);

/* Once a worker's request has started, and before it loads anything. */
void vt_file_versions_begin_worker(void);

/*
 * In a worker: from now on it loads these VERSIONS or throws. Returns the path of a file that it has loaded in another
 * version, or NULL. The disk is looked at only for a new request, and for at most a hundredth of the time.
 */
const zend_string *vt_file_versions_adopt(zend_array *versions, bool is_new_request);

/* Throws the Error for a file whose version the worker cannot get. */
void vt_file_versions_throw(const zend_string *path);

void vt_file_versions_startup(void);
void vt_file_versions_activate(void);
void vt_file_versions_deactivate(void);
void vt_file_versions_after_request(void);
void vt_file_versions_shutdown(void);

#endif
