/* Channel\SendResult and Channel\RecvResult. */
#ifndef VOLTAIC_SHARED_RESULT_H
#define VOLTAIC_SHARED_RESULT_H

#include "ext/compat.h"

typedef enum vt_transfer {
    VT_TRANSFER_OK,
    VT_TRANSFER_WOULD_WAIT, /* Full or Empty. */
    VT_TRANSFER_TIMEOUT,
    VT_TRANSFER_CLOSED,
    VT_TRANSFER_THROWN, /* Has no result. */
} vt_transfer;

void vt_results_startup(void);
void vt_results_deactivate(void);
void vt_results_after_request(void);

void vt_send_result(zval *result, vt_transfer status);

/* Takes over VALUE, which only VT_TRANSFER_OK has. */
void vt_receive_result(zval *return_value, vt_transfer status, zval *value);

#endif
