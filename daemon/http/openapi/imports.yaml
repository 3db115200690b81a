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
        fio's JSON, text or logs, CrystalDiskMark's or KDiskMark's text, Iometer's results, or a table
        of speeds, outside results or spec sheets, of at most 16 MiB. The logs of one fio run go together
        in a ZIP or tar archive. The format is told from the content. The same file again adds nothing
        and gives the same runs.
      parameters:
        - {$ref: '#/components/parameters/importModel'}
        - {$ref: '#/components/parameters/importDrive'}
        - {$ref: '#/components/parameters/importName'}
        - {$ref: '#/components/parameters/importKind'}
        - {$ref: '#/components/parameters/importCapacity'}
        - {$ref: '#/components/parameters/importTimeColumn'}
        - {$ref: '#/components/parameters/importTimeUnit'}
        - {$ref: '#/components/parameters/importSpeedColumn'}
        - {$ref: '#/components/parameters/importUnit'}
        - {$ref: '#/components/parameters/importBlock'}
        - {$ref: '#/components/parameters/importJobs'}
        - {$ref: '#/components/parameters/importDecimal'}
        - {$ref: '#/components/parameters/importEncoding'}
        - {$ref: '#/components/parameters/importCreate'}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        '201':
          description: A finished run for each drive in the file, or what became of each spec sheet.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportOutcome'}}}
        '422': {$ref: '#/components/responses/Invalid'}
  /imports/preview:
    post:
      operationId: previewImport
      tags: [Imports]
      summary: See how a file would be read, and store nothing
      parameters:
        - {$ref: '#/components/parameters/importModel'}
        - {$ref: '#/components/parameters/importDrive'}
        - {$ref: '#/components/parameters/importName'}
        - {$ref: '#/components/parameters/importKind'}
        - {$ref: '#/components/parameters/importCapacity'}
        - {$ref: '#/components/parameters/importTimeColumn'}
        - {$ref: '#/components/parameters/importTimeUnit'}
        - {$ref: '#/components/parameters/importSpeedColumn'}
        - {$ref: '#/components/parameters/importUnit'}
        - {$ref: '#/components/parameters/importBlock'}
        - {$ref: '#/components/parameters/importJobs'}
        - {$ref: '#/components/parameters/importDecimal'}
        - {$ref: '#/components/parameters/importEncoding'}
        - {$ref: '#/components/parameters/importCreate'}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        '200':
          description: What an import would give, or why it would be refused.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportPreview'}}}
        '422': {$ref: '#/components/responses/Invalid'}
  /drives/{id}/merge:
    post:
      operationId: mergeDrive
      tags: [Imports]
      summary: Merge an imported drive into another drive
      description: >-
        The other drive takes its runs, and what its own spec sheet lacks. Its series are analysed anew
        for that drive's capacity. The imported drive is deleted.
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [into], properties: {into: {type: integer, description: The drive that stays.}}}
      responses:
        '200':
          description: The drive that stays.
          content: {application/json: {schema: {$ref: '#/components/schemas/DriveDetail'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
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
  parameters:
    importModel: {name: model, in: query, description: 'The imported drive of this model, which is made if there is none. Not for a file that names its drives.', schema: {type: string}}
    importDrive: {name: drive, in: query, description: 'In place of model, any drive that the lab has.', schema: {type: integer}}
    importName: {name: name, in: query, description: 'The file''s name, which tells a fio log''s figure and job.', schema: {type: string}}
    importKind: {name: kind, in: query, description: 'How to analyse a series.', schema: {enum: [linear-write, degradation]}}
    importCapacity: {name: capacity, in: query, description: 'The drive''s size, such as 500GB. A series needs it, unless its drive has one.', schema: {type: string}}
    importTimeColumn: {name: time_column, in: query, description: 'The heading, or the number from 1, of a series'' times or volumes.', schema: {type: string}}
    importTimeUnit: {name: time_unit, in: query, description: 'Their unit, such as s, ms, GB or %.', schema: {type: string}}
    importSpeedColumn: {name: speed_column, in: query, description: 'The heading, or the number from 1, of a series'' speeds.', schema: {type: string}}
    importUnit: {name: unit, in: query, description: 'Their unit, such as MB/s or IOPS.', schema: {type: string}}
    importBlock: {name: block, in: query, description: 'The block size of a series, such as 4KiB.', schema: {type: string}}
    importJobs: {name: jobs, in: query, description: 'How many jobs fio ran at once, for its logs.', schema: {type: integer}}
    importDecimal: {name: decimal, in: query, description: 'The decimal mark, where the table does not show it.', schema: {enum: [point, comma]}}
    importEncoding: {name: encoding, in: query, description: 'For text that is not Unicode, such as windows-1251.', schema: {type: string}}
    importCreate: {name: create, in: query, description: 'Whether a spec sheet that matches no drive makes an imported one.', schema: {type: boolean, default: false}}
  schemas:
    ImportFormat:
      enum: [fio-json, fio-text, fio-log, crystaldiskmark, kdiskmark, iometer, series, outside-results, spec-sheets]
    ImportOutcome:
      type: object
      required: [items, next, format, repeated, notes, sheets]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next: {$ref: '#/components/schemas/Next'}
        format: {$ref: '#/components/schemas/ImportFormat'}
        repeated: {type: boolean, description: The file was there already. Its spec sheets are applied even so.}
        notes: {type: array, items: {type: string}, description: 'What was left out, added up or corrected.'}
        sheets: {type: array, items: {$ref: '#/components/schemas/ImportedSheet'}}
    ImportedSheet:
      type: object
      description: A row of a table of spec sheets.
      required: [line, name, outcome, drives]
      properties:
        line: {type: integer}
        name: {type: string}
        outcome: {enum: [changed, unchanged, unmatched, created]}
        drives:
          type: array
          items:
            type: object
            required: [id, label, changes]
            properties:
              id: {type: integer}
              label: {type: string}
              changes:
                type: array
                items:
                  type: object
                  required: [key, from, to]
                  properties:
                    key: {type: string}
                    from: {type: [string, number, boolean, array, 'null'], items: {type: string}}
                    to: {type: [string, number, boolean, array, 'null'], items: {type: string}}
    ImportTable:
      type: object
      description: The top of a series' table, and the columns and units that were chosen, as far as any were.
      required: [headings, rows, row_count, time_column, time_unit, speed_column, unit]
      properties:
        headings: {type: array, items: {type: string}, description: Each is empty if there is no header.}
        rows: {type: array, items: {type: array, items: {type: string}}}
        row_count: {type: integer}
        time_column: {type: [integer, 'null'], description: From 1.}
        time_unit: {type: [string, 'null']}
        speed_column: {type: [integer, 'null']}
        unit: {type: [string, 'null']}
    ImportPreview:
      type: object
      required: [format, refusal, notes, table, series, runs, sheets]
      properties:
        format: {oneOf: [{$ref: '#/components/schemas/ImportFormat'}, {type: 'null'}]}
        refusal: {type: [string, 'null'], description: Why an import would be refused.}
        notes: {type: array, items: {type: string}}
        table: {oneOf: [{$ref: '#/components/schemas/ImportTable'}, {type: 'null'}]}
        series:
          type: [object, 'null']
          description: Thinned to about 300 points.
          required: [elapsed_s, written_bytes, times_s, bytes_per_s]
          properties:
            elapsed_s: {type: number}
            written_bytes: {type: number}
            times_s: {type: array, items: {type: number}}
            bytes_per_s: {type: array, items: {type: number}}
        runs:
          type: array
          items:
            type: object
            required: [drive, label, repeated, result_count, results]
            properties:
              drive: {type: [integer, 'null'], description: Null if a drive would be made.}
              label: {type: string}
              repeated: {type: boolean}
              result_count: {type: integer}
              results:
                type: array
                description: The first 200. A series is not yet analysed.
                items:
                  type: object
                  required: [title, kind, point, metrics, reason, flags]
                  properties:
                    title: {type: string}
                    kind: {type: string}
                    point: {$ref: '#/components/schemas/Point'}
                    metrics: {type: object, additionalProperties: {type: number}}
                    reason: {type: [string, 'null'], description: Why it has no figures.}
                    flags: {type: array, items: {$ref: '#/components/schemas/Remark'}}
        sheets: {type: array, items: {$ref: '#/components/schemas/ImportedSheet'}}
    Import:
      type: object
      required: [id, name, format, size_bytes, runs, submitter, created_at]
      properties:
        id: {type: integer}
        name: {type: [string, 'null']}
        format: {$ref: '#/components/schemas/ImportFormat'}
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
