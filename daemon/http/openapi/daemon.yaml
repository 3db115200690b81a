paths:
  /events:
    get:
      operationId: streamEvents
      tags: [Daemon]
      summary: Follow the benches and drives
      description: Server-sent events named `lab`, about one a second, each with a LabEvent as its data.
      responses:
        '200':
          description: The stream. It ends when the token is revoked or the daemon stops.
          content: {text/event-stream: {schema: {type: string}}}
  /store:
    get:
      operationId: getStore
      tags: [Daemon]
      summary: Get the size of the store and the room on its disk
      responses:
        '200':
          description: The figures of this moment.
          content: {application/json: {schema: {$ref: '#/components/schemas/Store'}}}
  /backup:
    get:
      operationId: getBackup
      tags: [Daemon]
      summary: Download a copy of the store
      responses:
        '200':
          description: An SQLite database, as the store was at one moment.
          content: {application/vnd.sqlite3: {}}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Daemon]
      summary: Get the lab's and the daemon's metrics for Prometheus
      description: It is also served as `/metrics` at the root.
      responses:
        '200':
          description: The text exposition format.
          content: {text/plain: {schema: {type: string}}}
  /openapi.json:
    get:
      operationId: getOpenApi
      tags: [Daemon]
      summary: Get this document
      responses:
        '200':
          description: OpenAPI 3.1.
          content: {application/json: {schema: {type: object}}}
webhooks:
  notice:
    post:
      operationId: takeNotice
      summary: A run is done or has failed, a bench is lost, or the disk runs low
      description: Sent to the daemon's `webhook`. No answer, 408, 429 and 5xx are tried again, four times at most.
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Notice'}}}
      responses:
        2XX: {description: It is delivered.}
components:
  schemas:
    LabEvent:
      type: object
      required: [time, revision, full, benches, drives]
      properties:
        time: {$ref: '#/components/schemas/Time'}
        revision: {type: integer, description: Changes when anything but samples is stored.}
        full: {type: boolean, description: 'Whether `drives` has them all, or only those that changed.'}
        benches: {type: array, items: {$ref: '#/components/schemas/Bench'}}
        drives: {type: array, items: {$ref: '#/components/schemas/Drive'}}
    Store:
      type: object
      optional: []
      properties:
        state:
          type: string
          enum: [ok, low, full]
          description: While it is full, runs can be read, held, cancelled and deleted; other changes get 503.
        store_bytes: {type: integer}
        disk_bytes: {type: integer}
        free_bytes: {type: integer}
        warning_bytes: {type: integer, description: With less free than this it is low.}
        reserve_bytes: {type: integer, description: What the daemon holds back for a full disk.}
    Notice:
      type: object
      required: [id, event, time, text]
      properties:
        id: {type: string, description: The same in each attempt.}
        event: {type: string, enum: [run-done, run-failed, run-held, bench-lost, disk-low, disk-full]}
        time: {$ref: '#/components/schemas/Time'}
        text: {type: string, description: The notice as a sentence.}
        bench: {type: string}
        free_bytes: {type: integer}
        run:
          type: object
          properties:
            id: {type: integer}
            drive: {type: integer}
            label: {type: string}
            suite: {type: string}
            state: {$ref: '#/components/schemas/RunState'}
            error: {type: [string, 'null']}
