#include "ext/amp/amp.h"

#include "ext/amp/interfaces_arginfo.h"

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    register_class_Amp_Closable();
    vt_exceptions_startup();
    vt_future_startup();
    vt_deferred_future_startup();
    vt_completions_startup();
    vt_iterator_startup();
    vt_combinators_startup();
    vt_cancellations_startup();
    vt_interval_startup();
    vt_weak_closure_startup();
    vt_functions_startup();
}

const vt_component vt_amp_component = {
    .startup = startup,
};
