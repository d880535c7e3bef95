#include "ext/transfer/transfer.h"

#include "ext/transfer/code.h"
#include "ext/transfer/linker.h"

static void activate(void)
{
    vt_code_activate();
    vt_linker_activate();
}

static void deactivate(void)
{
    vt_code_deactivate();
    vt_linker_deactivate();
}

const vt_component vt_transfer_component = {
    .activate = activate,
    .deactivate = deactivate,
};
