/* The generated file sets, as far as daemon and agent must agree on them. */
#pragma once

/* Raise it with any change to their names, sizes or content: results of different versions are not
 * comparable. */
enum { FILE_SETS_VERSION = 1 };

static const char *const file_set_names[] = {"work", "iso", "program", 0};
