paths:
  /imports:
    get:
      operationId: listImports
      tags: [Imports]
      summary: List the imported files, the newest first
      parameters: [{$ref: '#/components/parameters/after'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200':
          description: The files.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportList'}}}
    post:
      operationId: importFile
      tags: [Imports]
      summary: Import another program's result file
      description: >-
        fio JSON or logs, CrystalDiskMark text, or a table of speeds, outside results or spec sheets,
        of at most 16 MiB. The format is told from the content. The same file again adds nothing and
        gives the same runs.
      parameters:
        - {name: model, in: query, description: 'The drive, unless the file names it.', schema: {type: string}}
        - {name: name, in: query, description: The file's name., schema: {type: string}}
        - {name: kind, in: query, description: How to analyse a series., schema: {enum: [linear-write, degradation]}}
        - {name: capacity, in: query, description: 'The drive''s size, such as 500GB. A series needs it.', schema: {type: string}}
        - {name: unit, in: query, description: 'The unit of a series, such as MB/s or IOPS.', schema: {type: string}}
        - {name: block, in: query, description: 'The block size of a series, such as 4KiB.', schema: {type: string}}
        - {name: decimal, in: query, description: 'The decimal mark, where the table does not show it.', schema: {enum: [point, comma]}}
        - {name: encoding, in: query, description: 'For text that is not UTF-8 or UTF-16, such as windows-1251.', schema: {type: string}}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        '201':
          description: A finished run for each drive in the file. Spec sheets give none.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunList'}}}
        '422': {$ref: '#/components/responses/Invalid'}
  /imports/{id}/original:
    get:
      operationId: getImportOriginal
      tags: [Imports]
      summary: Get an imported file as it was sent
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The file.
          content: {application/octet-stream: {}}
        '404': {$ref: '#/components/responses/NotFound'}
components:
  schemas:
    Import:
      type: object
      required: [id, name, format, size_bytes, runs, submitter, created_at]
      properties:
        id: {type: integer}
        name: {type: [string, 'null']}
        format: {enum: [fio-json, fio-log, crystaldiskmark, series, outside-results, spec-sheets]}
        size_bytes: {type: integer}
        runs: {type: array, items: {type: integer}}
        submitter: {type: [string, 'null']}
        created_at: {type: string, format: date-time}
    ImportList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Import'}}
        next: {$ref: '#/components/schemas/Next'}
