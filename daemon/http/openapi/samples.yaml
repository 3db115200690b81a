paths:
  /results/{id}/samples:
    get:
      operationId: listSamples
      tags: [Results]
      summary: List the samples of a result's measured steps
      parameters:
        - &id {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
        - &step {name: step, in: query, description: Only the steps of this name., schema: {type: string}}
        - &from {name: from_ms, in: query, description: Only samples that end later in their step., schema: {type: integer, minimum: 0}}
        - &to {name: to_ms, in: query, description: Only samples that end no later in their step., schema: {type: integer, minimum: 0}}
        - name: points
          in: query
          description: >-
            In place of pages: merge neighbours until there are no more than this, or two for each step. A merged
            sample has `lowest` and `highest`.
          schema: {type: integer, minimum: 2, maximum: 2000}
      responses:
        '200':
          description: The samples, in order.
          content: {application/json: {schema: {$ref: '#/components/schemas/SampleList'}}}
        '404': &notFound {$ref: '#/components/responses/NotFound'}
        '422': &invalid {$ref: '#/components/responses/Invalid'}
  /results/{id}/samples.csv:
    get:
      operationId: getSamplesCsv
      tags: [Results]
      summary: Get a result's raw samples as CSV
      parameters: &range [*id, *step, *from, *to]
      responses:
        '200': {description: 'A line for each sample, streamed.', content: &csv {text/csv: {schema: {type: string}}}}
        '404': *notFound
        '422': *invalid
  /runs/{id}/samples:
    get:
      operationId: getRunSamples
      tags: [Results]
      summary: Get the samples of all of a run's results
      parameters: *range
      responses:
        '200':
          description: Those of the latest attempt of each, in suite order. They are streamed, all in one page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunSampleList'}}}
        '404': *notFound
        '422': *invalid
  /runs/{id}/samples.csv:
    get:
      operationId: getRunSamplesCsv
      tags: [Results]
      summary: Get the samples of all of a run's results as CSV
      parameters: *range
      responses:
        '200': {description: 'A line for each sample, with its result, test and title. It is streamed.', content: *csv}
        '404': *notFound
        '422': *invalid
components:
  schemas:
    Sample:
      type: object
      description: >-
        With no completions its latencies are null. A merged one has the sums of its samples, and the highest of their
        percentiles, maxima and temperatures.
      optional: [temperatures_c, lowest, highest]
      properties: &sample
        step: {type: string}
        t_ms: {type: number, description: 'The end of the interval, from the start of its step.'}
        time:
          $ref: '#/components/schemas/TimeOrNull'
          description: >-
            That moment on the bench's wall clock, or on a simulated drive's own. Null if it was imported, or measured
            by an agent of the first release.
        interval_ms: {type: number}
        read_ios: {type: integer}
        write_ios: {type: integer}
        read_bytes: {type: integer}
        write_bytes: {type: integer}
        iops: {type: number}
        bytes_per_s: {type: number}
        latency_mean_ns: {type: [number, 'null']}
        latency_p99_ns: {type: [number, 'null']}
        latency_max_ns: {type: [number, 'null']}
        temperature_c: {type: [number, 'null']}
        temperatures_c: {type: array, items: {type: number}, description: 'Each sensor, the main figure first.'}
        lowest: {$ref: '#/components/schemas/SampleExtremes'}
        highest: {$ref: '#/components/schemas/SampleExtremes'}
    SampleExtremes:
      type: object
      description: Of the samples that were merged into one.
      optional: []
      properties:
        iops: {type: [number, 'null']}
        bytes_per_s: {type: [number, 'null']}
        latency_mean_ns: {type: [number, 'null']}
        temperature_c: {type: [number, 'null']}
    SampleList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Sample'}}
        next: {$ref: '#/components/schemas/Next'}
    RunSample:
      type: object
      optional: [temperatures_c, lowest, highest]
      properties:
        <<: *sample
        result: {type: integer}
        test: {type: string}
        title: {type: string}
    RunSampleList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RunSample'}}
        next: {$ref: '#/components/schemas/Next'}
