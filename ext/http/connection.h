#ifndef VOLTAIC_HTTP_CONNECTION_H
#define VOLTAIC_HTTP_CONNECTION_H

/* Registers Voltaic\Internal\HttpConnection and the classes in its signatures. */
void vt_http_connection_register(void);

#endif
