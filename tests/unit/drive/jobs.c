#include "tests/unit/drive/jobs.h"

struct drive *jobs_start_drives(struct tree *tree)
{
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_plug_nvme(tree, 1, 2, "SERIAL2");
    tree->drives[0] = DRIVE;
    tree->drives[1] = NEIGHBOUR;
    tree_start(tree);
    return tree_drive(tree, DRIVE);
}

struct path jobs_begin(struct drive *drive, uint64_t id, uint64_t after_job)
{
    struct error error;
    json_auto_t *record = json_object();
    struct drive_job job = {id, after_job, .writes = true};
    assert_ok(drive_begin_job(drive, &job, record, &error) == DRIVE_STARTED, error);
    assert_int_equal(json_get_count(record, "pause_ns") > 0, after_job != 0);
    return jobs_text(json_object_get(record, "flags"));
}

void jobs_end(struct drive *drive)
{
    json_auto_t *record = json_object();
    drive_end_job(drive, false, record);
}

struct path jobs_text(const json_t *json)
{
    AUTO_FREE char *text = json_canonical(json);
    return path_format("%s", text);
}
