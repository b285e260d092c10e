/* Intrusive doubly linked lists. An empty list is {0}. */
#pragma once

#include "base/util.h"

typedef struct list_link {
    struct list_link *previous, *next;
} list_link;

typedef struct linked_list {
    list_link *first, *last;
    size_t count;
} linked_list;

static inline void list_append(linked_list *items, list_link *link) {
    *link = (list_link){.previous = items->last};
    *(items->last ? &items->last->next : &items->first) = link;
    items->last = link;
    items->count++;
}

static inline void list_remove(linked_list *items, list_link *link) {
    *(link->previous ? &link->previous->next : &items->first) = link->next;
    *(link->next ? &link->next->previous : &items->last) = link->previous;
    *link = (list_link){0};
    items->count--;
}

static inline void *list_item_(list_link *link, size_t offset) {
    return link ? (char *)link - offset : NULL;
}

/* The item that holds `link` as its `member`, or NULL for a NULL link. */
#define LIST_ITEM(link, type, member) ((type *)list_item_(link, offsetof(type, member)))

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarators */
#define LIST_FOR_EACH(type, item, items, member)                                                                       \
    for (type *item = LIST_ITEM((items)->first, type, member); item; item = LIST_ITEM(item->member.next, type, member))
/* NOLINTEND(bugprone-macro-parentheses) */
