/* What all objects share.
 *
 * A constructor returns one handle. Objects keep alive whatever they use, and queued commands keep alive whatever they
 * touch, so handles may be released in any order and at any time. Getters lend: their result lasts as long as the
 * object that was asked, unless it is retained.
 */
#ifndef OCLET_OBJECT_H
#define OCLET_OBJECT_H

#include <oclet/base.h>

OCLET_BEGIN_DECLS

/* Adds a handle to any object and returns the object. NULL passes through. */
OCLET_API void *oclet_retain(void *object);

/* Gives up a handle; NULL is ignored. It does not wait, except that releasing the very last handle of a context and
 * of all that was made from it closes the context, and that of a team waits for its tasks. */
OCLET_API void oclet_release(void *object);

/* The label given at creation, which errors and traces show, or "". */
OCLET_API const char *oclet_label(const void *object);

/* "buffer", "queue" and so on. */
OCLET_API const char *oclet_kind(const void *object);

/* The context that an object was made from; NULL for those that have none, such as devices and teams. */
OCLET_API oclet_context *oclet_context_of(const void *object);

OCLET_END_DECLS
#endif
