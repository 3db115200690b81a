paths:
  /benches:
    get:
      operationId: listBenches
      tags: [Drives]
      summary: List the benches
      parameters: [{$ref: '#/components/parameters/after'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200':
          description: The benches, in the order that they first appeared.
          content: {application/json: {schema: {$ref: '#/components/schemas/BenchList'}}}
  /benches/{id}:
    delete:
      operationId: removeBench
      tags: [Drives]
      summary: Remove a retired bench
      description: >-
        It must be offline, with no run waiting for it. Its drives and their runs stay, and it is listed again if its
        agent returns.
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '204': {description: It is removed.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /tags:
    get:
      operationId: listTags
      tags: [Drives]
      summary: List the tags that drives and runs have
      responses:
        '200':
          description: The tags.
          content: {application/json: {schema: {$ref: '#/components/schemas/TagList'}}}
  /drives:
    get:
      operationId: listDrives
      tags: [Drives]
      summary: List the drives
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/bench'}
        - {$ref: '#/components/parameters/model'}
        - {$ref: '#/components/parameters/firmware'}
        - {$ref: '#/components/parameters/tag'}
        - {$ref: '#/components/parameters/target'}
        - {$ref: '#/components/parameters/suite'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/DriveState'}}
        - name: search
          in: query
          description: Words to find in the label, model, serial, firmware, interface or tags, in any order and letter case.
          schema: {type: string}
      responses:
        '200':
          description: The drives, in the order that they first appeared.
          content: {application/json: {schema: {$ref: '#/components/schemas/DriveList'}}}
  /drives/{id}:
    get:
      operationId: getDrive
      tags: [Drives]
      summary: Get a drive with its facts and history
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The drive.
          content: {application/json: {schema: {$ref: '#/components/schemas/DriveDetail'}}}
        '404': {$ref: '#/components/responses/NotFound'}
    patch:
      operationId: editDrive
      tags: [Drives]
      summary: Change a drive's label or spec sheet, or an imported one's model or capacity
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DriveChanges'}}}
      responses:
        '200':
          description: The drive.
          content: {application/json: {schema: {$ref: '#/components/schemas/DriveDetail'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
    delete:
      operationId: deleteDrive
      tags: [Drives]
      summary: Delete an imported drive
      parameters:
        - {$ref: '#/components/parameters/id'}
        - {name: with_runs, in: query, description: 'Delete its runs too. Without this, a drive that has any stays.', schema: {type: boolean, default: false}}
      responses:
        '204': {description: Deleted.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /drives/{id}/live:
    get:
      operationId: getDriveLive
      tags: [Drives]
      summary: Get the newest samples of the step that a drive is at
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: Nulls and no samples if the drive is idle. In a pause, the last step's samples.
          content: {application/json: {schema: {$ref: '#/components/schemas/LiveSamples'}}}
        '404': {$ref: '#/components/responses/NotFound'}
  /drives/{id}/admit:
    post:
      operationId: admitDrive
      tags: [Drives]
      summary: Consent to erasing a drive that waits in a bay
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Admission'}}}
      responses:
        '200':
          description: The drive. It becomes ready once its agent has taken the consent.
          content: {application/json: {schema: {$ref: '#/components/schemas/DriveDetail'}}}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /drives/{id}/move:
    post:
      operationId: moveDrive
      tags: [Drives]
      summary: Confirm that a drive with work is now on another bench
      description: >-
        That bench must be online and have a drive whose `may_be` is this one. The two become one, and the queued runs
        start there and erase it. A run that has begun fails, unless it is an integrity or endurance test.
      parameters: [{$ref: '#/components/parameters/id'}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [bench], properties: {bench: {type: string, description: Its name.}}}
      responses:
        '204': {description: It moves within a second.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
components:
  schemas:
    Bench:
      type: object
      optional: []
      properties:
        id: {type: integer}
        name: {type: string}
        state: {type: string, enum: [online, offline]}
        version: {type: string, description: Of its agent.}
        features: {type: array, items: {type: string}, description: What its agent can do beyond the first release.}
        slots: {type: integer, description: How many jobs it may run at once.}
        busy_slots: {type: integer}
        trouble: {type: [string, 'null'], description: 'Why it begins no test for now, such as a full state disk.'}
        seen_at: {$ref: '#/components/schemas/TimeOrNull'}
        facts: {$ref: '#/components/schemas/FactsOrNull', description: 'The machine, as its agent describes it.'}
    BenchList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Bench'}}
        next: {$ref: '#/components/schemas/Next'}
    Tag: {type: object, optional: [], properties: {name: {type: string}}}
    TagList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Tag'}}
        next: {$ref: '#/components/schemas/Next'}
    DriveState: {type: string, enum: [ready, busy, refused, offline]}
    Target:
      type: string
      enum: [real, stand-in, simulated, imported]
      description: Results are comparable only within one of these. A stand-in is a file or a virtual disk.
    Drive:
      type: object
      optional: []
      properties: &drive
        id: {type: integer}
        bench: {type: [string, 'null']}
        bench_removed: {type: boolean}
        may_be:
          type: [integer, 'null']
          description: A drive with the same identity that has work on another bench, which has not let it go.
        path: {type: [string, 'null']}
        model: {type: string}
        serial: {type: string}
        firmware: {type: string}
        interface: {type: string}
        target: {$ref: '#/components/schemas/Target'}
        capacity_bytes: {type: [integer, 'null']}
        label: {type: string, description: The model until it is changed.}
        state: {$ref: '#/components/schemas/DriveState'}
        reason: {type: [string, 'null'], description: Why it is refused or offline.}
        admittable: {type: boolean, description: It is in a bay and waits for an operator's consent.}
        traits: {$ref: '#/components/schemas/FactsOrNull', description: 'What it can do: `sector_bytes`, `can_discard`, `has_sensor`, `filesystems`.'}
        spec: {$ref: '#/components/schemas/SpecSheet'}
        queued_runs: {type: integer}
        activity: {oneOf: [{$ref: '#/components/schemas/Activity'}, {type: 'null'}]}
        last_run:
          type: [object, 'null']
          description: The newest run that has ended.
          optional: []
          properties:
            id: {type: integer}
            state: {$ref: '#/components/schemas/RunState'}
            error: {type: [string, 'null']}
            acceptance: {$ref: '#/components/schemas/AcceptanceOrNull'}
    DriveDetail:
      type: object
      optional: []
      properties:
        <<: *drive
        facts: {$ref: '#/components/schemas/FactsOrNull'}
        history:
          type: array
          description: Each bench and firmware that it has had.
          items:
            type: object
            optional: []
            properties:
              bench: {type: string}
              firmware: {type: string}
              since: {$ref: '#/components/schemas/Time'}
    DriveList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Drive'}}
        next: {$ref: '#/components/schemas/Next'}
    Activity:
      type: object
      description: The run that a drive is at.
      optional: []
      properties:
        run: {type: integer}
        suite: {type: [string, 'null']}
        test: {type: [string, 'null']}
        title: {type: [string, 'null']}
        step: {type: [string, 'null']}
        waiting: {oneOf: [{$ref: '#/components/schemas/Waiting'}, {type: 'null'}]}
        progress: {type: [number, 'null'], minimum: 0, maximum: 1, description: Null for a run without an end.}
        remaining_s: {type: [number, 'null']}
        bytes_per_s: {type: [number, 'null']}
        iops: {type: [number, 'null']}
        temperature_c: {type: [number, 'null']}
    SpecSheet:
      type: object
      description: What the maker states and the lab found. A key that is absent is not stated; null removes one.
      properties:
        part_number: {type: [string, 'null']}
        form_factor: {type: [string, 'null']}
        heatsink: {type: [boolean, 'null']}
        claimed_controller: {type: [string, 'null']}
        found_controller: {type: [string, 'null']}
        claimed_nand: {type: [string, 'null']}
        found_nand: {type: [string, 'null']}
        claimed_read_bytes_per_s: {type: [number, 'null']}
        claimed_write_bytes_per_s: {type: [number, 'null']}
        claimed_read_iops: {type: [number, 'null']}
        claimed_write_iops: {type: [number, 'null']}
        tbw_bytes: {type: [number, 'null']}
        warranty_years: {type: [number, 'null']}
        price: {type: [number, 'null']}
        currency: {type: [string, 'null'], examples: [USD]}
        price_date: {type: [string, 'null'], format: date}
        tags: {type: [array, 'null'], items: {type: string}}
        notes: {type: [string, 'null']}
        extra:
          type: [object, 'null']
          description: The lab's own fields, by their titles. They are replaced together.
          additionalProperties: {type: string}
    DriveChanges:
      type: object
      description: The spec sheet is merged key by key.
      properties:
        label: {type: [string, 'null']}
        spec: {$ref: '#/components/schemas/SpecSheet'}
        model: {type: string, description: Only of an imported drive.}
        capacity_bytes: {type: integer, description: 'Only of an imported drive, whose series are then analysed anew.'}
    Admission:
      type: object
      required: [serial]
      properties:
        serial: {type: string, description: 'The drive''s serial, as proof that this is the one meant.'}
    LiveSamples:
      type: object
      optional: []
      properties:
        run: {type: [integer, 'null']}
        test: {type: [string, 'null']}
        title: {type: [string, 'null']}
        step: {type: [string, 'null']}
        samples: {type: array, items: {$ref: '#/components/schemas/Sample'}}
