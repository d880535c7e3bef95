/* A connection pool behind PDO. */
#ifndef VOLTAIC_PDO_COMPONENT_H
#define VOLTAIC_PDO_COMPONENT_H

#include "ext/engine/component.h"

extern const vt_component vt_pdo_component;

#endif
