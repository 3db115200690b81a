paths:
  /results/{id}/cycles:
    get:
      operationId: listCycles
      tags: [Results]
      summary: List what became of each cycle of an endurance test
      description: Empty for a result of another kind.
      parameters: [{$ref: '#/components/parameters/id'}, {$ref: '#/components/parameters/after'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200':
          description: The entries, oldest first.
          content: {application/json: {schema: {$ref: '#/components/schemas/CycleList'}}}
        '404': {$ref: '#/components/responses/NotFound'}
  /drives/{id}/health:
    get:
      operationId: getDriveHealth
      tags: [Drives]
      summary: Get a drive's health over all its runs
      description: It is read as a run starts and ends, and after each cycle. Of a test's cycles about 128 are given.
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The readings, oldest first.
          content: {application/json: {schema: {$ref: '#/components/schemas/HealthHistory'}}}
        '404': {$ref: '#/components/responses/NotFound'}
components:
  schemas:
    HealthValues: {type: object, description: By name., additionalProperties: {type: number}}
    HealthValue:
      type: object
      description: One of the values that mean the same on every drive.
      optional: []
      properties: &health-value
        name: {type: string, examples: [percent_used]}
        title: {type: string}
        unit: {type: string, enum: ['', B, '%', °C]}
        worse: {type: [string, 'null'], enum: [higher, lower, null]}
    HealthChange:
      type: object
      optional: []
      properties:
        <<: *health-value
        before: {type: number}
        after: {type: number}
        worsened: {type: boolean}
    HealthHistory:
      type: object
      optional: []
      properties:
        values: {type: array, description: Those that any reading has., items: {$ref: '#/components/schemas/HealthValue'}}
        readings:
          type: array
          items:
            type: object
            optional: []
            properties:
              time: {$ref: '#/components/schemas/Time'}
              run: {type: integer}
              values: {$ref: '#/components/schemas/HealthValues'}
    Cycle:
      type: object
      description: A cycle, a try at one, the preparation or the drive's death. Totals run from the start of the test.
      optional: []
      properties:
        id: {type: integer, description: Counted from 1 in each test.}
        end: {type: string, enum: [prepared, done, cut-short, failed, unplugged, died]}
        time: {$ref: '#/components/schemas/Time'}
        cycles: {type: integer, description: The total that were done.}
        written_bytes: {type: integer, description: The total.}
        worked_s: {type: number, description: 'The total, without waits.'}
        errors: {type: integer, description: The total of cycles in which the drive failed a request or gave wrong data.}
        bytes_per_s: {type: [number, 'null'], description: Of this cycle's writes.}
        damaged_bytes: {type: integer, description: That this cycle's checks found.}
        health: {$ref: '#/components/schemas/HealthValues'}
        cause: {type: [string, 'null'], description: Unless it went to its end.}
        kernel_messages: {type: array, items: {type: string}}
    CycleList:
      type: object
      optional: []
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Cycle'}}
        next: {$ref: '#/components/schemas/Next'}
    DamageKind: {type: string, enum: [corrupt, stale, misplaced, unreadable]}
    DamagedRange:
      type: object
      optional: []
      properties:
        offset_bytes: {type: integer}
        length_bytes: {type: integer}
        kind: {$ref: '#/components/schemas/DamageKind'}
    DamageMap:
      type: object
      description: 'integrity: the region in up to 512 equal cells. It counts all damage, however much there is.'
      optional: []
      properties:
        length_bytes: {type: integer}
        cell_bytes: {type: integer}
        cells:
          type: object
          description: For each kind of damage that was found, its bytes in each cell.
          additionalProperties: {type: array, items: {type: integer}}
    Death:
      type: object
      description: 'endurance: what is known of the end of a drive that died'
      optional: []
      properties:
        how: {type: string}
        last_error: {type: [string, 'null']}
        time: {$ref: '#/components/schemas/Time'}
        kernel_messages: {type: array, items: {type: string}}
        health: {$ref: '#/components/schemas/HealthValues'}
