/* The routes that take in other programs' results. */
#pragma once

#include "daemon/http/call.h"

bool handle_read_import(struct call *call, struct lab_context *lab, struct error *error);
bool handle_store_import(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_imports(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_original(struct call *call, struct lab_context *lab, struct error *error);
