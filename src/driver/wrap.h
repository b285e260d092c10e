/* For writing a function around each call in calls.def.
 *
 * A call's parameters are a sequence, such as (NUMBER, size_t, bytes) (ADDRESS, void *, host). The first word of each
 * says how call_log.c shows it. */
#pragma once

#include "driver/driver.h"

/* A call's habits. */
enum {
    TAKES_TURN = 1, /* it makes, counts or builds objects (turn.h) */
    MAY_BLOCK = 2,  /* it may take long, or never return */
};

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *user);
typedef void(CL_CALLBACK *context_callback)(const char *message, const void *detail, size_t bytes, void *user);

// clang-format off
#define QUEUE (ADDRESS, cl_command_queue, queue)
#define WAIT_LIST (UNSHOWN, cl_uint, wait_count) (EVENT_LIST, const cl_event *, waits)
#define EVENTS WAIT_LIST (NEW_EVENT, cl_event *, done)
#define ERROR_CODE (CODE, cl_int *, error)
#define TRIPLE(name) (THREE_SIZES, const size_t *, name)
#define PITCHES(of) (NUMBER, size_t, of##_row_pitch) (NUMBER, size_t, of##_slice_pitch)
#define LISTING(type, name) (NUMBER, cl_uint, capacity) (ADDRESS, type, name) (FOUND, cl_uint *, found)
#define PROPERTY (HEX, cl_uint, property) (NUMBER, size_t, capacity) (ANSWER, void *, value) (FOUND, size_t *, bytes)
// clang-format on

/* FOR_EACH(NAME, sequence) needs NAME_A and NAME_B, which each take one entry and end with the other's name, and
 * NAME_A_END and NAME_B_END, which are empty. */
#define FOR_EACH(macro, sequence) FINISH_(macro##_A sequence)
#define FINISH_(...) FINISH_NOW_(__VA_ARGS__)
#define FINISH_NOW_(...) __VA_ARGS__##_END
#define ALL_BUT_FIRST_(...) REST_(__VA_ARGS__)
#define REST_(first, ...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarators
#define PARAMETERS_OF(sequence) ALL_BUT_FIRST_(~FOR_EACH(PARAMETER, sequence))
#define PARAMETER_A(form, type, name) , type name PARAMETER_B
#define PARAMETER_B(form, type, name) , type name PARAMETER_A
#define PARAMETER_A_END
#define PARAMETER_B_END

#define ARGUMENTS_OF(sequence) ALL_BUT_FIRST_(~FOR_EACH(ARGUMENT, sequence))
#define ARGUMENT_A(form, type, name) , name ARGUMENT_B
#define ARGUMENT_B(form, type, name) , name ARGUMENT_A
#define ARGUMENT_A_END
#define ARGUMENT_B_END

/* By the kind of result: what goes before the call, and the last statement. */
#define KEEP_STATUS(type) type result =
#define KEEP_OBJECT(type) type result =
#define KEEP_NOTHING(type)
#define RETURN_STATUS return result
#define RETURN_OBJECT return result
#define RETURN_NOTHING return
// NOLINTEND(bugprone-macro-parentheses)
