#include "ext/engine/disabled.h"

#include <pthread.h>

void vt_functions_disable_others(const HashTable *allowed)
{
    HashTable *functions = CG(function_table);
    dtor_func_t destructor = functions->pDestructor;
#if defined(ZTS) && PHP_VERSION_ID >= 80300
    functions->pDestructor = NULL; /* Threads share the functions, and another may have freed these already. */
#endif
    Bucket *bucket;
    ZEND_HASH_MAP_FOREACH_BUCKET(functions, bucket)
        bool is_callable = ZSTR_VAL(bucket->key)[0] != '\0';
        if (is_callable && !zend_hash_exists(allowed, bucket->key)) {
            zend_hash_del_bucket(functions, bucket);
        }
    ZEND_HASH_FOREACH_END();
    functions->pDestructor = destructor;
    zend_hash_rehash(functions); /* The engine finds built-in functions by their position. */
}

#if PHP_VERSION_ID < 80500

static zend_object *(*create_disabled_object)(zend_class_entry *class);

/* The engine does not export the handler that it gives to disabled classes, so have it disable a blank one. */
static void find_disabled_handler(void)
{
    zend_class_entry blank = {0};
    zend_hash_init(&blank.function_table, 0, NULL, NULL, false);
    zend_hash_init(&blank.properties_info, 0, NULL, NULL, false);
    HashTable only_blank, *classes = CG(class_table);
    zend_hash_init(&only_blank, 0, NULL, NULL, false);
    zend_hash_str_add_ptr(&only_blank, ZEND_STRL("blank"), &blank);
    CG(class_table) = &only_blank;
    zend_disable_class(ZEND_STRL("blank"));
    CG(class_table) = classes;
    zend_hash_destroy(&only_blank);
    create_disabled_object = blank.create_object;
    ZEND_ASSERT(create_disabled_object && "a disabled class has a handler that warns");
}

bool vt_class_is_disabled(const zend_class_entry *class)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_disabled_handler);
    return class->type == ZEND_INTERNAL_CLASS && class->create_object == create_disabled_object;
}

void vt_class_disable(const char *lower_case_name)
{
    const zend_class_entry *class = zend_hash_str_find_ptr(CG(class_table), lower_case_name, strlen(lower_case_name));
    if (class && !vt_class_is_disabled(class)) {
        zend_disable_class(lower_case_name, strlen(lower_case_name));
    }
}

#else /* PHP 8.5 has no disable_classes. */

bool vt_class_is_disabled(ZEND_ATTRIBUTE_UNUSED const zend_class_entry *class)
{
    return false;
}

void vt_class_disable(ZEND_ATTRIBUTE_UNUSED const char *lower_case_name)
{
}

#endif
