#include "ext/transfer/transfer.h"

#include "ext/transfer/closure.h"
#include "ext/transfer/declarations.h"
#include "ext/transfer/file_versions.h"
#include "ext/transfer/linker.h"

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_closures_startup();
    vt_linker_startup();
    vt_file_versions_startup();
}

static void activate(void)
{
    vt_code_activate();
    vt_linker_activate();
    vt_file_versions_activate();
}

static void deactivate(void)
{
    vt_code_deactivate();
    vt_linker_deactivate();
    vt_declarations_deactivate();
    vt_file_versions_deactivate();
}

const vt_component vt_transfer_component = {
    .startup = startup,
    .activate = activate,
    .deactivate = deactivate,
    .after_request = vt_file_versions_after_request,
    .shutdown = vt_file_versions_shutdown,
};
