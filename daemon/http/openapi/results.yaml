paths:
  /results/{id}:
    get:
      operationId: getResult
      tags: [Results]
      summary: Get a result with the list of its attempts
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The result.
          content: {application/json: {schema: {$ref: '#/components/schemas/Result'}}}
        '404': {$ref: '#/components/responses/NotFound'}
    patch:
      operationId: editResult
      tags: [Results]
      summary: Annotate, exclude or correct a result
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ResultChanges'}}}
      responses:
        '200':
          description: The result.
          content: {application/json: {schema: {$ref: '#/components/schemas/Result'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
components:
  schemas:
    ResultState: {type: string, enum: [pending, running, done, skipped, failed]}
    Result:
      type: object
      optional: [attempts, over_repeats]
      properties:
        id: {type: integer}
        run: {type: integer}
        test: {type: string}
        kind: {type: string}
        title: {type: string}
        point: {$ref: '#/components/schemas/Point'}
        headline: {type: boolean}
        definition: {$ref: '#/components/schemas/Definition'}
        deviations: {$ref: '#/components/schemas/Remarks'}
        state: {$ref: '#/components/schemas/ResultState'}
        reason: {type: [string, 'null'], description: Why it was skipped or has failed.}
        attempt: {type: integer}
        repeat: {type: integer, description: Counted from 1.}
        over_repeats:
          type: object
          description: On the first of several repeats, each metric's mean and its 95% interval.
          additionalProperties: {type: object, optional: [], properties: {n: {type: integer}, value: {type: number}, low: {type: number}, high: {type: number}}}
        pause_s: {type: [number, 'null'], description: How long the drive was really left alone before it.}
        flags: {$ref: '#/components/schemas/Remarks'}
        metrics:
          type: object
          description: With corrections applied. What could not be measured is absent or null. `/kinds` names them.
          additionalProperties: {type: [number, 'null']}
        verdicts: {type: object, additionalProperties: {type: string}}
        corrections:
          type: object
          description: By the name of a metric or verdict.
          additionalProperties:
            type: object
            optional: []
            properties:
              value: {type: [number, string]}
              computed: {type: [number, string, 'null']}
              note: {type: [string, 'null']}
        excluded: {type: boolean, description: Left out of comparisons.}
        note: {type: [string, 'null']}
        sentence: {type: [string, 'null'], description: 'The finding in words, with corrections applied.'}
        sentence_decimal: {type: [string, 'null'], description: The same in decimal units.}
        reasons:
          type: object
          description: By a metric's name, why it is absent, or why its value is not ranked.
          additionalProperties: {type: string}
        analysis_version: {type: [integer, 'null']}
        phases: {type: array, items: {$ref: '#/components/schemas/Phase'}}
        events: {type: array, items: {$ref: '#/components/schemas/ResultEvent'}}
        details: {$ref: '#/components/schemas/Details'}
        attempts:
          type: array
          description: Not within a run.
          items:
            type: object
            optional: []
            properties:
              id: {type: integer}
              attempt: {type: integer}
              state: {$ref: '#/components/schemas/ResultState'}
              reason: {type: [string, 'null']}
    ResultChanges:
      type: object
      properties:
        note: {type: [string, 'null']}
        excluded: {type: boolean}
        corrections:
          type: object
          description: By the name of a metric or verdict. Null takes a correction back.
          additionalProperties:
            type: [object, 'null']
            required: [value, note]
            properties:
              value: {type: [number, string]}
              note: {type: string}
