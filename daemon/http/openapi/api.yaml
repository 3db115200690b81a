openapi: 3.1.0
info:
  title: ssdlab
  summary: The REST API of an SSD test lab.
  description: >-
    Times are RFC 3339 in UTC, and a figure's unit is in its name. A list is `{items, next}`, where `next` is the
    path of the following page or null. Errors are RFC 9457 problem documents. `x-role` names the role that an
    operation needs; an operator may also do what a viewer may. Replies to GET have an ETag and may be gzipped.
    Later releases may add keys to any reply.
servers:
  - url: /api/v1
security:
  - token: []
  - cookie: []
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    cookie:
      type: apiKey
      in: cookie
      name: ssdlab_8440
      description: >-
        Set by `POST /session`, and named after the daemon's port. Any method but GET also needs the header
        `X-Ssdlab: 1`. With `X-Ssdlab-Caller: NAME` the answer is 409 unless the cookie is of that token.
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    ifMatch:
      name: If-Match
      in: header
      description: The ETag of the thing as you read it. The change is refused if somebody has edited it since.
      schema: {type: string}
    ifNoneMatch:
      name: If-None-Match
      in: header
      description: '`*` refuses to replace one of the same name.'
      schema: {type: string}
    after:
      name: after
      in: query
      description: Where the page begins. Follow `next` rather than set this.
      schema: {type: integer, minimum: 0}
    limit:
      name: limit
      in: query
      description: The most items on a page.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
  responses:
    NoToken:
      description: The token is missing, unknown or revoked.
      content: &problem {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    WrongRole: {description: The token may not do this., content: *problem}
    NotFound: {description: There is no such thing., content: *problem}
    Conflict: {description: Not possible in the present state., content: *problem}
    Changed: {description: '`If-Match` or `If-None-Match` does not hold, and nothing was done.', content: *problem}
    TooLarge: {description: The body is above `x-body-limit-bytes`., content: *problem}
    Invalid: {description: The request can be read but is not allowed., content: *problem}
    Problem:
      description: >-
        400 for a request that cannot be read, 404 for an unknown id or name, 422 for an unknown or wrong parameter,
        503 for what may work later, as on a full disk.
      content: *problem
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: 'The cause, for a person to read.'}
        instance: {type: string, description: The path that was requested.}
        line: {type: integer, description: Where in the uploaded file the mistake is.}
    Next:
      type: [string, 'null']
      description: The path of the following page.
      pattern: ^/api/v1/
    Time: {type: string, format: date-time}
    TimeOrNull: {type: [string, 'null'], format: date-time}
    Remark:
      type: object
      optional: []
      properties:
        code: {type: string}
        message: {type: string}
    Remarks: {type: array, items: {$ref: '#/components/schemas/Remark'}}
    Facts: {type: object, additionalProperties: true, description: 'Names and values, with each unit at the end of its name.'}
    FactsOrNull: {oneOf: [{$ref: '#/components/schemas/Facts'}, {type: 'null'}]}
