#include "daemon/lab/admin/store.h"

#include <stdatomic.h>

#include "daemon/lab/core/state.h"
#include "db/census.h"

json_t *lab_describe_store(struct lab_context *context, struct error *error)
{
    static const char *const states[] = {
        [ROOM_AMPLE] = "ok", [ROOM_LOW] = "low", [ROOM_SCARCE] = "low", [ROOM_NONE] = "full"};
    const struct reserve *reserve = &context->lab->reserve;
    int64_t store_bytes = 0;
    if (!db_measure_size(context->db, &store_bytes, error))
        return NULL;
    struct disk_space disk;
    reserve_measure(reserve, &disk);
    json_t *store = json_object();
    /* As the writer last found it, since the reserve may be lent at this moment. */
    enum room room = atomic_load(&context->lab->room);
    json_set_text(store, "state", states[room]);
    json_set_integer(store, "store_bytes", store_bytes);
    json_set_count(store, "disk_bytes", disk.size_bytes);
    json_set_count(store, "free_bytes", disk.free_bytes);
    json_set_count(store, "warning_bytes", reserve->warning_bytes);
    json_set_count(store, "reserve_bytes", reserve->held_bytes);
    return store;
}
