/* Making, comparing and destroying blobs. */
#include "ext/ipc/wire.h"

vt_blob *vt_blob_create(vt_kind kind, uint32_t object_count, size_t length)
{
    vt_blob *blob = vt_object_create(kind, sizeof(vt_blob) + object_count * sizeof(vt_offset) + length);
    if (blob) {
        blob->length = (uint32_t)length;
        blob->object_count = object_count;
    }
    return blob;
}

void vt_blob_destroy(vt_object *object)
{
    const vt_blob *blob = (vt_blob *)object;
    for (uint32_t i = 0; i < blob->object_count; i++) {
        vt_object_release(vt_at(blob->objects[i]));
    }
}

/* The length of a tag together with the bytes that follow it before the next tag. */
static size_t token_length(const char *token)
{
    uint32_t length;
    switch ((vt_tag)*token) {
    case VT_TAG_INT8:
    case VT_TAG_NEW_KEY:
    case VT_TAG_KNOWN_KEY:
        return 1 + 1;
    case VT_TAG_INT32:
    case VT_TAG_LIST:
    case VT_TAG_ARRAY:
    case VT_TAG_SHARED:
        return 1 + 4;
    case VT_TAG_INT64:
    case VT_TAG_DOUBLE:
        return 1 + 8;
    case VT_TAG_ARRAY_STATE:
        return 1 + sizeof(vt_array_state);
    case VT_TAG_STRING8:
        return 1 + 1 + (size_t)(uint8_t)token[1];
    case VT_TAG_STRING32:
        memcpy(&length, token + 1, 4);
        return 1 + 4 + (size_t)length;
    default:
        return 1;
    }
}

static const char *skip_array_state(const char *token)
{
    return *token == VT_TAG_ARRAY_STATE ? token + token_length(token) : token;
}

/* Equal values give equal bytes, but for the state of their arrays, which === ignores too. */
bool vt_blob_equals(const vt_blob *left, const vt_blob *right)
{
    if (left->object_count != right->object_count ||
        memcmp(left->objects, right->objects, left->object_count * sizeof(vt_offset)) != 0) {
        return false;
    }
    const char *one = vt_blob_bytes(left), *one_end = one + left->length;
    const char *other = vt_blob_bytes(right), *other_end = other + right->length;
    if (left->length == right->length && memcmp(one, other, left->length) == 0) {
        return true;
    }
    while (one < one_end && other < other_end) {
        one = skip_array_state(one);
        other = skip_array_state(other);
        size_t length = token_length(one);
        if (length != token_length(other) || memcmp(one, other, length) != 0) {
            return false;
        }
        one += length;
        other += length;
    }
    return one == one_end && other == other_end;
}
