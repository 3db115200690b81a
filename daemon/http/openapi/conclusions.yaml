paths:
  /results:
    get:
      operationId: searchResults
      tags: [Results]
      summary: List results across runs, the oldest first
      description: >-
        The latest attempt at each, with corrections applied, at most 1,000 a page. CSV has no pages: it has a line
        for each result, and a column for each setting of a point, each metric and each verdict.
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
        - {name: test, in: query, description: A test's id., schema: {type: string}}
        - {name: kind, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/ResultState'}}
        - {$ref: '#/components/parameters/suite'}
        - {$ref: '#/components/parameters/model'}
        - {$ref: '#/components/parameters/firmware'}
        - {$ref: '#/components/parameters/tag'}
        - {$ref: '#/components/parameters/bench'}
        - {$ref: '#/components/parameters/target'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {name: format, in: query, schema: {type: string, enum: [json, csv], default: json}}
      responses:
        '200':
          description: The results.
          content:
            application/json:
              schema:
                type: object
                optional: []
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/FoundResult'}}
                  next: {type: [string, 'null']}
            text/csv: {schema: {type: string}}
        '422': {$ref: '#/components/responses/Invalid'}
  /leagues:
    get:
      operationId: listLeagues
      tags: [Comparisons]
      summary: List the suites that have a league table
      description: '`GET /compare?league=SUITE` gives the table.'
      responses:
        '200':
          description: By the suite's name.
          content:
            application/json:
              schema:
                type: object
                optional: []
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/League'}}
                  next: {type: 'null'}
components:
  parameters:
    league:
      name: league
      in: query
      description: >-
        A suite, in place of `runs`: the newest finished run of every drive of one `target`, by default the first of
        real, stand-in and simulated that has any. More than 200 drives are grouped by model.
      schema: {type: string}
    with:
      name: with
      in: query
      description: With `league`, a run that stands in for its drive's newest, and gives the `target`.
      schema: {type: integer, minimum: 1}
    weights:
      name: weights
      in: query
      description: Of the score's parts, each 1 unless it is named.
      schema: {type: string, examples: ['sustained-writes:2,files:0']}
    form:
      name: form
      in: query
      description: The short form has the conclusions, the headline figures, one chart of each long test, and the method.
      schema: {type: string, enum: [full, short], default: full}
  schemas:
    FoundResult:
      allOf:
        - {$ref: '#/components/schemas/Result'}
        - type: object
          optional: []
          properties:
            drive: {type: integer}
            label: {type: string}
            model: {type: string}
            serial: {type: [string, 'null']}
            firmware: {type: [string, 'null']}
            capacity_bytes: {type: [integer, 'null']}
            bench: {type: [string, 'null']}
            target: {$ref: '#/components/schemas/Target'}
            suite: {type: string}
            ended_at: {type: [string, 'null'], format: date-time, description: Of its run.}
    League:
      type: object
      optional: []
      properties:
        suite: {type: string}
        drives: {type: integer, description: How many have finished it.}
    Score:
      type: object
      description: Of one run or group. The reference, or else the first one that has a score, has 100.
      optional: []
      properties:
        run: {type: integer}
        overall: {type: [number, 'null']}
        parts: {type: object, additionalProperties: {type: number}}
        place: {type: [integer, 'null'], description: One more than the number that are clearly better.}
        reason: {type: [string, 'null'], description: Why it has no score.}
        flagged: {type: array, items: {type: string}, description: The titles of counted figures that are flagged.}
        per_price: {type: [number, 'null'], description: The score over the price of a terabyte.}
        currency: {type: [string, 'null'], description: Values of `per_price` compare only within one.}
        best_buy: {type: boolean}
    ScorePart:
      type: object
      optional: []
      properties:
        name: {type: string, enum: [reads, writes, mixed, sustained-writes, files, applications]}
        title: {type: string}
        weight: {type: number}
        figures: {type: array, items: {type: string}, description: The titles of those that count.}
    Assessment:
      type: object
      optional: []
      properties:
        run: {type: integer}
        text: {type: string}
        strengths: {type: array, items: {$ref: '#/components/schemas/Statement'}}
        weaknesses: {type: array, items: {$ref: '#/components/schemas/Statement'}}
    Statement:
      type: object
      description: A claim, with the figure that it comes from.
      optional: []
      properties:
        text: {type: string}
        run: {type: integer}
        result: {type: integer}
        section: {type: string}
        chart: {type: [string, 'null']}
