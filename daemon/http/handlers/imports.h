/* Imports, and the drives that they make. */
#pragma once

#include "daemon/http/call.h"

#define IMPORT_QUERY                                                                               \
    "model drive name kind capacity time_column time_unit speed_column unit block jobs decimal "   \
    "encoding create"

bool handle_read_import(struct call *call, struct lab_context *lab, struct error *error);
bool handle_store_import(struct call *call, struct lab_context *lab, struct error *error);
bool handle_preview_import(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_imports(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_original(struct call *call, struct lab_context *lab, struct error *error);

bool handle_merge_drive(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_drive(struct call *call, struct lab_context *lab, struct error *error);
