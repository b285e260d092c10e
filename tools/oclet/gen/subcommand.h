#pragma once

#include "../tool.h"

/* Starts oclet-gen, which is a program of its own so that no other command waits for libclang to load. */
extern const subcommand gen_subcommand;
