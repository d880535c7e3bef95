/* The server's side of HTTP/1.1, behind Voltaic\Http\DriverFactory. Without llhttp it declares nothing. */
#ifndef VOLTAIC_HTTP_HTTP_H
#define VOLTAIC_HTTP_HTTP_H

#include "ext/engine/component.h"

extern const vt_component vt_http_component;

#endif
