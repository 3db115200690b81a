/* What a simulated drive is made of, read from YAML. A profile holds no pointers. Its quantities
 * are bytes, seconds, °C and shares from 0 to 1. */
#pragma once

#include <stddef.h>

#include "proto/damage.h"
#include "proto/embedded.h"
#include "proto/error.h"
#include "proto/text.h"

/* One way of taking writes, at its best. */
struct write_mode {
    double bytes_per_s; /* of large requests */
    double iops;        /* of random 4 KiB requests */
    double jitter;      /* how uneven random writes are, as a standard deviation */
};

enum refolding { REFOLD_NEVER, REFOLD_RANDOM, REFOLD_ALWAYS };

struct profile {
    char name[NAME_MAX_BYTES + 1];
    char title[96];
    char description[256];
    char revision[9]; /* a hash of its text */
    double capacity_bytes;
    double noise;
    double mixed_penalty;

    struct {
        double bytes_per_s, iops, latency_s;
    } read;
    struct {
        struct write_mode mode;
        double latency_s, unbuffered_latency_s;
    } write;
    struct {
        struct write_mode mode;
        double static_bytes, dynamic_bytes;
        double random_yield;
        double read_latency_s;
        bool keeps_copies;
    } cache;
    struct {
        struct write_mode mode;
        double bytes; /* the last part of the cache */
    } second_stage;
    struct {
        double bytes_per_s, batch_bytes;
        bool when_idle;
        enum refolding under_load;
    } folding;
    struct {
        double iops, jitter, reserve_bytes;
    } collection;
    struct {
        double every_bytes, length_s, speed;
    } dips;
    struct {
        double per_bytes, stop_s, slowdown_s, speed;
    } trim;
    struct {
        double idle_c; /* 0 without a sensor */
        double reading_c, writing_c, time_constant_s;
        double limit_c; /* 0 if it never throttles */
        double throttled_speed;
    } heat;
    struct {
        double life_bytes; /* all three of the flash's writes; 0 for never */
        double errors_bytes, death_bytes;
    } wear;
    struct {
        enum damage_kind kind;
        double offset_bytes, length_bytes;
        double after_idle_s;
    } damage;
    struct {
        double real_bytes; /* 0 for a genuine drive */
        bool wraps;        /* else it drops the rest */
    } counterfeit;
};

/* The built-in ones, each NAME.yaml. */
extern const struct embedded_file profile_files[];

bool profile_parse(const char *name, const char *text, size_t size, struct profile *profile,
                   struct error *error);
/* A built-in profile's name, or else a file. */
bool profile_load(const char *name_or_path, struct profile *profile, struct error *error);
