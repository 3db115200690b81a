# What a result was measured with, and what its analysis found beside metrics and verdicts.
components:
  schemas:
    Point:
      type: object
      description: The settings that tell a result from its test's other results. Which are there depends on the kind.
      additionalProperties: true
      properties:
        <<: &load
          pattern: {type: string, enum: [random, sequential]}
          read_percent: {type: integer}
          block_bytes: {type: integer}
          depth: {type: integer, description: For each thread.}
          threads: {type: integer}
          region: &size {type: string, examples: [32GiB, 40%]}
          evict: *size
          duration: &time {type: string, examples: [40s, 15m]}
          pause: *time
          trace: {type: string}
          set: {type: string, description: The set of files.}
          filesystem: {type: string}
          stream: {type: string, description: 'workload: its name'}
          offered_iops: {type: integer, description: 'workload: in a sweep, the rate of the first stream that is swept'}
          offered_bytes_per_s: {type: integer, description: Likewise.}
        occupied_percent: {type: integer, description: 'How full the drive was; absent if it was empty.'}
        idle_ns: {type: integer, description: 'cache-recovery: the idle time between its two writes'}
        unit: {type: string, description: Of an imported figure that is of none of the lab's kinds.}
        better: {type: [string, 'null'], enum: [higher, lower, null], description: Of such a figure.}
    Definition:
      type: object
      description: >-
        All the settings of a result, each in one spelling. It is equal for results that can be compared. A
        setting that a later release added is left out while it has its default.
      additionalProperties: true
      properties:
        <<: *load
        kind: {type: string}
        source: {type: string, description: The program whose result was imported.}
        fills: {type: integer}
        occupied: {type: string, examples: [50%]}
        trim: {type: boolean}
        sample_interval: *time
        block: {type: [string, object], additionalProperties: true, examples: [4KiB]}
        size: *size
        idle: *time
        baseline: *time
        via: {type: string}
        files: {type: integer}
        passes: {type: integer}
        rounds: {type: integer}
        version: {type: [string, integer], description: Of CrystalDiskMark.}
        test: {type: string, description: Which steady-state test.}
        profile: {type: string}
        timing: {type: string}
        trace_hash: {type: [string, array], items: {type: [string, 'null']}, description: A list for a mean over traces.}
        set_version: {type: integer}
        share_preparation: {type: boolean}
        region_written: {type: boolean}
        streams:
          type: array
          description: 'workload: all that ran together, each with the keys that a suite gives a stream'
          items: {type: object, additionalProperties: true, optional: [], properties: {name: {type: string}}}
        rate: {type: string, examples: [20000iops, 50MiB/s], description: 'workload: of this stream'}
        flush_every: {type: integer}
        warm_up: *time
        precondition: {type: string, enum: [none, steady]}
    Phase:
      type: object
      description: A stretch of a step's samples that the analysis told apart. Times and bytes count from the step's start.
      optional: []
      properties:
        <<: &mark
          name: {type: string}
          title: {type: string}
          step: {type: [string, 'null']}
        from_ms: {type: integer}
        to_ms: {type: integer}
        from_bytes: {type: integer}
        to_bytes: {type: integer}
        bytes_per_s: {type: number}
        iops: &figure {type: [number, 'null']}
    ResultEvent:
      type: object
      description: A moment that the analysis marked, counted from its step's start.
      optional: []
      properties:
        <<: *mark
        t_ms: {type: integer}
        bytes: {type: integer}
    Details:
      type: object
      description: What else the analysis found. Each member is described with the kinds that have it.
      additionalProperties: true
      properties:
        written_bytes: {type: integer, description: 'linear-write, degradation, steady-state'}
        mean_bytes_per_s: {<<: *figure, description: 'linear-write, thermal'}
        low_bytes_per_s: {<<: *figure, description: 'linear-write: the 5th percentile past the cache'}
        high_bytes_per_s: {<<: *figure, description: 'linear-write: the 95th percentile past the cache'}
        dips: {type: integer, description: linear-write}
        floor_bytes_per_s: {<<: *figure, description: 'linear-write: the lowest dip'}
        period_s: {<<: *figure, description: 'linear-write: of a sawtooth'}
        cache: {type: string, description: 'degradation, steady-state: the shape of the cache'}
        cache_sizing:
          type: string
          enum: [static, dynamic, partly-dynamic, undecided]
          description: 'linear-write, degradation, cache-recovery: against the same test on an emptier drive'
        steady_reached: {type: boolean, description: 'degradation, steady-state'}
        consistency:
          type: array
          description: 'degradation, steady-state: how evenly each phase ran'
          items:
            type: object
            optional: []
            properties: {phase: {type: string}, iops: *figure, variation_percent: *figure, p1_iops: *figure, zero_s: *figure}
        states:
          type: array
          description: 'degradation: the speed in each state of the drive'
          items: {type: object, optional: [], properties: {name: {type: string}, title: {type: string}, iops: *figure}}
        trim_recovery_percent: {<<: *figure, description: degradation}
        idle_loss_percent: {<<: *figure, description: slc-read}
        evicted_loss_percent: {<<: *figure, description: slc-read}
        damage:
          type: array
          description: 'integrity: the first 1,000 damaged ranges, joined where they touch'
          items: {$ref: '#/components/schemas/DamagedRange'}
        damage_is_cut: {type: boolean, description: 'integrity: there are more ranges'}
        map: {$ref: '#/components/schemas/DamageMap'}
        failed_writes: {type: integer, description: 'integrity: with failed flushes'}
        worked_s: {type: number, description: 'endurance: without waits'}
        curves:
          type: object
          description: 'endurance: lists of one length, of `written_bytes` and of what is charted against it'
          additionalProperties: {type: array, items: {type: [number, 'null']}}
        death: {$ref: '#/components/schemas/Death'}
        discarded_bytes: {type: integer, description: trim-stall}
        baseline_bytes_per_s: {<<: *figure, description: trim-stall}
        command_s: {<<: *figure, description: 'trim-stall: how long the discard or deletion took'}
        throttle_c: {<<: *figure, description: 'thermal: where it slowed'}
        limit_c: {<<: *figure, description: 'thermal: the limit that the drive states'}
        passes_bytes_per_s: {type: array, items: *figure, description: crystal}
        best_pass: {type: string, description: 'crystal: the name of its step'}
        filesystem: {$ref: '#/components/schemas/FactsOrNull', description: 'crystal, files, trim-stall: how it was made and mounted'}
        files: {type: integer, description: files}
        set_bytes: {type: integer, description: files}
        archive_bytes: {type: integer, description: files}
        tracked: {type: string, description: 'steady-state: the metric that must settle'}
        rounds: {type: array, items: *figure, description: 'steady-state: that metric in each round'}
        window_from: {type: integer, description: 'steady-state: the first round that counts'}
        range_percent: {<<: *figure, description: steady-state}
        slope_percent: {<<: *figure, description: steady-state}
        purge: {type: [string, 'null'], description: 'steady-state: how the drive was purged'}
        fio_job: {type: [string, 'null'], description: An imported job's name.}
