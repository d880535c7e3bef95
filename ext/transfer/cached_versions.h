/*
 * Which version of each file opcache holds while opcache.validate_timestamps is off. The table lives in memory that
 * this process shares with the same processes as it does its opcache. A version is a hash of the file's content.
 */
#ifndef VOLTAIC_TRANSFER_CACHED_VERSIONS_H
#define VOLTAIC_TRANSFER_CACHED_VERSIONS_H

#include "ext/compat.h"

#define VT_NO_VERSION 0

typedef struct vt_cached_version {
    uint64_t path; /* Its hash. */
    uint64_t version;
} vt_cached_version;

void vt_cached_versions_startup(void);
void vt_cached_versions_shutdown(void);

uint64_t vt_cached_version_get(zend_string *path);
void vt_cached_version_set(zend_string *path, uint64_t version);
void vt_cached_versions_clear(void);

/* Grows with every change. */
uint64_t vt_cached_versions_changes(void);

/* A new string that holds a vt_cached_version for each file. */
zend_string *vt_cached_versions_export(void);

#endif
