paths:
  /session:
    post:
      operationId: signIn
      tags: [Access]
      summary: Sign a browser in with a token
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/SignIn'}}}
      responses:
        '200':
          description: The cookie is set.
          content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}
        '401': {$ref: '#/components/responses/NoToken'}
    delete:
      operationId: signOut
      tags: [Access]
      summary: Sign a browser out
      responses:
        '204': {description: The cookie is removed.}
  /me:
    get:
      operationId: getMe
      tags: [Access]
      summary: Get the caller's name and role, and the daemon's version
      responses:
        '200':
          description: The caller.
          content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}
  /tokens:
    get:
      operationId: listTokens
      tags: [Access]
      summary: List the tokens in force
      responses:
        '200':
          description: The tokens, without their secrets.
          content: {application/json: {schema: {$ref: '#/components/schemas/TokenList'}}}
    post:
      operationId: createToken
      tags: [Access]
      summary: Create a token
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/TokenRequest'}}}
      responses:
        '201':
          description: The token with its secret, which is not shown again.
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /tokens/{name}:
    delete:
      operationId: revokeToken
      tags: [Access]
      summary: Revoke a token
      description: Its sign-ins and event streams end at once. The last operator token cannot be revoked.
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        '204': {description: It is revoked.}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /audit:
    get:
      operationId: listAudit
      tags: [Access]
      summary: List who changed what, the newest first
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
        - {name: actor, in: query, description: A token's name., schema: {type: string}}
        - {name: action, in: query, schema: {type: string, examples: [run.cancel]}}
        - {name: subject, in: query, description: 'What was done to this, with what made it.', schema: {type: string, examples: [/runs/7]}}
      responses:
        '200':
          description: The entries.
          content: {application/json: {schema: {$ref: '#/components/schemas/AuditList'}}}
components:
  schemas:
    Role: {type: string, enum: [viewer, operator, agent]}
    SignIn:
      type: object
      required: [token]
      properties:
        token: {type: string}
    Caller:
      type: object
      required: [name, role, version]
      properties:
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        version: {type: string}
    TokenRequest:
      type: object
      required: [name, role]
      properties:
        name: {type: string, maxLength: 64}
        role: {$ref: '#/components/schemas/Role'}
        bench: {type: [string, 'null'], description: The only bench that an agent's token may speak for.}
    Token:
      type: object
      required: [id, name, role, bench, created_by, created_at]
      properties:
        id: {type: integer}
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        bench: {type: [string, 'null']}
        created_by: {type: [string, 'null'], description: Null for one from a token file.}
        created_at: {$ref: '#/components/schemas/Time'}
        token: {type: string, description: 'The secret, only when it is created.'}
    TokenList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Token'}}
        next: {$ref: '#/components/schemas/Next'}
    AuditEntry:
      type: object
      required: [id, time, actor, action, subject, detail]
      properties:
        id: {type: integer}
        time: {$ref: '#/components/schemas/Time'}
        actor: {type: string}
        action: {type: string, description: An operation's `x-audit-action`.}
        subject: {type: string, description: The path of what was changed.}
        detail: {$ref: '#/components/schemas/FactsOrNull', description: What was asked for.}
    AuditList:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next: {$ref: '#/components/schemas/Next'}
