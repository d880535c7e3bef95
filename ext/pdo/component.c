#include "ext/pdo/component.h"

const vt_component vt_pdo_component = {0};
