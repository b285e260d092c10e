/* The one path that every command takes. */
#pragma once

#include "queue/hazard.h"

/* Orders the command after its wait list and its hazards, and issues it. If `issued` is given, it receives a reference.
 * The queue and the objects have been checked by the caller; `sync`, which may be NULL, is checked here.
 *
 * Under OCLET_SYNC, the status is also that of the command, if it has an inspector or `issued` is NULL. */
oclet_status submit(oclet_queue *queue, const command_desc *desc, const oclet_sync *sync, command **issued);

/* Submits, waits, and returns the command's failure. */
oclet_status submit_and_wait(oclet_queue *queue, const command_desc *desc, const oclet_sync *sync);

/* As submit, for a caller that holds the mutex. It neither waits nor tries again. */
oclet_status submit_locked(oclet_queue *queue, const command_desc *desc, command **issued);

/* Runs the resource's first command now, if it still has one, and waits for it. */
oclet_status submit_first_command(oclet_queue *queue, resource *target);
