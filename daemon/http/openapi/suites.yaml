paths:
  /kinds:
    get:
      operationId: listKinds
      tags: [Suites]
      summary: List the kinds of test, with their metrics and verdicts
      responses:
        '200':
          description: The kinds.
          content: {application/json: {schema: {$ref: '#/components/schemas/KindList'}}}
  /suites:
    get:
      operationId: listSuites
      tags: [Suites]
      summary: List the built-in suites and the lab's own
      parameters: [{name: trace, in: query, description: Only those that replay this trace., schema: {type: string}}]
      responses:
        '200':
          description: The suites.
          content: {application/json: {schema: {$ref: '#/components/schemas/SuiteList'}}}
  /suites/{name}:
    get:
      operationId: getSuite
      tags: [Suites]
      summary: Get a suite's text, and its settings with the defaults filled in
      parameters:
        - {$ref: '#/components/parameters/name'}
        - {name: version, in: query, description: 'An earlier one, also of a deleted suite.', schema: {type: integer, minimum: 1}}
      responses:
        '200':
          description: The suite.
          content: {application/json: {schema: {$ref: '#/components/schemas/Suite'}}}
        '404': {$ref: '#/components/responses/NotFound'}
    put:
      operationId: putSuite
      tags: [Suites]
      summary: Save a suite, or a fio job file as one
      description: >-
        A changed text gets the next version. Built-in suites cannot be replaced. A job file is saved as the
        YAML that it becomes, and the parameters other than dry_run give its method.
      parameters:
        - {$ref: '#/components/parameters/name'}
        - {name: dry_run, in: query, description: Only check the text., schema: {type: boolean, default: false}}
        - {name: fills, in: query, description: 'For a job file: the writes of the whole drive at the start of a run.', schema: {type: string}}
        - {name: trim, in: query, description: 'For a job file: the choice to discard after them, true or false.', schema: {type: string}}
        - {name: pause, in: query, description: 'For a job file: the pause before each test.', schema: {type: string}}
        - {name: region, in: query, description: 'For a job file: the region of jobs without a size.', schema: {type: string}}
        - {name: duration, in: query, description: 'For a job file: the limit of jobs without a runtime.', schema: {type: string}}
        - {name: sample_interval, in: query, description: 'For a job file: the length of a sample.', schema: {type: string}}
        - {name: occupied, in: query, description: 'For a job file: the share of the drive that is full.', schema: {type: string}}
        - {name: repeats, in: query, description: 'For a job file: the times to run each test.', schema: {type: string}}
      requestBody:
        required: true
        content:
          application/yaml: {schema: {type: string}}
          text/plain: {schema: {type: string, description: A fio job file.}}
          application/json: {schema: {type: object}}
      responses:
        '200':
          description: The suite.
          content: {application/json: {schema: {$ref: '#/components/schemas/Suite'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
    delete:
      operationId: deleteSuite
      tags: [Suites]
      summary: Delete one of the lab's suites
      description: Runs keep their own copy.
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: It is deleted.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /suites/{name}/versions:
    get:
      operationId: listSuiteVersions
      tags: [Suites]
      summary: List a suite's versions, the newest first
      description: They outlive its deletion. To restore one, save its text again.
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200':
          description: The versions. A built-in suite has none.
          content: {application/json: {schema: {$ref: '#/components/schemas/SuiteVersionList'}}}
        '404': {$ref: '#/components/responses/NotFound'}
components:
  schemas:
    SuiteVersion:
      type: object
      optional: []
      properties:
        version: {type: integer}
        saved_at: {$ref: '#/components/schemas/Time'}
        author: {type: [string, 'null'], description: The name of the token that saved it.}
    SuiteVersionList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/SuiteVersion'}}
        next: {$ref: '#/components/schemas/Next'}
    SuiteSummary:
      type: object
      optional: []
      properties: &summary
        name: {type: string}
        title: {type: [string, 'null']}
        description: {type: [string, 'null']}
        built_in: {type: boolean}
        version: {type: [integer, 'null']}
        tests: {type: integer, description: How many it has.}
    Suite:
      type: object
      optional: [warnings, job_file_notes]
      properties:
        <<: *summary
        text: {type: string, description: As it was written.}
        resolved: {$ref: '#/components/schemas/ResolvedSuite'}
        warnings:
          $ref: '#/components/schemas/Remarks'
          description: 'In the reply to PUT: why it cannot be queued as the lab is, or what any drive would skip.'
        job_file_notes:
          type: array
          items: {type: string}
          description: 'In the reply to PUT of a fio job file: what was dropped, or is done otherwise than by fio.'
    ResolvedSuite:
      type: object
      description: A suite with its defaults filled in.
      additionalProperties: true
      properties:
        method: {$ref: '#/components/schemas/Facts'}
        tests:
          type: array
          items: {type: object, additionalProperties: true, optional: [], properties: {id: {type: string}, kind: {type: string}}}
        limits:
          type: array
          description: As in the suite, with numbers in base units and each value of `at` in a list.
          items: {$ref: '#/components/schemas/Facts'}
    SuiteList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/SuiteSummary'}}
        next: {$ref: '#/components/schemas/Next'}
    Metric:
      type: object
      optional: []
      properties:
        name: {type: string}
        title: {type: string}
        unit: {type: string, description: Empty for a count., examples: [IOPS, B/s, ns]}
        better: {type: [string, 'null'], enum: [higher, lower, null]}
        main: {type: boolean, description: Shown where there is room for only a few.}
    Kind:
      type: object
      optional: []
      properties:
        name: {type: string}
        title: {type: string}
        decimal: {type: boolean, description: Its figures are always shown in decimal units.}
        metrics: {type: array, items: {$ref: '#/components/schemas/Metric'}}
        verdicts:
          type: array
          items:
            type: object
            optional: []
            properties:
              name: {type: string}
              title: {type: string}
              words: {type: array, items: {type: string}, description: It may also be `undecided`.}
              word_titles: {type: object, additionalProperties: {type: string}, description: Each word as people read it.}
    KindList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Kind'}}
        next: {$ref: '#/components/schemas/Next'}
