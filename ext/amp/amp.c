#include "ext/amp/amp.h"

#include "ext/wait/cancellation.h"

#include "ext/amp/interfaces_arginfo.h"

zend_class_entry *vt_cancellation_class;

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_cancellation_class = register_class_Amp_Cancellation();
    register_class_Amp_Closable();
    vt_forbid_startup();
    vt_exceptions_startup();
    vt_wait_startup();
    vt_future_startup();
    vt_deferred_future_startup();
    vt_completions_startup();
    vt_iterator_startup();
    vt_combinators_startup();
    vt_source_startup();
    vt_cancellations_startup();
    vt_null_cancellation_startup();
    vt_interval_startup();
    vt_weak_closure_startup();
    vt_functions_startup();
}

const vt_component vt_amp_component = {
    .startup = startup,
    .deactivate = vt_wait_deactivate,
    .after_request = vt_wait_after_request,
};
