paths:
  /compare:
    get:
      operationId: compareRuns
      tags: [Comparisons]
      summary: Compare runs
      parameters:
        - &runs {name: runs, in: query, description: 'Ids of runs, such as `3,7,9`; it may be given several times. At most 5,000, which make at most 200 groups.', schema: {type: string}}
        - &name {name: name, in: query, description: 'A saved comparison, in place of `runs`.', schema: {type: string}}
        - &league {$ref: '#/components/parameters/league'}
        - &with {$ref: '#/components/parameters/with'}
        - &bench {$ref: '#/components/parameters/bench'}
        - &model {$ref: '#/components/parameters/model'}
        - &firmware {$ref: '#/components/parameters/firmware'}
        - &tag {$ref: '#/components/parameters/tag'}
        - &target {$ref: '#/components/parameters/target'}
        - &suite {$ref: '#/components/parameters/suite'}
        - &since {$ref: '#/components/parameters/since'}
        - &until {$ref: '#/components/parameters/until'}
        - &all {name: all, in: query, description: 'The parameters above choose, in place of `runs`, the newest finished run of each drive and suite (and firmware, if that is the `group`); with this, every finished run.', schema: {type: boolean, default: false}}
        - &skipMissing {name: skip_missing, in: query, description: 'Leaves out runs that have been deleted. A reference that is not among the rest gives way to the run of its drive and suite, or goes.', schema: {type: boolean, default: false}}
        - &group {name: group, in: query, description: 'What has one cell; `firmware` is model and firmware. By default a run, joined with its drive''s runs of other suites.', schema: {$ref: '#/components/schemas/Grouping'}}
        - &sections {name: sections, in: query, description: 'Ids of sections, such as `headline,random`; all by default.', schema: {type: string}}
        - &reference {name: reference, in: query, description: The run that the others are measured against., schema: {type: integer, minimum: 1}}
        - &units {name: units, in: query, schema: {type: string, enum: [binary, decimal], default: binary}}
        - &rows {name: rows, in: query, description: False leaves `rows` and `verdicts` empty., schema: {type: boolean, default: true}}
        - &points {name: points, in: query, description: 'The most points in a series of a chart; by default 1200, or 300 for more than 24 runs.', schema: {type: integer, minimum: 20, maximum: 20000}}
        - &title {name: title, in: query, description: The report's title., schema: {type: string}}
        - &weights {$ref: '#/components/parameters/weights'}
        - &form {$ref: '#/components/parameters/form'}
        - &width {name: width, in: query, description: 'Of pictures, in pixels; by default 720 for SVG and 1440 for PNG.', schema: &pixels {type: integer, minimum: 200, maximum: 4000}}
        - &height {name: height, in: query, description: 'Of pictures, with `width`; by default what each needs.', schema: *pixels}
        - &highlight {name: highlight, in: query, description: A run that stands out in pictures while the others fade., schema: {type: integer, minimum: 1}}
        - &layout {name: layout, in: query, description: 'How pictures show the lines of several drives; `auto` is apart if they are many.', schema: {type: string, enum: [auto, overlaid, apart], default: auto}}
        - {name: format, in: query, description: '`junit` has a test case for each check of each run, and `records` a printable page for each run.', schema: {type: string, enum: [json, csv, md, xlsx, html, zip, junit, records], default: json}}
      responses:
        '200':
          description: The comparison, in the format asked for.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Comparison'}}
            text/csv: &text {schema: {type: string}}
            text/markdown: *text
            text/html: *text
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            application/zip: {}
            application/xml: *text
        '404': &notFound {$ref: '#/components/responses/NotFound'}
        '422': &invalid {$ref: '#/components/responses/Invalid'}
  /compare/tables:
    get:
      operationId: listComparedTables
      tags: [Comparisons]
      summary: List the tables of a comparison
      parameters: [*runs, *name, *league, *with, *bench, *model, *firmware, *tag, *target, *suite, *since, *until, *all, *skipMissing, *group,
        *sections, *reference, *units, *rows, *points, *title, *weights, *form]
      responses:
        '200':
          description: Their names, in reading order.
          content: {application/json: {schema: {$ref: '#/components/schemas/TableList'}}}
        '404': *notFound
        '422': *invalid
  /compare/tables/{table}:
    get:
      operationId: getComparedTable
      tags: [Comparisons]
      summary: Get one table of a comparison
      parameters: [{name: table, in: path, required: true, schema: {type: string}}, *runs, *name, *league, *with, *bench, *model, *firmware, *tag, *target, *suite, *since, *until, *all, *skipMissing, *group,
        *sections, *reference, *units, *rows, *points, *title, *weights, *form,
        {name: format, in: query, schema: {type: string, enum: [json, csv, md, xlsx, html], default: json}}]
      responses:
        '200':
          description: The table, in the format asked for.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Table'}}
            text/csv: *text
            text/markdown: *text
            text/html: *text
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        '404': *notFound
        '422': *invalid
  /compare/charts:
    get:
      operationId: listComparedCharts
      tags: [Comparisons]
      summary: List the charts of a comparison
      parameters: [*runs, *name, *league, *with, *bench, *model, *firmware, *tag, *target, *suite, *since, *until, *all, *skipMissing, *group,
        *sections, *reference, *units, *rows, *points, *title, *weights, *form, {name: format, in: query, schema: {type: string, enum: [json]}}]
      responses:
        '200': &charts
          description: The charts, in reading order.
          content: {application/json: {schema: {$ref: '#/components/schemas/ChartList'}}}
        '404': *notFound
        '422': *invalid
  /compare/charts/{chart}:
    get:
      operationId: getComparedChart
      tags: [Comparisons]
      summary: Get one chart of a comparison
      parameters:
        [&chartId {name: chart, in: path, required: true, schema: {type: string}}, *runs, *name, *league, *with, *bench, *model, *firmware, *tag, *target, *suite, *since, *until, *all, *skipMissing, *group,
        *sections, *reference, *units, *rows, *points, *title, *weights, *form,
         *width, *height, *highlight, *layout,
         &from {name: from, in: query, description: 'Of a chart of samples: where its x axis begins, in its unit. The points are spent on this part.', schema: {type: number}},
         &to {name: to, in: query, description: Where it ends., schema: {type: number}},
         &chartFormat {name: format, in: query, schema: {type: string, enum: [json, svg, png], default: json}}]
      responses:
        '200': &chart
          description: The chart, as data or drawn.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Chart'}}
            image/svg+xml: *text
            image/png: {}
        '404': *notFound
        '422': *invalid
  /results/{id}/charts:
    get:
      operationId: listResultCharts
      tags: [Results]
      summary: List a result's own charts
      parameters: [&id {$ref: '#/components/parameters/id'}, *units, *points]
      responses: {'200': *charts, '404': *notFound}
  /results/{id}/charts/{chart}:
    get:
      operationId: getResultChart
      tags: [Results]
      summary: Get one of a result's charts
      parameters: [*id, *chartId, *units, *points, *width, *height, *highlight, *layout, *from, *to, *chartFormat]
      responses: {'200': *chart, '404': *notFound}
  /comparisons:
    get:
      operationId: listComparisons
      tags: [Comparisons]
      summary: List the saved comparisons
      responses:
        '200':
          description: All of them, by name.
          content: {application/json: {schema: {$ref: '#/components/schemas/SavedComparisonList'}}}
  /comparisons/{name}:
    get:
      operationId: getComparison
      tags: [Comparisons]
      summary: Get a saved comparison
      parameters: &savedName [{$ref: '#/components/parameters/name'}]
      responses:
        '200': &saved
          description: The saved comparison, with the runs that it shows now.
          content: {application/json: {schema: {$ref: '#/components/schemas/SavedComparison'}}}
        '404': *notFound
    put:
      operationId: saveComparison
      tags: [Comparisons]
      summary: Save a comparison, or replace it
      parameters: *savedName
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ComparisonSettings'}}}
      responses:
        '200': *saved
        '404': *notFound
        '409': {$ref: '#/components/responses/Conflict'}
        '422': *invalid
    delete:
      operationId: deleteComparison
      tags: [Comparisons]
      summary: Delete a saved comparison
      parameters: *savedName
      responses:
        '204': {description: It is deleted; its runs are not.}
        '404': *notFound
components:
  schemas:
    Grouping: {type: string, enum: [run, drive, model, firmware]}
    Change: {type: string, enum: [better, worse, same, undecided], description: 'Against the reference; without one, a firmware against its model''s first.'}
    Comparison:
      type: object
      required: [name, title, units, reference, notes, runs, scores, score_parts, left_out_of_scores, sections, rows, verdicts]
      properties:
        name: &maybeText {type: [string, 'null']}
        title: &string {type: string}
        units: &unitSystem {type: string, enum: [binary, decimal]}
        reference: &maybeInteger {type: [integer, 'null']}
        group: {$ref: '#/components/schemas/Grouping'}
        intervals: {type: string, description: 'How to read the intervals, if there are any.'}
        notes: &remarks {$ref: '#/components/schemas/Remarks'}
        runs: {type: array, items: {$ref: '#/components/schemas/ComparedRun'}}
        scores: {type: array, items: {$ref: '#/components/schemas/Score'}}
        score_parts: {type: array, items: {$ref: '#/components/schemas/ScorePart'}}
        left_out_of_scores: {type: array, items: *string, description: The titles of headline figures that not every drive has.}
        sections: {type: array, items: {$ref: '#/components/schemas/Section'}}
        rows: {type: array, items: {$ref: '#/components/schemas/ComparedRow'}}
        verdicts: {type: array, items: {$ref: '#/components/schemas/ComparedVerdict'}}
    ComparedRun:
      type: object
      description: A run, or several that stand as one and go by the id of the first. Where they differ, a text lists their values.
      optional: []
      properties:
        id: &integer {type: integer}
        label: {type: string, description: Unique in the comparison.}
        drive: *integer
        runs: {type: array, items: *integer}
        drives: {type: integer, description: How many it has.}
        colour: {type: integer, description: A place in a palette of 12.}
        model: *string
        serial: *string
        firmware: *maybeText
        interface: *string
        capacity_bytes: *maybeInteger
        bench: *maybeText
        target: {$ref: '#/components/schemas/Target'}
        suite: *string
        state: {$ref: '#/components/schemas/RunState'}
        ended_at: *maybeText
        standard: &boolean {type: boolean}
        deviations: *remarks
        marks: &strings {type: array, items: {type: string}}
    Section:
      type: object
      required: [id, title, shown, tables, findings]
      properties:
        id: *string
        title: *string
        shown: *boolean
        summary: {type: array, items: *string, description: Paragraphs that open the conclusions.}
        assessments: {type: array, items: {$ref: '#/components/schemas/Assessment'}}
        tables: {type: array, items: {$ref: '#/components/schemas/Table'}}
        findings:
          type: array
          items: {type: object, optional: [], properties: {run: *integer, result: *integer, title: *string, text: *string}}
    ComparedRow:
      type: object
      optional: []
      properties:
        section: *string
        test: *string
        kind: *string
        title: *string
        point: {$ref: '#/components/schemas/Point'}
        headline: *boolean
        metric: *string
        metric_title: *string
        unit: {type: string, description: 'A base unit, whatever `units` says.'}
        better: &better {type: [string, 'null'], enum: [higher, lower, null]}
        main: *boolean
        chart: {type: string, description: 'The id of its bars, whether or not they are listed.'}
        cells: &cells {type: array, items: {$ref: '#/components/schemas/ComparedCell'}}
    ComparedVerdict:
      type: object
      optional: []
      properties:
        section: *string
        test: *string
        kind: *string
        title: *string
        point: {$ref: '#/components/schemas/Point'}
        verdict: *string
        verdict_title: *string
        cells: *cells
    ComparedCell:
      type: object
      required: [value, comparable, reason, result]
      properties:
        value: {type: [number, string, 'null'], description: 'Text only in a verdict''s row. Of several values, the mean.'}
        rank: {type: [integer, 'null'], description: '1 is the best, also where lower is better.'}
        place: &place {type: [integer, 'null'], description: 1 + the number of cells that are clearly better.}
        n: &count {type: integer, description: 'How many values it is the mean of. Left out, like those below, for a single value that is not of a group.'}
        over: {type: string, enum: [repeats, runs, drives], description: What `n` counts.}
        low: {type: [number, 'null'], description: With `high` the mean's 95% interval.}
        high: {type: [number, 'null']}
        median: {type: number}
        min: {type: number}
        max: {type: number}
        outliers:
          type: array
          items: {type: object, optional: [], properties: {run: *integer, result: *integer, serial: *maybeText, bench: *maybeText, bay: *maybeText, value: {type: number}}}
        change: {$ref: '#/components/schemas/Change'}
        percent_of_best: &maybeNumber {type: [number, 'null']}
        percent_of_reference: &number {type: number}
        comparable: *boolean
        reason: {type: [string, 'null'], description: Why it has no value or is not comparable.}
        result: *maybeInteger
        deviations: *strings
        flags: *strings
        excluded: *boolean
        corrected: {type: object, properties: {computed: {type: [number, string, 'null']}, note: *maybeText}}
    Table:
      type: object
      required: [id, section, title, subtitle, heading, columns, rows, notes]
      properties:
        id: *string
        section: *string
        title: *string
        subtitle: *maybeText
        heading: *string
        columns:
          type: array
          items: {type: object, optional: [chart], properties: {title: *string, unit: *maybeText, better: *better, numeric: *boolean, chart: *string}}
        rows:
          type: array
          items:
            type: object
            required: [title, run, cells]
            properties:
              title: *string
              run: *maybeInteger
              notes: &footnotes {type: array, items: {type: integer}, description: 'Places in the table''s notes, from 1.'}
              cells: {type: array, items: {$ref: '#/components/schemas/TableCell'}}
        notes: *strings
    TableList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {type: object, optional: [], properties: {id: *string, section: *string, title: *string, subtitle: *maybeText}}}
        next: *maybeText
    TableCell:
      type: object
      required: [text]
      properties:
        text: *string
        value: {type: number, description: In its column's unit.}
        result: *integer
        rank: *integer
        place: *place
        margin: {type: string, description: 'The interval as it follows the text, such as `± 80`.'}
        n: *count
        low: *number
        high: *number
        percent_of_best: *number
        percent_of_reference: *number
        comparable: *boolean
        notes: *footnotes
    Chart:
      type: object
      required: [id, section, type, title, subtitle, better, x, y, y2, categories, series, bands, marks]
      properties:
        id: *string
        section: *string
        type: {type: string, enum: [bars, curves, series]}
        title: *string
        subtitle: *maybeText
        better: *better
        x: {$ref: '#/components/schemas/Axis'}
        y: {$ref: '#/components/schemas/Axis'}
        y2: {oneOf: [{$ref: '#/components/schemas/Axis'}, {type: 'null'}]}
        labelled: {type: boolean, description: 'Each series is one point, to be named beside it.'}
        crowded: {type: boolean, description: It has too many lines for one pair of axes.}
        notes: {type: array, items: *string, description: 'What a reader of the chart alone must know, such as why a bar is flagged.'}
        categories: *strings
        series: {type: array, items: {$ref: '#/components/schemas/ChartSeries'}}
        bands: {type: array, items: {type: object, optional: [], properties: {title: *string, from: *number, to: *number}}}
        marks: {type: array, items: {type: object, optional: [], properties: {title: *string, x: *number}}}
    Axis: {type: object, optional: [], properties: {title: *string, unit: *maybeText, log: *boolean}}
    ChartSeries:
      type: object
      required: [label, run, result, colour, style, axis, reference, comparable, note, x, y, texts]
      properties:
        label: *string
        run: *integer
        result: *maybeInteger
        colour: {type: integer, description: 'A place in a palette of 12, or -1 for the colour of text.'}
        style: {type: string, enum: [line, dashed, dots]}
        axis: {type: string, enum: [y, y2]}
        reference: *boolean
        comparable: *boolean
        marked: {type: boolean, description: A labelled point that its note singles out.}
        note: *maybeText
        x: {type: array, items: *number}
        y: {type: array, items: *maybeNumber}
        low: {type: array, items: *maybeNumber, description: 'With `high` the 95% interval of each y, if any has one.'}
        high: {type: array, items: *maybeNumber}
        texts: {type: array, items: *maybeText}
    ChartList:
      type: object
      required: [items, next]
      properties: {items: {type: array, items: {$ref: '#/components/schemas/Chart'}}, next: *maybeText}
    ComparisonSettings:
      type: object
      required: [runs]
      properties:
        runs: &ids {type: array, items: *integer}
        title: *maybeText
        mode: &mode {type: string, enum: [latest, frozen], default: latest}
        reference: *maybeInteger
        sections: *strings
        units: *unitSystem
        group: &maybeGroup {oneOf: [{$ref: '#/components/schemas/Grouping'}, {type: 'null'}]}
        weights: *maybeText
        form: &savedForm {type: string, enum: [full, short], default: full}
        selection: &selection
          type: [object, 'null']
          description: >-
            The parameters of `/compare` that chose the runs, such as `{"tag": "lot-42"}`. Unless it is frozen, the
            comparison shows the runs that match them at the time.
          additionalProperties: {type: string}
        from: {type: string, description: 'A frozen comparison whose figures are kept for the runs that it has; by default the one that is replaced.'}
        refresh: {type: boolean, default: false, description: Freezes today's figures instead.}
    SavedComparison:
      type: object
      optional: []
      properties:
        id: *integer
        name: *string
        title: *maybeText
        mode: *mode
        runs: *ids
        reference: *maybeInteger
        sections: *strings
        units: *unitSystem
        group: *maybeGroup
        weights: *maybeText
        form: *savedForm
        selection: *selection
        saved_at: {type: string, format: date-time}
    SavedComparisonList:
      type: object
      required: [items, next]
      properties: {items: {type: array, items: {$ref: '#/components/schemas/SavedComparison'}}, next: *maybeText}
