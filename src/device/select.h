#pragma once

#include <oclet/select.h>

/* Every match, best first, in an array for the caller to free. None is an error. */
oclet_status select_devices(const oclet_device_filter *filter, oclet_device ***matches, size_t *count);

/* The same, but a card that several platforms list is there only once. */
oclet_status select_cards(const oclet_device_filter *filter, oclet_device ***matches, size_t *count);
