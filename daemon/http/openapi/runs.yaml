paths:
  /runs:
    get:
      operationId: listRuns
      tags: [Runs]
      summary: List runs, the newest first
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
        - {name: drive, in: query, description: A drive's id., schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/bench'}
        - {$ref: '#/components/parameters/model'}
        - {$ref: '#/components/parameters/firmware'}
        - {$ref: '#/components/parameters/tag'}
        - {$ref: '#/components/parameters/target'}
        - {$ref: '#/components/parameters/suite'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {name: acceptance, in: query, schema: {$ref: '#/components/schemas/Acceptance'}}
        - name: state
          in: query
          description: '`active` is queued, running or held.'
          schema: {type: string, enum: [queued, running, held, done, failed, cancelled, active]}
        - name: attention
          in: query
          description: Only runs that failed, or failed their acceptance, and that nobody has acknowledged.
          schema: {type: boolean, default: false}
        - name: search
          in: query
          description: >-
            Words to find in its number, suite, note, bench, labels or tags, or its drive's model, serial, firmware or
            interface, in any order and letter case.
          schema: {type: string}
      responses:
        '200':
          description: The runs, without their results.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummaryList'}}}
    post:
      operationId: submitRuns
      tags: [Runs]
      summary: Queue a suite on drives, which erases them
      description: >-
        422 if the suite is below the lab's policy and `nonstandard` is not set; 409 for a refused drive, or if the
        suite is not at `suite_version`.
      parameters:
        - name: Idempotency-Key
          in: header
          description: The same order with the same key gives the same runs, and queues nothing more.
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
      responses:
        '200':
          description: For a dry run, the plan for each drive.
          content: {application/json: {schema: {$ref: '#/components/schemas/PlanList'}}}
        '201':
          description: One run a drive, in the order given.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunList'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /runs/{id}:
    get:
      operationId: getRun
      tags: [Runs]
      summary: Get a run with its results
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        '404': {$ref: '#/components/responses/NotFound'}
    patch:
      operationId: editRun
      tags: [Runs]
      summary: Change a run's priority, note, label or tags
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/RunChanges'}}}
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
    delete:
      operationId: deleteRun
      tags: [Runs]
      summary: Delete a run that has ended, with its results and samples
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '204': {description: It is deleted.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /runs/{id}/timeline:
    get:
      operationId: getTimeline
      tags: [Runs]
      summary: List a run's preparations, pauses and measurements
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: What was done, and what is planned.
          content: {application/json: {schema: {$ref: '#/components/schemas/Timeline'}}}
        '404': {$ref: '#/components/responses/NotFound'}
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: Cancel a run, keeping its finished results
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /runs/{id}/hold:
    post:
      operationId: holdRun
      tags: [Runs]
      summary: Hold a run until it is resumed
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /runs/{id}/resume:
    post:
      operationId: resumeRun
      tags: [Runs]
      summary: Resume a held run
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /runs/{id}/acknowledge:
    post:
      operationId: acknowledgeRun
      tags: [Runs]
      summary: Acknowledge that a run failed, or failed its acceptance
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /runs/{id}/analyse:
    post:
      operationId: analyseRun
      tags: [Runs]
      summary: Compute a run's metrics and verdicts again from its samples
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSummary'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
components:
  schemas:
    RunState: {type: string, enum: [queued, running, held, done, failed, cancelled]}
    Waiting:
      type: object
      description: Why none of a run's jobs is executing.
      optional: []
      properties:
        reason: {type: string, enum: [pause, slot, drive, agent, hold]}
        remaining_s: {type: [number, 'null'], description: 'Of a pause. For a simulated drive, on its own clock.'}
        message: {type: string}
    RunSummary:
      type: object
      optional: []
      properties: &summary
        id: {type: integer}
        drive: {type: integer}
        label: {type: string, description: 'Its drive''s, and then its own: "Alpha 500, with heatsink".'}
        own_label: {type: [string, 'null']}
        model: {type: string}
        serial: {type: string}
        interface: {type: string}
        tags: {type: array, items: {type: string}, description: Its drive's and its own.}
        own_tags: {type: array, items: {type: string}}
        acceptance: {$ref: '#/components/schemas/AcceptanceOrNull'}
        baseline: {type: [integer, 'null'], description: The run that its limits refer to.}
        firmware: {type: [string, 'null'], description: As the run found it.}
        capacity_bytes: {type: [integer, 'null']}
        bench: {type: [string, 'null']}
        target: {$ref: '#/components/schemas/Target'}
        suite: {type: string}
        suite_version: {type: [integer, 'null'], description: Null for a built-in suite.}
        state: {$ref: '#/components/schemas/RunState'}
        error: {type: [string, 'null']}
        priority: {type: integer, description: Higher goes first.}
        note: {type: [string, 'null']}
        submitter: {type: [string, 'null'], description: The name of the token that queued it.}
        standard: {type: boolean, description: Whether it meets the lab's policy.}
        deviations: {$ref: '#/components/schemas/Remarks'}
        waiting: {oneOf: [{$ref: '#/components/schemas/Waiting'}, {type: 'null'}]}
        progress: {type: [number, 'null'], minimum: 0, maximum: 1}
        remaining_s: {type: [number, 'null'], description: An estimate.}
        current:
          type: [object, 'null']
          optional: []
          properties:
            test: {type: [string, 'null']}
            title: {type: [string, 'null']}
            step: {type: [string, 'null']}
        write_bytes: {type: [integer, 'null'], description: Its plan's estimate of what it would write.}
        written_bytes:
          type: integer
          description: What it has really written, with preparations and void attempts. It grows as each step ends.
        needs_attention: {type: boolean, description: 'It failed, or failed its acceptance, and is not acknowledged.'}
        acknowledged_by: {type: [string, 'null']}
        acknowledged_at: {$ref: '#/components/schemas/TimeOrNull'}
        created_at: {$ref: '#/components/schemas/Time'}
        started_at: {$ref: '#/components/schemas/TimeOrNull'}
        ended_at: {$ref: '#/components/schemas/TimeOrNull'}
    RunSummaryList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RunSummary'}}
        next: {$ref: '#/components/schemas/Next'}
    Run:
      type: object
      optional: []
      properties:
        <<: *summary
        results:
          type: array
          description: In suite order, the latest attempt of each.
          items: {$ref: '#/components/schemas/Result'}
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
        spec: {$ref: '#/components/schemas/SpecSheet'}
        resolved_suite: {oneOf: [{$ref: '#/components/schemas/ResolvedSuite'}, {type: 'null'}]}
        bench_facts: {$ref: '#/components/schemas/FactsOrNull'}
        drive_facts: {$ref: '#/components/schemas/FactsOrNull'}
        health:
          type: object
          optional: []
          properties:
            before: {oneOf: [{$ref: '#/components/schemas/Health'}, {type: 'null'}]}
            after: {oneOf: [{$ref: '#/components/schemas/Health'}, {type: 'null'}]}
            differences: {type: object, additionalProperties: {type: number}}
            changes:
              type: array
              description: The values that mean the same on every drive and have changed; first those that got worse.
              items: {$ref: '#/components/schemas/HealthChange'}
    Health:
      type: object
      description: The drive's own counters, or why they could not be read.
      additionalProperties: true
      properties:
        values: {type: object, additionalProperties: {type: number}}
        reason: {type: string}
    RunList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next: {$ref: '#/components/schemas/Next'}
    Order:
      type: object
      required: [suite, drives]
      properties:
        suite: {type: string, examples: [review-2018]}
        suite_version: {type: integer, description: 'As a plan gave it, so that nothing else is queued than was looked at.'}
        drives: {type: array, minItems: 1, items: {type: integer}}
        nonstandard: {type: boolean, default: false, description: Run it although it is below the lab's policy.}
        dry_run: {type: boolean, default: false, description: Only plan it.}
        priority: {type: integer, default: 0}
        hold: {type: boolean, default: false, description: Queue it held.}
        repeats: {type: integer, minimum: 1, maximum: 100, description: 'For every test, whatever the suite says.'}
        baseline: {type: integer, description: 'A run that has ended, for limits such as `95% of baseline`.'}
        note: {type: [string, 'null']}
    RunChanges:
      type: object
      properties:
        priority: {type: integer}
        label: {type: [string, 'null'], description: Its own.}
        tags: {type: [array, 'null'], items: {type: string}, description: Its own.}
        note: {type: [string, 'null']}
    Plan:
      type: object
      optional: []
      properties:
        drive: {type: integer}
        label: {type: string}
        model: {type: string}
        serial: {type: string}
        path: {type: [string, 'null']}
        bench: {type: [string, 'null']}
        target: {$ref: '#/components/schemas/Target'}
        suite: {type: string}
        suite_version: {type: integer, description: 0 for a built-in suite.}
        standard: {type: boolean}
        deviations: {$ref: '#/components/schemas/Remarks'}
        expected_s: {type: number}
        write_bytes: {type: integer}
        tbw_percent: {type: [number, 'null'], description: The share of its rated endurance that the run would use.}
        warning: {type: [string, 'null'], description: That the run wears the drive out or destroys it.}
        open_ended: {type: boolean, description: It goes on until the drive dies. The estimates count its first cycle.}
        estimate:
          type: object
          description: What its times and volumes rest on.
          optional: []
          properties:
            basis: {type: string, enum: [drive, model, spec-sheet, interface]}
            runs: {type: array, items: {type: integer}, description: The earlier runs of the drive or its model.}
            message: {type: string}
        trials: {type: array, items: {$ref: '#/components/schemas/PlannedTrial'}}
    PlannedTrial:
      type: object
      optional: []
      properties:
        test: {type: string}
        kind: {type: string}
        title: {type: string}
        skipped: {type: [string, 'null'], description: Why it cannot run on this drive.}
        jobs:
          type: array
          items:
            type: object
            optional: []
            properties:
              pause_s: {type: number, description: Before this job.}
              measures: {type: boolean}
              cycles: {type: boolean, description: 'It is done again and again, and its estimates are for all of that.'}
              open_ended: {type: boolean, description: 'Its cycles have no end, and its estimates are for one.'}
              expected_s: {type: number}
              write_bytes: {type: integer}
              steps:
                type: array
                description: As the agent protocol has them.
                items: {type: object, additionalProperties: true, optional: [], properties: {name: {type: string}, kind: {type: string}}}
    PlanList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Plan'}}
        next: {$ref: '#/components/schemas/Next'}
    TimelineItem:
      type: object
      optional: []
      properties:
        trial: {type: integer}
        test: {type: string}
        title: {type: string}
        attempt: {type: integer}
        phase: {type: string, enum: [prepare, pause, measure]}
        state: {type: string, enum: [done, running, pending, spoiled, interrupted, failed, cancelled]}
        start_s: {type: number, description: 'On the drive''s own clock, with the items end to end.'}
        length_s: {type: number}
        planned_s: {type: number}
        started_at: {$ref: '#/components/schemas/TimeOrNull'}
        error: {type: [string, 'null']}
        steps:
          type: array
          items:
            type: object
            optional: []
            properties:
              name: {type: string}
              kind: {type: string}
              elapsed_s: {type: [number, 'null']}
              read_bytes: {type: [integer, 'null']}
              write_bytes: {type: [integer, 'null']}
              facts: {$ref: '#/components/schemas/FactsOrNull'}
    Timeline:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/TimelineItem'}}
        next: {$ref: '#/components/schemas/Next'}
