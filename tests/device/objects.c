/* The list of live handles, so that a stale or foreign one is caught. */
#include "parts.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Handles that a reset destroyed are kept, so that no new one gets the same address. */
static struct object *alive, *destroyed;
static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;

void *object_create(const struct object *fields, size_t size) {
    struct object *object = calloc(1, size);
    if (!object)
        abort();
    memcpy(object, fields, sizeof *fields);
    pthread_mutex_lock(&listing);
    object->next = alive;
    alive = object;
    pthread_mutex_unlock(&listing);
    tally(&tallies.objects, 1);
    return object;
}

static struct object **link_to(const struct object *object) {
    struct object **link = &alive;
    while (*link && *link != object)
        link = &(*link)->next;
    return link;
}

static struct object *if_alive(void *handle) {
    pthread_mutex_lock(&listing);
    struct object *object = *link_to(handle);
    pthread_mutex_unlock(&listing);
    return object;
}

void *object_check(void *handle, enum object_kind kind) {
    struct object *object = if_alive(handle);
    require(object && object->kind == kind, "a handle is alive and of the right kind");
    require_entered(object->device);
    return object;
}

struct object *object_find(void *handle, enum object_kind kind, const struct device *device) {
    require_entered(device);
    struct object *object = if_alive(handle);
    return object && object->kind == kind && object->device == device ? object : NULL;
}

static bool covers(const struct object *object, const void *start, size_t bytes) {
    return (uintptr_t)start >= (uintptr_t)object->data &&
           (uintptr_t)start + bytes <= (uintptr_t)object->data + object->bytes;
}

struct object *object_covering(enum object_kind kind, const void *start, size_t bytes) {
    pthread_mutex_lock(&listing);
    struct object *object = alive;
    while (object && !(object->kind == kind && covers(object, start, bytes)))
        object = object->next;
    pthread_mutex_unlock(&listing);
    return object;
}

static void destroy(struct object *object) {
    pthread_mutex_lock(&listing);
    *link_to(object) = object->next;
    pthread_mutex_unlock(&listing);
    if (object->destroy)
        object->destroy(object);
    tally(&tallies.objects, -1);
}

void object_release(struct object *object) {
    destroy(object);
    free(object);
}

void objects_reset(void) {
    require(tallies.queued == 0, "no work outlives its call");
    while (alive) {
        struct object *object = alive;
        destroy(object);
        object->next = destroyed;
        destroyed = object;
    }
}
