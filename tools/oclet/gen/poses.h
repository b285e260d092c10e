/* Other devices for Clang to pose as, to learn what in a program depends on the device. */
#pragma once

#include "bundle.h"

/* Each is a prologue for the program. */
typedef ARRAY(const char *) pose_list;

/* Finds none if the program's conditions ask nothing about the device. */
oclet_status poses_find(const bundle *files, pose_list *poses);
