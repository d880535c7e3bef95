/* Saying what an encoder refused, and where in the value it sits. */
#include "ext/ipc/encode.h"

#define PATH_ENDS 3 /* A longer path shows this many steps at each end. */
#define LONGEST_STEP 32

void vt_refusal_append(vt_encoder *encoder, const char *format, ...)
{
    size_t length = strlen(encoder->reason);
    va_list arguments;
    va_start(arguments, format);
    ap_php_vsnprintf(encoder->reason + length, sizeof(encoder->reason) - length, format, arguments);
    va_end(arguments);
}

bool vt_refuse_size(vt_encoder *encoder)
{
    encoder->refusal = VT_REFUSED_SIZE;
    vt_refusal_append(encoder, "a value of more than %zu bytes", encoder->limit);
    return false;
}

bool vt_refuse_memory(vt_encoder *encoder)
{
    encoder->refusal = VT_REFUSED_MEMORY;
    vt_refusal_append(encoder, "a value for which there is no memory left");
    return false;
}

static void append_name(vt_encoder *encoder, const char *before, const char *name, size_t length, const char *after)
{
    vt_refusal_append(encoder, "%s", before);
    for (size_t i = 0; i < MIN(length, LONGEST_STEP); i++) {
        unsigned char byte = (unsigned char)name[i];
        vt_refusal_append(encoder, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
    }
    vt_refusal_append(encoder, length > LONGEST_STEP ? "...%s" : "%s", after);
}

static void append_property(vt_encoder *encoder, const zend_string *mangled_name)
{
    const char *scope_end = memrchr(ZSTR_VAL(mangled_name), '\0', ZSTR_LEN(mangled_name));
    const char *name = scope_end ? scope_end + 1 : ZSTR_VAL(mangled_name);
    append_name(encoder, "->", name, strlen(name), "");
}

static void append_step(vt_encoder *encoder, const vt_encode_level *level)
{
    if (level->layout == VT_PROPERTY_SLOTS) {
        const zend_object *object = (const zend_object *)level->container;
        append_property(encoder, object->ce->properties_info_table[level->next - 1 - object->properties_table]->name);
        return;
    }
    if (level->layout <= VT_PACKED_ARRAY) {
        vt_refusal_append(encoder, "[%td]", level->next - 1 - ((const zend_array *)level->container)->arPacked);
        return;
    }
    const Bucket *bucket = (const Bucket *)level->next - 1;
    if (!bucket->key) {
        vt_refusal_append(encoder, "[" ZEND_LONG_FMT "]", (zend_long)bucket->h);
    } else if (level->keys == VT_KEYS_OF_OBJECT) {
        append_property(encoder, bucket->key);
    } else if (level->keys == VT_KEYS_OF_CLOSURE) {
        append_name(encoder, "{use $", ZSTR_VAL(bucket->key), ZSTR_LEN(bucket->key), "}");
    } else {
        append_name(encoder, "['", ZSTR_VAL(bucket->key), ZSTR_LEN(bucket->key), "']");
    }
}

bool vt_refuse_here(vt_encode_walk *walk, vt_refusal refusal)
{
    vt_encoder *encoder = walk->encoder;
    encoder->refusal = refusal;
    encoder->refusal_depth = walk->depth;
    vt_refusal_append(encoder, walk->depth ? " at " : "");
    for (uint32_t step = 0; step < walk->depth; step++) {
        if (step == PATH_ENDS && walk->depth > 2 * PATH_ENDS) {
            vt_refusal_append(encoder, "...");
            step = walk->depth - PATH_ENDS;
        }
        append_step(encoder, &walk->levels[step]);
    }
    return false;
}
