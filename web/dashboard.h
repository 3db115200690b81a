/* The dashboard as the daemon serves it: index.html, and the files that it names under "/". */
#pragma once

#include "proto/embedded.h"

extern const struct embedded_file dashboard_files[];
