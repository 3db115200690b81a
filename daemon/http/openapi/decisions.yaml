components:
  parameters:
    bench: {name: bench, in: query, description: A bench's name., schema: {type: string}}
    model: {name: model, in: query, description: A model's whole name., schema: {type: string}}
    firmware:
      name: firmware
      in: query
      description: A drive's present firmware; for a run, the one that it found.
      schema: {type: string}
    tag: {name: tag, in: query, description: A run has its own tags and its drive's., schema: {type: string}}
    target: {name: target, in: query, schema: {$ref: '#/components/schemas/Target'}}
    suite:
      name: suite
      in: query
      description: A suite's name. A drive matches a suite or a date if one of its runs does.
      schema: {type: string}
    since:
      name: since
      in: query
      description: >-
        A date in UTC, a time, or how long ago, such as `48h`. It is held against a run's end, or until then
        its order.
      schema: {type: string}
    until: {name: until, in: query, description: Like `since`. A date includes its day., schema: {type: string}}
  schemas:
    Acceptance: {type: string, enum: [pending, pass, fail, undecided]}
    AcceptanceOrNull:
      description: Null if the run has no limits, no test with a verdict that can fail it, and no wrong data.
      oneOf: [{$ref: '#/components/schemas/Acceptance'}, {type: 'null'}]
    Check:
      type: object
      description: >-
        A limit at one point of its test, a verdict that can fail a drive, or wrong data. Numbers are in base
        units.
      required: [outcome, title, required, found, required_decimal, found_decimal, reason, message, value]
      properties:
        outcome: {$ref: '#/components/schemas/Acceptance'}
        title: {type: string}
        required: {type: string, examples: ['at least 50,000 IOPS']}
        found: {type: string, examples: ['48,100 IOPS']}
        required_decimal: {type: string, description: 'The same in decimal units, such as MB/s.'}
        found_decimal: {type: string}
        reason: {type: [string, 'null'], description: Why it is undecided or pending.}
        message: {type: string, description: All of those in a sentence.}
        value:
          type: [number, string, 'null']
          description: The figure or the mean of its repeats, a verdict's word, or a health value or its rise.
        test: {type: string}
        point: {type: object, additionalProperties: true}
        result: {type: integer, description: The first of its repeats.}
        metric: {type: string}
        verdict: {type: string}
        health: {type: string}
        unit: {type: string}
        min: {type: number}
        max: {type: number}
        n: {type: integer}
        low: {type: number, description: With `high` the 95% interval of several repeats.}
        high: {type: number}
