/* The names of fio's logs, such as write_bw.2.log. */
#pragma once

#include <stddef.h>

enum fio_log_kind { FIO_LOG_NONE, FIO_LOG_LATENCY, FIO_LOG_IOPS, FIO_LOG_BANDWIDTH };

struct fio_log_name {
    enum fio_log_kind kind;
    size_t stem_bytes; /* up to the job's number */
    long job;          /* 0 if it has none */
};

struct fio_log_name fio_log_name_read(const char *name);
