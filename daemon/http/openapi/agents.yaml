paths:
  /agent/hello:
    post:
      operationId: takeHello
      tags: [Agents]
      summary: Say what is on a bench
      description: The manual's page on the agent protocol explains these messages. Unknown keys are ignored.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AgentHello'}}}
      responses:
        '200':
          description: It is noted.
          content: {application/json: {schema: {type: object}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /agent/poll:
    post:
      operationId: takePoll
      tags: [Agents]
      summary: Wait for orders
      description: Answers at once if there are any, else within 20 s. 409 asks for a new hello.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AgentPoll'}}}
      responses:
        '200':
          description: The orders.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentOrders'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /agent/report:
    post:
      operationId: takeReport
      tags: [Agents]
      summary: Deliver the records of jobs
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AgentReport'}}}
      responses:
        '200':
          description: Sent after the commit.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentAcknowledgements'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
components:
  schemas:
    AgentHello:
      type: object
      required: [protocol, bench, session, instance]
      properties:
        <<: &envelope
          protocol: {type: integer, const: 1}
          bench: {type: string}
          session: {type: string, description: New for each agent process.}
          clock_ns: {type: integer, description: The bench's boot clock.}
        instance: {type: string, description: 'The state folder''s id, the kernel''s boot id and the lock file''s identity.'}
        trouble: {type: [string, 'null'], description: Why it should be given no new test for now.}
        version: {type: string}
        features: {type: array, items: {type: string}, description: What it can do beyond the first release.}
        slots: {type: integer}
        leaving: {type: boolean, description: The agent is stopping.}
        facts: {type: object}
        jobs: {type: array, items: {type: integer}}
        drives: {type: array, items: {type: object}}
    AgentPoll:
      type: object
      required: [protocol, bench, session]
      properties:
        <<: *envelope
        jobs:
          type: array
          items:
            type: object
            properties:
              job: {type: integer}
              stopping: {type: boolean}
    AgentOrders:
      type: object
      properties:
        start: {type: array, items: {type: object}, description: Jobs with their steps.}
        stop: {type: array, items: {type: object}}
        admit: {type: array, items: {type: object}}
        release: {type: array, items: {type: object}, description: Drives whose run was cut short.}
    AgentReport:
      type: object
      required: [protocol, bench, session]
      properties:
        <<: *envelope
        records:
          type: array
          items:
            type: object
            required: [job, seq, type]
            additionalProperties: true
            properties:
              job: {type: integer}
              seq: {type: integer, minimum: 1}
              type: {type: string, enum: [job-start, step-start, samples, step-end, job-end]}
    AgentAcknowledgements:
      type: object
      required: [acks]
      properties:
        acks:
          type: array
          items:
            type: object
            properties:
              job: {type: integer}
              seq: {type: integer, description: The highest number stored.}
              wanted: {type: boolean, description: False if the job is unknown or closed.}
