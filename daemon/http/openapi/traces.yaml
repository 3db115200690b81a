paths:
  /traces:
    get:
      operationId: listTraces
      tags: [Traces]
      summary: List the shipped traces and the lab's own
      responses:
        '200':
          description: The traces.
          content: {application/json: {schema: {$ref: '#/components/schemas/TraceList'}}}
  /traces/{name}:
    get:
      operationId: getTrace
      tags: [Traces]
      summary: Get a trace's statistics
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '200':
          description: The trace.
          content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}
        '404': {$ref: '#/components/responses/NotFound'}
    put:
      operationId: putTrace
      tags: [Traces]
      summary: Save a trace
      description: >
        A fio iolog, blkparse text, MSR Cambridge CSV or Process Monitor CSV, plain or gzipped, of
        up to 8 GiB. A bad line is refused with its number. Shipped traces cannot be replaced.
        Nothing is stored if the sender hangs up before the file has been converted.
      parameters:
        - {$ref: '#/components/parameters/name'}
        - {name: description, in: query, description: 'What was recorded. Without it, that of a replaced trace stays.', schema: {type: string}}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        '200':
          description: The trace.
          content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
    patch:
      operationId: editTrace
      tags: [Traces]
      summary: Change a trace's description
      parameters: [{$ref: '#/components/parameters/name'}]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, optional: [], properties: {description: {type: string}}}}}
      responses:
        '200':
          description: The trace.
          content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
    delete:
      operationId: deleteTrace
      tags: [Traces]
      summary: Delete one of the lab's traces
      description: Runs that are queued with it still replay it.
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: It is deleted.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /agent/traces/{hash}:
    get:
      operationId: fetchTrace
      tags: [Agents]
      summary: Fetch a trace's stored form
      parameters: [{name: hash, in: path, required: true, schema: {type: string}}]
      responses:
        '200':
          description: The form of proto/trace_file.h.
          content: {application/octet-stream: {}}
        '404': {$ref: '#/components/responses/NotFound'}
components:
  schemas:
    Trace:
      type: object
      optional: [description]
      properties:
        name: {type: string}
        description: {type: string}
        built_in: {type: boolean}
        saved_at: {type: [string, 'null'], format: date-time}
        format: {type: string, enum: [fio-iolog, blkparse, msr-cambridge, process-monitor]}
        hash: {type: string, description: SHA-256 of its requests and their times.}
        requests: {type: integer, description: Of all four kinds.}
        reads: {type: integer}
        writes: {type: integer}
        discards: {type: integer}
        flushes: {type: integer}
        read_bytes: {type: integer}
        write_bytes: {type: integer}
        discard_bytes: {type: integer}
        duration_ns: {type: integer, description: As it was recorded.}
        files: {type: integer, description: The files or devices that it uses. Several are laid end to end.}
        first_byte: {type: integer, description: The lowest address that it uses.}
        end_byte: {type: integer, description: One past the highest.}
        largest_bytes: {type: integer, description: Of a read or write.}
        alignment_bytes: {type: integer, description: The largest power of two that divides every offset and length.}
        stored_bytes: {type: integer}
    TraceList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Trace'}}
        next: {$ref: '#/components/schemas/Next'}
