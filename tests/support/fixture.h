#pragma once

/* Undoes what the test_* functions of test.h made. Returns 0, or -1 if the context did not close cleanly. */
int fixture_reset(void);
