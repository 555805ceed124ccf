openapi: 3.1.0
info:
  title: batchgate
  description: 'Jobs on HPC batch systems, with the meaning of DRMAA v2 and the shape of OGSA-BES.


    An attribute that is not set is absent. Instants are RFC 3339, spans are seconds, and memory is in KiB.

    Errors are RFC 9457 problem documents, whose `code` is the DRMAA exception.'
  version: '1'
paths:
  /v1/jobs/{jobId}:
    get:
      tags:
      - Jobs
      summary: Get Job
      description: Read a job. This costs the scheduler nothing.
      operationId: getJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      - bearer:
        - admin
    delete:
      tags:
      - Jobs
      summary: Reap Job
      description: Discard an ended job, and its own folder unless a retry uses that.
      operationId: reapJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/drms/{drms}/sessions/{sessionName}/jobs:
    post:
      tags:
      - Jobs
      summary: Submit Job
      description: 'Run a job, given as a template or as JSDL. The query parameters are for JSDL.


        201 means that the scheduler has it, and 202 that it is stored and `jobSubState` says what it waits for.

        A refusal leaves no job.'
      operationId: submitJob
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: ignore
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
        description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: accountingId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobCategory
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 1
          description: Seconds.
        description: Seconds.
      - name: submitAsHold
        in: query
        required: false
        schema:
          type: boolean
      - name: reservationId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: maxParallel
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: The most members of a sweep that run at once.
        description: The most members of a sweep that run at once.
      - name: together
        in: query
        required: false
        schema:
          type: boolean
          description: Whether several job definitions are the parts of one job, or else the members of an array.
        description: Whether several job definitions are the parts of one job, or else the members of an array.
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - name: Prefer
        in: header
        description: With `respond-async`, the answer comes once the job is stored.
        schema:
          type: string
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobTemplate'
          application/xml:
            schema:
              type: string
              format: binary
          text/xml:
            schema:
              type: string
              format: binary
          application/jsdl+json:
            schema:
              $ref: '#/components/schemas/JobDefinition'
    get:
      tags:
      - Jobs
      summary: List Jobs
      description: List a session's jobs, the members of its arrays included.
      operationId: listJobs
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: order
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Order'
          default: oldest
      - name: inArray
        in: query
        required: false
        schema:
          type: boolean
          description: Only the members of arrays, or with false only single jobs.
        description: Only the members of arrays, or with false only single jobs.
      - name: jobId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobName
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
      - name: jobState
        in: query
        required: false
        schema:
          type: array
          items:
            $ref: '#/components/schemas/JobState'
          description: Any of these.
        description: Any of these.
      - name: jobSubState
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/SubState'
      - name: annotation
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
          description: Has no effect, as DRMAA prescribes.
        description: Has no effect, as DRMAA prescribes.
      - name: exitStatus
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: terminatingSignal
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: allocatedMachines
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
            pattern: ^[^\x00-\x1f\x7f]*$
          maxItems: 64
          description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
        description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
      - name: submissionMachine
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobOwner
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: slots
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: number
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: cpuTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: submissionTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: dispatchTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: finishTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: label
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
          maxItems: 64
          description: '`KEY=VALUE`, or `KEY` for any value.'
        description: '`KEY=VALUE`, or `KEY` for any value.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/history:
    get:
      tags:
      - Jobs
      summary: Get Job History
      description: List the states that a job has been in, with the times at which the gateway learnt of them.
      operationId: getJobHistory
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StateChangePage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/wait:
    get:
      tags:
      - Jobs
      summary: Wait For Job
      description: Wait until a job has started or ended. If `timedOut` is true, ask again.
      operationId: waitForJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: until
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Until'
          description: A wait for the start also ends when the job does.
          default: terminated
        description: A wait for the start also ends when the job does.
      - name: timeout
        in: query
        required: false
        schema:
          type: number
          maximum: 300
          minimum: 0
          description: Seconds.
          default: 30
        description: Seconds.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobWait'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/wait:
    post:
      tags:
      - Jobs
      summary: Wait For Jobs
      description: Wait for any or all of a session's jobs. A wait consumes nothing, so drop the jobs that you have seen.
      operationId: waitForJobs
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WaitRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionWait'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/retry:
    post:
      tags:
      - Jobs
      summary: Retry Job
      description: Run an ended job again, as a new job in the same folder. In an array, it takes the old one's place.
      operationId: retryJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - name: Prefer
        in: header
        description: With `respond-async`, the answer comes once the job is stored.
        schema:
          type: string
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
  /v1/jobs/{jobId}/hold:
    post:
      tags:
      - Jobs
      summary: Hold Job
      description: Keep a waiting job from starting. 202 means that the request is stored and has yet to take effect.
      operationId: holdJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/jobs/{jobId}/release:
    post:
      tags:
      - Jobs
      summary: Release Job
      description: Let a held job start. 202 means that the request is stored and has yet to take effect.
      operationId: releaseJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/jobs/{jobId}/suspend:
    post:
      tags:
      - Jobs
      summary: Suspend Job
      description: Pause a running job. Its wall-clock time goes on counting. 202 means that the request is stored and has
        yet to take effect.
      operationId: suspendJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/jobs/{jobId}/resume:
    post:
      tags:
      - Jobs
      summary: Resume Job
      description: Let a suspended job go on. 202 means that the request is stored and has yet to take effect.
      operationId: resumeJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/jobs/{jobId}/terminate:
    post:
      tags:
      - Jobs
      summary: Terminate Job
      description: End a job in any live state. One that ends by itself first keeps its result. 202 means that the request
        is stored and has yet to take effect.
      operationId: terminateJob
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfo'
          description: Accepted
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
      - bearer:
        - admin
  /v1/drms/{drms}/sessions/{sessionName}/arrays:
    post:
      tags:
      - Arrays
      summary: Submit Array
      description: 'Run many jobs at once, each a full job. The query parameters are for JSDL.


        201 means that the scheduler has the array, or the first part of one that is fed in gradually, and 202

        that it is stored. An array is refused whole.'
      operationId: submitArray
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: ignore
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
        description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: accountingId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobCategory
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 1
          description: Seconds.
        description: Seconds.
      - name: submitAsHold
        in: query
        required: false
        schema:
          type: boolean
      - name: reservationId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: maxParallel
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: The most members of a sweep that run at once.
        description: The most members of a sweep that run at once.
      - name: together
        in: query
        required: false
        schema:
          type: boolean
          description: Whether several job definitions are the parts of one job, or else the members of an array.
        description: Whether several job definitions are the parts of one job, or else the members of an array.
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - name: Prefer
        in: header
        description: With `respond-async`, the answer comes once the job is stored.
        schema:
          type: string
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayInfo'
          description: Accepted
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ArrayRequest'
          application/xml:
            schema:
              type: string
              format: binary
          text/xml:
            schema:
              type: string
              format: binary
          application/jsdl+json:
            schema:
              $ref: '#/components/schemas/JobDefinition'
    get:
      tags:
      - Arrays
      summary: List Arrays
      description: List a session's arrays.
      operationId: listArrays
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: order
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Order'
          default: oldest
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/arrays/{jobArrayId}:
    get:
      tags:
      - Arrays
      summary: Get Array
      description: Read an array, with its members counted by state.
      operationId: getArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      - bearer:
        - admin
    delete:
      tags:
      - Arrays
      summary: Reap Array
      description: Reap the members that have ended. 204 means that the array is gone too, and 200 that members live on.
      operationId: reapArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
          description: OK
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/arrays/{jobArrayId}/jobs:
    get:
      tags:
      - Arrays
      summary: List Array Jobs
      description: List an array's members by index. A member that was retried appears as its retry.
      operationId: listArrayJobs
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: order
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Order'
          default: oldest
      - name: inArray
        in: query
        required: false
        schema:
          type: boolean
          description: Only the members of arrays, or with false only single jobs.
        description: Only the members of arrays, or with false only single jobs.
      - name: jobId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobName
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
      - name: jobState
        in: query
        required: false
        schema:
          type: array
          items:
            $ref: '#/components/schemas/JobState'
          description: Any of these.
        description: Any of these.
      - name: jobSubState
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/SubState'
      - name: annotation
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
          description: Has no effect, as DRMAA prescribes.
        description: Has no effect, as DRMAA prescribes.
      - name: exitStatus
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: terminatingSignal
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: allocatedMachines
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
            pattern: ^[^\x00-\x1f\x7f]*$
          maxItems: 64
          description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
        description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
      - name: submissionMachine
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobOwner
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: slots
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: number
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: cpuTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: submissionTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: dispatchTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: finishTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: label
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
          maxItems: 64
          description: '`KEY=VALUE`, or `KEY` for any value.'
        description: '`KEY=VALUE`, or `KEY` for any value.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      - bearer:
        - admin
  /v1/arrays/{jobArrayId}/wait:
    get:
      tags:
      - Arrays
      summary: Wait For Array
      description: Wait until all members have started or ended. If `timedOut` is true, ask again.
      operationId: waitForArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: until
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Until'
          description: A wait for the start also ends when the job does.
          default: terminated
        description: A wait for the start also ends when the job does.
      - name: timeout
        in: query
        required: false
        schema:
          type: number
          maximum: 300
          minimum: 0
          description: Seconds.
          default: 30
        description: Seconds.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayWait'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/arrays/{jobArrayId}/retry:
    post:
      tags:
      - Arrays
      summary: Retry Array
      description: 'Run the failed members again in place: new job ids, the same indices and folders.'
      operationId: retryArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
  /v1/arrays/{jobArrayId}/hold:
    post:
      tags:
      - Arrays
      summary: Hold Array
      description: Hold each member whose state allows it. The answer says what became of each.
      operationId: holdArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/arrays/{jobArrayId}/release:
    post:
      tags:
      - Arrays
      summary: Release Array
      description: Release each member whose state allows it. The answer says what became of each.
      operationId: releaseArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/arrays/{jobArrayId}/suspend:
    post:
      tags:
      - Arrays
      summary: Suspend Array
      description: Suspend each member whose state allows it. The answer says what became of each.
      operationId: suspendArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/arrays/{jobArrayId}/resume:
    post:
      tags:
      - Arrays
      summary: Resume Array
      description: Resume each member whose state allows it. The answer says what became of each.
      operationId: resumeArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/arrays/{jobArrayId}/terminate:
    post:
      tags:
      - Arrays
      summary: Terminate Array
      description: Terminate each member whose state allows it. The answer says what became of each.
      operationId: terminateArray
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ArrayResults'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
      - bearer:
        - admin
  /v1/drms/{drms}/sessions:
    post:
      tags:
      - Sessions
      summary: Create Session
      description: Create a session. Its name is yours alone on this DRMS, and it lasts until you destroy it.
      operationId: createSession
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SessionRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
    get:
      tags:
      - Sessions
      summary: List Sessions
      description: List your sessions on a DRMS, the oldest first.
      operationId: listSessions
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}:
    get:
      tags:
      - Sessions
      summary: Get Session
      description: Read a session, with the leases that hold it open.
      operationId: getSession
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    delete:
      tags:
      - Sessions
      summary: Destroy Session
      description: Destroy a session and free its name. Its jobs go on, and its folder stays until the last is reaped.
      operationId: destroySession
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: Destroy it even while leases live.
          default: false
        description: Destroy it even while leases live.
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/drms/{drms}/sessions/{sessionName}/leases:
    post:
      tags:
      - Sessions
      summary: Open Session
      description: Take a lease, which keeps others from destroying the session by mistake. Opening is optional.
      operationId: openSession
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LeaseRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lease'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/drms/{drms}/sessions/{sessionName}/leases/{leaseId}:
    put:
      tags:
      - Sessions
      summary: Renew Lease
      description: Start a lease's time to live anew.
      operationId: renewLease
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: leaseId
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LeaseRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lease'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
    delete:
      tags:
      - Sessions
      summary: Close Session
      description: Give up a lease. The session and its jobs are untouched.
      operationId: closeSession
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: leaseId
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/jobs/{jobId}/stdout:
    get:
      tags:
      - Files
      summary: Get Job Stdout
      description: Read a job's standard output, wherever `outputPath` put it. It is empty until the job starts.
      operationId: getJobStdout
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: follow
        in: query
        required: false
        schema:
          type: boolean
          description: 'Go on sending as the job writes, until it has ended. `Range` then gives only the start.

            The stream also ends when the token expires or the gateway stops: if the job still lives, ask for the rest.'
          default: false
        description: 'Go on sending as the job writes, until it has ended. `Range` then gives only the start.

          The stream also ends when the token expires or the gateway stops: if the job still lives, ask for the rest.'
      - name: Range
        in: header
        description: 'One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.'
        schema:
          type: string
      responses:
        '200':
          description: All of it.
          content:
            text/plain:
              schema:
                type: string
        '206':
          description: The range.
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '416':
          description: The range starts past the end.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/stderr:
    get:
      tags:
      - Files
      summary: Get Job Stderr
      description: Read a job's standard error. With `joinFiles`, that is its standard output.
      operationId: getJobStderr
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: follow
        in: query
        required: false
        schema:
          type: boolean
          description: 'Go on sending as the job writes, until it has ended. `Range` then gives only the start.

            The stream also ends when the token expires or the gateway stops: if the job still lives, ask for the rest.'
          default: false
        description: 'Go on sending as the job writes, until it has ended. `Range` then gives only the start.

          The stream also ends when the token expires or the gateway stops: if the job still lives, ask for the rest.'
      - name: Range
        in: header
        description: 'One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.'
        schema:
          type: string
      responses:
        '200':
          description: All of it.
          content:
            text/plain:
              schema:
                type: string
        '206':
          description: The range.
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '416':
          description: The range starts past the end.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/files:
    get:
      tags:
      - Files
      summary: List Session Files
      description: List the session's folder, or a folder in it, by name.
      operationId: listSessionFiles
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: path
        in: query
        required: false
        schema:
          type: string
          description: A folder below the top one.
          default: ''
        description: A folder below the top one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/files/{path}:
    get:
      tags:
      - Files
      summary: Download Session File
      description: Download a file from the session's folder. A folder gives a listing, or a zip. `.` is the top one.
      operationId: downloadSessionFile
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: archive
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Archive'
          description: Send a folder with all that it holds.
        description: Send a folder with all that it holds.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: Range
        in: header
        description: 'One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.'
        schema:
          type: string
      responses:
        '200':
          description: All of it.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/zip:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '206':
          description: The range.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '416':
          description: The range starts past the end.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    put:
      tags:
      - Files
      summary: Upload Session File
      description: Put a file into the session's folder, whole or not at all, and make its folders. 200 if it replaced one.
      operationId: uploadSessionFile
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: executable
        in: query
        required: false
        schema:
          type: boolean
          description: Let the file be run as a program.
          default: false
        description: Let the file be run as a program.
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          description: OK
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
    delete:
      tags:
      - Files
      summary: Delete Session File
      description: Delete a file from the session's folder, or a folder with all that it holds.
      operationId: deleteSessionFile
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/jobs/{jobId}/files:
    get:
      tags:
      - Files
      summary: List Job Files
      description: List the job's working directory, or a folder in it, by name.
      operationId: listJobFiles
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: query
        required: false
        schema:
          type: string
          description: A folder below the top one.
          default: ''
        description: A folder below the top one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/files/{path}:
    get:
      tags:
      - Files
      summary: Download Job File
      description: Download a file from the job's working directory. A folder gives a listing, or a zip. `.` is the top one.
      operationId: downloadJobFile
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: archive
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Archive'
          description: Send a folder with all that it holds.
        description: Send a folder with all that it holds.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: Range
        in: header
        description: 'One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.'
        schema:
          type: string
      responses:
        '200':
          description: All of it.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/zip:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '206':
          description: The range.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '416':
          description: The range starts past the end.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    put:
      tags:
      - Files
      summary: Upload Job File
      description: Put a file into the job's working directory, whole or not at all, and make its folders. 200 if it replaced
        one.
      operationId: uploadJobFile
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: executable
        in: query
        required: false
        schema:
          type: boolean
          description: Let the file be run as a program.
          default: false
        description: Let the file be run as a program.
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          description: OK
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
    delete:
      tags:
      - Files
      summary: Delete Job File
      description: Delete a file from the job's working directory, or a folder with all that it holds.
      operationId: deleteJobFile
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/arrays/{jobArrayId}/files:
    get:
      tags:
      - Files
      summary: List Array Files
      description: List the array's folder, or a folder in it, by name.
      operationId: listArrayFiles
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: query
        required: false
        schema:
          type: string
          description: A folder below the top one.
          default: ''
        description: A folder below the top one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/arrays/{jobArrayId}/files/{path}:
    get:
      tags:
      - Files
      summary: Download Array File
      description: Download a file from the array's folder. A folder gives a listing, or a zip. `.` is the top one.
      operationId: downloadArrayFile
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: archive
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Archive'
          description: Send a folder with all that it holds.
        description: Send a folder with all that it holds.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: For a listing.
          default: 1000
        description: For a listing.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          maxLength: 400
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: Range
        in: header
        description: 'One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.'
        schema:
          type: string
      responses:
        '200':
          description: All of it.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/zip:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfoPage'
        '206':
          description: The range.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '416':
          description: The range starts past the end.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    put:
      tags:
      - Files
      summary: Upload Array File
      description: Put a file into the array's folder, whole or not at all, and make its folders. 200 if it replaced one.
      operationId: uploadArrayFile
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      - name: executable
        in: query
        required: false
        schema:
          type: boolean
          description: Let the file be run as a program.
          default: false
        description: Let the file be run as a program.
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          description: OK
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
    delete:
      tags:
      - Files
      summary: Delete Array File
      description: Delete a file from the array's folder, or a folder with all that it holds.
      operationId: deleteArrayFile
      parameters:
      - name: jobArrayId
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
          description: Relative to the folder, with `/` or `%2F`.
          examples:
          - in/data.csv
        description: Relative to the folder, with `/` or `%2F`.
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/drms:
    get:
      tags:
      - DRMS
      summary: List Drms
      description: List the batch systems behind this gateway.
      operationId: listDrms
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DrmsInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      - bearer:
        - admin
  /v1/drms/{drms}:
    get:
      tags:
      - DRMS
      summary: Get Drms
      description: Read what a batch system offers, and whether it answers.
      operationId: getDrms
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DrmsInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/machines:
    get:
      tags:
      - Monitoring
      summary: List Machines
      description: List a DRMS's machines.
      operationId: listMachines
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: name
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
          description: Only these.
        description: Only these.
      - name: requirements
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
          description: A CEL expression over MachineInfo, such as `attributes.gpus > 0`.
        description: A CEL expression over MachineInfo, such as `attributes.gpus > 0`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: Without it, all machines come in one answer.
        description: Without it, all machines come in one answer.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MachineInfoSnapshot'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/queues:
    get:
      tags:
      - Monitoring
      summary: List Queues
      description: List the queues that you may use.
      operationId: listQueues
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: name
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Only these.
        description: Only these.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueueInfoSnapshot'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/jobs:
    get:
      tags:
      - Monitoring
      summary: List All Jobs
      description: List your jobs of all sessions, and those that you submitted elsewhere, whose `jobId` is the scheduler's.
      operationId: listAllJobs
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      - name: order
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Order'
          default: oldest
      - name: inArray
        in: query
        required: false
        schema:
          type: boolean
          description: Only the members of arrays, or with false only single jobs.
        description: Only the members of arrays, or with false only single jobs.
      - name: jobId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobName
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
      - name: jobState
        in: query
        required: false
        schema:
          type: array
          items:
            $ref: '#/components/schemas/JobState'
          description: Any of these.
        description: Any of these.
      - name: jobSubState
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/SubState'
      - name: annotation
        in: query
        required: false
        schema:
          type: string
          pattern: ^[^\x00]*$
          description: Has no effect, as DRMAA prescribes.
        description: Has no effect, as DRMAA prescribes.
      - name: exitStatus
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: terminatingSignal
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: allocatedMachines
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
            pattern: ^[^\x00-\x1f\x7f]*$
          maxItems: 64
          description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
        description: '`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots.'
      - name: submissionMachine
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobOwner
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: slots
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: number
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: cpuTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 0
          description: At least this.
        description: At least this.
      - name: submissionTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: dispatchTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: finishTime
        in: query
        required: false
        schema:
          type: string
          format: date-time
          description: At or after this.
        description: At or after this.
      - name: label
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
          maxItems: 64
          description: '`KEY=VALUE`, or `KEY` for any value.'
        description: '`KEY=VALUE`, or `KEY` for any value.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobInfoSnapshot'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      - bearer:
        - admin
  /v1/drms/{drms}/reservations:
    get:
      tags:
      - Monitoring
      summary: List All Reservations
      description: List the present and future reservations that you made or may use, also those made elsewhere.
      operationId: listAllReservations
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfoSnapshot'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/reservations:
    post:
      tags:
      - Reservations
      summary: Request Reservation
      description: 'Set slots aside, for jobs that name the reservation in `reservationId`.


        201 means that the scheduler has granted it, and 202 that the request is stored and has yet to be answered.'
      operationId: requestReservation
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReservationTemplate'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfo'
          description: Accepted
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - reserve
    get:
      tags:
      - Reservations
      summary: List Reservations
      description: List a session's reservations. Those that have ended stay until you delete them.
      operationId: listReservations
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/reservations/{reservationId}:
    get:
      tags:
      - Reservations
      summary: Get Reservation
      description: Read a reservation that you made or may use. Once it has ended, the answer is 404 and says how.
      operationId: getReservation
      parameters:
      - name: reservationId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    delete:
      tags:
      - Reservations
      summary: Terminate Reservation
      description: End a reservation's jobs, and then free its slots. 202 means that this is stored and still under way.
      operationId: terminateReservation
      parameters:
      - name: reservationId
        in: path
        required: true
        schema:
          type: string
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationInfo'
          description: Accepted
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - reserve
  /v1/reservations/{reservationId}/template:
    get:
      tags:
      - Reservations
      summary: Get Reservation Template
      description: Read a reservation's template as it was submitted.
      operationId: getReservationTemplate
      parameters:
      - name: reservationId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReservationTemplate'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/events:
    get:
      tags:
      - Events
      summary: Stream Events
      description: 'Listen to your jobs, as server-sent events. Each `data` is a Notification or, if coalesced, ArrayCounts.


        Without an id the stream begins now. With one it goes on with no gap and no repeat, on any replica.'
      operationId: streamEvents
      parameters:
      - name: drms
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: sessionName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobArrayId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: coalesce
        in: query
        required: false
        schema:
          type: boolean
          description: Instead of the events of array members, send each array's counts, a few times a second at most.
          default: false
        description: Instead of the events of array members, send each array's counts, a few times a second at most.
      - name: lastEventId
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          exclusiveMaximum: 9223372036854775808
          description: For a client that cannot send the `Last-Event-ID` header, which beats it.
        description: For a client that cannot send the `Last-Event-ID` header, which beats it.
      - name: Last-Event-ID
        in: header
        required: false
        schema:
          type: integer
          minimum: 0
          exclusiveMaximum: 9223372036854775808
          description: Go on after this event; 0 means the oldest kept.
        description: Go on after this event; 0 means the oldest kept.
      responses:
        '200':
          description: Successful Response
          content:
            text/event-stream:
              schema:
                type: string
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/webhooks:
    post:
      tags:
      - Events
      summary: Create Webhook
      description: Have each further event of a session posted to a URL as a Notification, signed as a Standard Webhook.
      operationId: createWebhook
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookInfo'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The state does not allow it, or the name is taken.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
    get:
      tags:
      - Events
      summary: List Webhooks
      description: List a session's webhooks, with how their deliveries go.
      operationId: listWebhooks
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookInfoPage'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/sessions/{sessionName}/webhooks/{webhookId}:
    get:
      tags:
      - Events
      summary: Get Webhook
      description: Read a webhook, with how its deliveries go.
      operationId: getWebhook
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: webhookId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookInfo'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
    delete:
      tags:
      - Events
      summary: Delete Webhook
      description: Stop a webhook. Events that it has not had yet are not sent.
      operationId: deleteWebhook
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: sessionName
        in: path
        required: true
        schema:
          type: string
          description: '`default` is created on first use.'
          examples:
          - default
        description: '`default` is created on first use.'
      - name: webhookId
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Successful Response
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.modify
  /v1/drms/{drms}/translate:
    post:
      tags:
      - Documents
      summary: Translate Document
      description: Try a template, an array request or JSDL without running it. Whatever would stop it is in `problems`.
      operationId: translateDocument
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: ignore
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
        description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: accountingId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobCategory
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 1
          description: Seconds.
        description: Seconds.
      - name: submitAsHold
        in: query
        required: false
        schema:
          type: boolean
      - name: reservationId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: maxParallel
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: The most members of a sweep that run at once.
        description: The most members of a sweep that run at once.
      - name: together
        in: query
        required: false
        schema:
          type: boolean
          description: Whether several job definitions are the parts of one job, or else the members of an array.
        description: Whether several job definitions are the parts of one job, or else the members of an array.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Translation'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/JobTemplate'
              - $ref: '#/components/schemas/ArrayRequest'
          application/xml:
            schema:
              type: string
              format: binary
          text/xml:
            schema:
              type: string
              format: binary
          application/jsdl+json:
            schema:
              $ref: '#/components/schemas/JobDefinition'
  /v1/jobs/{jobId}/template:
    get:
      tags:
      - Documents
      summary: Get Job Template
      description: Read a job's template as it was submitted, with credentials masked. `Accept` can ask for JSDL instead.
      operationId: getJobTemplate
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobTemplate'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/jobs/{jobId}/jsdl:
    get:
      tags:
      - Documents
      summary: Get Job Jsdl
      description: 'Read any job as JSDL, with credentials masked. `Accept: application/jsdl+json` gives its JSON form.'
      operationId: getJobJsdl
      parameters:
      - name: jobId
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Successful Response
          content:
            application/xml:
              schema:
                type: string
                format: binary
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/bes/activities:
    post:
      tags:
      - BES
      summary: Create Activity
      description: 'CreateActivity: run one JSDL job. The identifier is a job id, which the other routes take too.'
      operationId: createActivity
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: ignore
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
        description: Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas.
      - name: queueName
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: accountingId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: jobCategory
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: wallclockTime
        in: query
        required: false
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 1
          description: Seconds.
        description: Seconds.
      - name: submitAsHold
        in: query
        required: false
        schema:
          type: boolean
      - name: reservationId
        in: query
        required: false
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[^\x00-\x1f\x7f]*$
      - name: maxParallel
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: The most members of a sweep that run at once.
        description: The most members of a sweep that run at once.
      - name: together
        in: query
        required: false
        schema:
          type: boolean
          description: Whether several job definitions are the parts of one job, or else the members of an array.
        description: Whether several job definitions are the parts of one job, or else the members of an array.
      - name: sessionName
        in: query
        required: false
        schema:
          type: string
          maxLength: 255
          pattern: ^\.*[^./\x00-\x1f\x7f][^/\x00-\x1f\x7f]*$
          default: default
      - name: Idempotency-Key
        in: header
        description: Any text that is new for you. The same request with the same key gives the same resource.
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - name: Prefer
        in: header
        description: With `respond-async`, the answer comes once the job is stored.
        schema:
          type: string
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityResponse'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityResponse'
          description: Accepted
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '410':
          description: It is no longer kept.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.create
      requestBody:
        required: true
        content:
          application/xml:
            schema:
              type: string
              format: binary
          text/xml:
            schema:
              type: string
              format: binary
          application/jsdl+json:
            schema:
              $ref: '#/components/schemas/JobDefinition'
  /v1/drms/{drms}/bes/activities/statuses:
    post:
      tags:
      - BES
      summary: Get Activity Statuses
      description: 'GetActivityStatuses: a status or a fault for each.'
      operationId: getActivityStatuses
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ActivityList'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityResponses'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/bes/activities/documents:
    post:
      tags:
      - BES
      summary: Get Activity Documents
      description: 'GetActivityDocuments: the JSDL, with credentials masked, or a fault for each.'
      operationId: getActivityDocuments
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ActivityList'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityResponses'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/bes/activities/terminate:
    post:
      tags:
      - BES
      summary: Terminate Activities
      description: 'TerminateActivities: a result or a fault for each.'
      operationId: terminateActivities
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ActivityList'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActivityResponses'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.cancel
  /v1/drms/{drms}/bes/attributes:
    get:
      tags:
      - BES
      summary: Get Factory Attributes
      description: GetFactoryAttributesDocument, with the HPC Basic Profile's filter.
      operationId: getFactoryAttributes
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      - name: activityReferences
        in: query
        required: false
        schema:
          type: boolean
          description: List the activities.
          default: true
        description: List the activities.
      - name: containedResources
        in: query
        required: false
        schema:
          type: boolean
          description: List the machines.
          default: true
        description: List the machines.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FactoryAttributes'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/drms/{drms}/bes/accepting:
    put:
      tags:
      - BES
      summary: Switch Intake
      description: Stop or start accepting new activities. It holds for every route that submits; stored jobs go on.
      operationId: switchIntake
      parameters:
      - name: drms
        in: path
        required: true
        schema:
          type: string
          description: One of the gateway's DRMSs.
          examples:
          - local
        description: One of the gateway's DRMSs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Intake'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Intake'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /healthz:
    get:
      tags:
      - Service
      summary: Check Health
      description: Answers for as long as the process does.
      operationId: checkHealth
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liveness'
      security: []
  /readyz:
    get:
      tags:
      - Service
      summary: Check Readiness
      description: Answers while this replica can serve. A scheduler's outage does not count, since jobs are still taken.
      operationId: checkReadiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liveness'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /metrics:
    get:
      tags:
      - Service
      summary: Get Metrics
      description: Read the metrics, in Prometheus's format. From the site's `metrics_networks` no token is needed.
      operationId: getMetrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /v1/me:
    get:
      tags:
      - Service
      summary: Get Me
      description: See who the gateway takes you for. It answers even if you have no account, and says why.
      operationId: getMe
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Me'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
  /v1/tickets:
    post:
      tags:
      - Service
      summary: Create Ticket
      description: Get a short-lived URL to one event stream, file or log, for EventSource and download links.
      operationId: createTicket
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TicketRequest'
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ticket'
          headers:
            Location:
              description: The path of the new resource.
              schema:
                type: string
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The token lacks the scope, has no account, or the scheduler denies it.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: It does not exist, or is somebody else's.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: You are over one of your limits. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - compute.read
  /v1/sign-in:
    post:
      tags:
      - Service
      summary: Sign In
      description: Trade the code of a sign-in link for a token. A code works once, within five minutes.
      operationId: signIn
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignInRequest'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignIn'
        '400':
          description: The body cannot be parsed.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The token is absent or not valid.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: It is too large.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Something in the request is invalid or not supported.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The scheduler or the database is away, or intake is stopped. See `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
components:
  schemas:
    ActivityFault:
      properties:
        code:
          $ref: '#/components/schemas/FaultKind'
        message:
          type: string
      additionalProperties: false
      type: object
      required:
      - code
      - message
    ActivityList:
      properties:
        activityIdentifiers:
          items:
            type: string
            maxLength: 255
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$
          type: array
          maxItems: 1000
      additionalProperties: false
      type: object
      required:
      - activityIdentifiers
    ActivityResponse:
      properties:
        activityIdentifier:
          type: string
          description: The job's id.
        activityStatus:
          $ref: '#/components/schemas/ActivityStatus'
        jobDefinition:
          $ref: '#/components/schemas/JobDefinition'
        terminated:
          type: boolean
        fault:
          $ref: '#/components/schemas/ActivityFault'
      additionalProperties: false
      type: object
      required:
      - activityIdentifier
    ActivityResponses:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ActivityResponse'
          type: array
          description: In the order of the request.
      additionalProperties: false
      type: object
      required:
      - items
    ActivityState:
      type: string
      enum:
      - Pending
      - Running
      - Finished
      - Failed
      - Cancelled
    ActivityStatus:
      properties:
        state:
          $ref: '#/components/schemas/ActivityState'
        subState:
          type: string
          description: '`Held`, `Stage-In`, `Queued`, `Executing`, `Suspended`, `Stage-Out`, or why it failed.'
        message:
          type: string
      additionalProperties: false
      type: object
      required:
      - state
    ApplicationInfo:
      properties:
        name:
          type: string
        version:
          type: string
        description:
          type: string
      additionalProperties: false
      type: object
      required:
      - name
    ApplicationRef:
      additionalProperties: false
      description: A program from the site's catalogue.
      properties:
        name:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        version:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
      required:
      - name
      type: object
    Archive:
      type: string
      enum:
      - zip
    ArrayCounts:
      additionalProperties: false
      properties:
        event:
          const: ARRAY_COUNTS
          default: ARRAY_COUNTS
          type: string
        jobArrayId:
          type: string
        size:
          type: integer
        counts:
          additionalProperties: false
          type: object
          description: The nine states of DRMAA v2.
          properties:
            QUEUED:
              type: integer
            QUEUED_HELD:
              type: integer
            RUNNING:
              type: integer
            SUSPENDED:
              type: integer
            REQUEUED:
              type: integer
            REQUEUED_HELD:
              type: integer
            DONE:
              type: integer
            FAILED:
              type: integer
            UNDETERMINED:
              type: integer
      required:
      - jobArrayId
      - size
      - counts
      type: object
    ArrayInfo:
      properties:
        jobArrayId:
          type: string
        drms:
          type: string
        sessionName:
          type: string
        jobName:
          type: string
          description: That of its first member.
        size:
          type: integer
        counts:
          additionalProperties: false
          type: object
          description: Members by state, without the states that have none. A retried member counts once, as its retry.
          properties:
            QUEUED:
              type: integer
            QUEUED_HELD:
              type: integer
            RUNNING:
              type: integer
            SUSPENDED:
              type: integer
            REQUEUED:
              type: integer
            REQUEUED_HELD:
              type: integer
            DONE:
              type: integer
            FAILED:
              type: integer
            UNDETERMINED:
              type: integer
        directory:
          type: string
          description: Each member's own folder is `directory/INDEX`.
        maxParallel:
          type: integer
        submissionTime:
          type: string
          format: date-time
      additionalProperties: false
      type: object
      required:
      - jobArrayId
      - drms
      - size
      - counts
      - directory
      - submissionTime
    ArrayRequest:
      additionalProperties: false
      description: Either one `jobTemplate` with an index range, or a list of `jobTemplates`, indexed from 1.
      examples:
      - beginIndex: 1
        endIndex: 100
        jobTemplate:
          args:
          - task $DRMAA2_INDEX$
          remoteCommand: echo
        maxParallel: 10
      properties:
        jobTemplate:
          $ref: '#/components/schemas/JobTemplate'
        beginIndex:
          maximum: 2147483647
          minimum: 1
          type: integer
        endIndex:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: Included if a step lands on it.
        step:
          maximum: 2147483647
          minimum: 1
          type: integer
        jobTemplates:
          items:
            $ref: '#/components/schemas/JobTemplate'
          minItems: 1
          type: array
        maxParallel:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: The most members that run at once.
      type: object
    ArrayResults:
      properties:
        items:
          items:
            $ref: '#/components/schemas/MemberResult'
          type: array
          description: One for each member, in the order of their indices.
      additionalProperties: false
      type: object
      required:
      - items
    ArrayWait:
      properties:
        timedOut:
          type: boolean
        array:
          $ref: '#/components/schemas/ArrayInfo'
      additionalProperties: false
      type: object
      required:
      - timedOut
      - array
    Capability:
      type: string
      enum:
      - ADVANCE_RESERVATION
      - RESERVE_SLOTS
      - CALLBACK
      - BULK_JOBS_MAXPARALLEL
      - JT_EMAIL
      - JT_STAGING
      - JT_DEADLINE
      - JT_MAXSLOTS
      - JT_ACCOUNTINGID
      - RT_STARTNOW
      - RT_DURATION
      - RT_MACHINEOS
      - RT_MACHINEARCH
    Component:
      additionalProperties: false
      description: A program and the machines that it needs.
      properties:
        remoteCommand:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: 'The program: a path, or a name to find in PATH or else in the working directory.'
        args:
          items:
            pattern: ^[^\x00]*$
            type: string
          maxItems: 100000
          type: array
          description: Passed byte for byte, placeholders aside. No shell reads them.
        jobCategory:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
          description: One of the site's categories, which is how GPUs and MPI are asked for.
        queueName:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        minSlots:
          maximum: 2147483647
          minimum: 1
          type: integer
        maxSlots:
          maximum: 2147483647
          minimum: 1
          type: integer
        nodes:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: How many hosts to spread the slots over.
        slotsPerProcess:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: How many of the slots each process of a parallel job gets, for its threads. The default is 1.
        exclusive:
          type: boolean
          description: Take whole hosts.
        candidateMachines:
          items:
            maxLength: 255
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$
            type: string
          maxItems: 100000
          minItems: 1
          type: array
          description: Run on any subset of these hosts.
        minPhysMemory:
          maximum: 1125899906842624
          minimum: 1
          type: integer
          description: KiB on each host.
        machineOS:
          $ref: '#/components/schemas/OperatingSystem'
        machineArch:
          $ref: '#/components/schemas/CpuArchitecture'
        requirements:
          pattern: ^[^\x00]*$
          type: string
          description: A CEL expression over MachineInfo that each of the job's hosts must meet.
        nativeOptions:
          patternProperties:
            ^[^\x00-\x1f\x7f]*$:
              anyOf:
              - maxLength: 255
                minLength: 1
                pattern: ^[^\x00-\x1f\x7f]*$
                type: string
              - maxLength: 0
                type: string
          propertyNames:
            maxLength: 255
            minLength: 1
          type: object
          description: Scheduler options, of those that the site allows. An empty value gives a bare option.
      type: object
    Condition:
      enum:
      - started
      - succeeded
      - failed
      - ended
      type: string
    ContainedResource:
      properties:
        resourceName:
          type: string
        operatingSystem:
          type: string
        cpuArchitecture:
          type: string
        cpuCount:
          type: integer
          maximum: 2147483647.0
        physicalMemory:
          type: integer
          description: Bytes.
        virtualMemory:
          type: integer
      additionalProperties: false
      type: object
      required:
      - resourceName
      - cpuCount
    CpuArchitecture:
      enum:
      - ALPHA
      - ARM
      - ARM64
      - CELL
      - PARISC
      - PARISC64
      - X86
      - X64
      - IA64
      - MIPS
      - MIPS64
      - PPC
      - PPC64
      - PPC64LE
      - SPARC
      - SPARC64
      - OTHER_CPU
      type: string
    CreationFlag:
      enum:
      - overwrite
      - append
      - dontOverwrite
      type: string
    DeliveryState:
      type: string
      enum:
      - active
      - retrying
      - disabled
    Dependency:
      additionalProperties: false
      description: One of your own jobs or arrays, on any DRMS, that must get somewhere first.
      properties:
        jobId:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        jobArrayId:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        condition:
          $ref: '#/components/schemas/Condition'
          description: The default is `"succeeded"`.
      type: object
    DrmsInfo:
      properties:
        name:
          type: string
        adapter:
          type: string
        drmsName:
          type: string
          description: The scheduler's own name, such as `Slurm`.
        version:
          $ref: '#/components/schemas/Version'
          description: The scheduler's version, once it has answered.
        drmaaName:
          type: string
        drmaaVersion:
          $ref: '#/components/schemas/Version'
        capabilities:
          items:
            $ref: '#/components/schemas/Capability'
          type: array
        jobCategories:
          items:
            type: string
          type: array
        jobCategoryDescriptions:
          additionalProperties:
            type: string
          type: object
          description: What the site says that each is for, where it says anything.
        applications:
          items:
            $ref: '#/components/schemas/ApplicationInfo'
          type: array
        supportedAttributes:
          items:
            type: string
          type: array
          description: The JobTemplate attributes that are honoured here.
        unsupportedAttributes:
          additionalProperties:
            type: string
          type: object
          description: The JobTemplate attributes that are refused here, each with the reason.
        extensionAttributes:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          description: For each DRMAA structure, the attributes that batchgate adds.
        nativeOptions:
          items:
            type: string
          type: array
          description: The keys that the site allows in `nativeOptions`.
        accepting:
          type: boolean
          description: Whether new jobs are taken.
        health:
          $ref: '#/components/schemas/Health'
      additionalProperties: false
      type: object
      required:
      - name
      - adapter
      - drmsName
      - drmaaName
      - drmaaVersion
      - capabilities
      - jobCategories
      - jobCategoryDescriptions
      - applications
      - supportedAttributes
      - unsupportedAttributes
      - extensionAttributes
      - nativeOptions
      - accepting
      - health
    EventKind:
      enum:
      - NEW_STATE
      - MIGRATED
      - ATTRIBUTE_CHANGE
      type: string
    FactoryAttributes:
      properties:
        isAcceptingNewActivities:
          type: boolean
        commonName:
          type: string
        longDescription:
          type: string
        totalNumberOfActivities:
          type: integer
          description: Your own.
        activityReferences:
          items:
            type: string
          type: array
          description: Your newest 1,000.
        totalNumberOfContainedResources:
          type: integer
        containedResources:
          items:
            $ref: '#/components/schemas/ContainedResource'
          type: array
        resourceDescriptions:
          items:
            $ref: '#/components/schemas/JsdlResources'
          type: array
          description: 'What is on offer: one JSDL description for each kind of machine.'
        namingProfile:
          items:
            type: string
          type: array
        besExtension:
          items:
            type: string
          type: array
        localResourceManagerType:
          type: string
      additionalProperties: false
      type: object
      required:
      - isAcceptingNewActivities
      - commonName
      - longDescription
      - totalNumberOfActivities
      - totalNumberOfContainedResources
      - resourceDescriptions
      - namingProfile
      - besExtension
      - localResourceManagerType
    FaultKind:
      type: string
      enum:
      - UnknownActivityIdentifier
      - CantApplyOperationToCurrentState
      - OperationWillBeAppliedEventually
    FileInfo:
      properties:
        name:
          type: string
        encodedName:
          type: string
          description: 'Only for a name that is not UTF-8: its bytes, percent-encoded for use in a URL.'
        type:
          $ref: '#/components/schemas/FileType'
        size:
          type: integer
          description: Bytes, for a file.
        modifiedAt:
          type: string
          format: date-time
        mode:
          type: string
          description: The permissions in octal, such as `600`.
        linkTarget:
          type: string
      additionalProperties: false
      type: object
      required:
      - name
      - type
      - mode
    FileType:
      type: string
      enum:
      - file
      - directory
      - symlink
      - other
    Finding:
      additionalProperties: false
      description: One thing that is wrong with a document, or worth a warning.
      properties:
        message:
          type: string
        path:
          type: string
          description: The attribute, parameter or XML element that it concerns.
        line:
          type: integer
        name:
          type: string
          description: What to pass as `ignore` to waive it, where that is possible.
      required:
      - message
      type: object
    Health:
      properties:
        available:
          type: boolean
          description: Whether the scheduler answered the last time that it was asked.
        confirmedAt:
          type: string
          format: date-time
          description: When it last confirmed the state of all live jobs.
        detail:
          type: string
      additionalProperties: false
      type: object
      required:
      - available
    Intake:
      properties:
        accepting:
          type: boolean
      additionalProperties: false
      type: object
      required:
      - accepting
    JobDefinition:
      additionalProperties: false
      description: A JSDL document, as `application/jsdl+json`.
      examples:
      - JobDescription:
          Application:
            POSIXApplication:
              Argument:
              - value: hello
              Executable:
                value: /bin/echo
      properties:
        id:
          type: string
        JobDescription:
          $ref: '#/components/schemas/JsdlJobDescription'
        Sweep:
          items:
            $ref: '#/components/schemas/JsdlSweep'
          type: array
      required:
      - JobDescription
      type: object
    JobInfo:
      properties:
        jobId:
          type: string
        jobState:
          $ref: '#/components/schemas/JobState'
        jobSubState:
          $ref: '#/components/schemas/SubState'
        annotation:
          type: string
          description: The reason for the state, in words.
        jobName:
          type: string
        exitStatus:
          type: integer
        terminatingSignal:
          type: string
          description: Spelt like `SIGKILL`.
        drms:
          type: string
        sessionName:
          type: string
          description: Absent once the session is destroyed, and for jobs that were submitted elsewhere.
        jobOwner:
          type: string
          description: The Unix account that runs the job.
        submissionMachine:
          type: string
        queueName:
          type: string
        slots:
          type: integer
        allocatedMachines:
          items:
            $ref: '#/components/schemas/SlotInfo'
          type: array
        wallclockTime:
          type: number
          description: Seconds spent running or suspended.
        cpuTime:
          type: integer
          description: Seconds, summed over the job's processes, once it has ended.
        submissionTime:
          type: string
          format: date-time
        dispatchTime:
          type: string
          format: date-time
          description: When it first started.
        finishTime:
          type: string
          format: date-time
        confirmedAt:
          type: string
          format: date-time
          description: When the scheduler last confirmed the state.
        nativeId:
          type: string
        nativeState:
          type: string
        workingDirectory:
          type: string
        jobArrayId:
          type: string
        arrayIndex:
          type: integer
        sweepValues:
          additionalProperties:
            type: string
          type: object
          description: The value of each JSDL sweep parameter for this member.
        labels:
          additionalProperties:
            type: string
          type: object
        retryOf:
          type: string
          description: The job that this one repeats.
      additionalProperties: false
      type: object
      required:
      - jobId
      - jobState
      - drms
      - jobOwner
      examples:
      - annotation: The program exited with status 3.
        drms: cluster
        exitStatus: 3
        jobId: j00e0b5c2f3a4d001
        jobOwner: alice
        jobState: FAILED
        jobSubState: exit_status
        nativeId: '4711'
        sessionName: default
        submissionTime: '2027-01-04T09:30:00Z'
    JobState:
      description: The nine states of DRMAA v2.
      enum:
      - QUEUED
      - QUEUED_HELD
      - RUNNING
      - SUSPENDED
      - REQUEUED
      - REQUEUED_HELD
      - DONE
      - FAILED
      - UNDETERMINED
      type: string
    JobTemplate:
      additionalProperties: false
      description: 'A job. Each attribute is honoured or refused by name: `GET /v1/drms/{drms}` says which.'
      examples:
      - args:
        - hello
        remoteCommand: echo
        resourceLimits:
          WALLCLOCK_TIME: 60
      properties:
        remoteCommand:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: 'The program: a path, or a name to find in PATH or else in the working directory.'
        args:
          items:
            pattern: ^[^\x00]*$
            type: string
          maxItems: 100000
          type: array
          description: Passed byte for byte, placeholders aside. No shell reads them.
        jobCategory:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
          description: One of the site's categories, which is how GPUs and MPI are asked for.
        queueName:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        minSlots:
          maximum: 2147483647
          minimum: 1
          type: integer
        maxSlots:
          maximum: 2147483647
          minimum: 1
          type: integer
        nodes:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: How many hosts to spread the slots over.
        slotsPerProcess:
          maximum: 2147483647
          minimum: 1
          type: integer
          description: How many of the slots each process of a parallel job gets, for its threads. The default is 1.
        exclusive:
          type: boolean
          description: Take whole hosts.
        candidateMachines:
          items:
            maxLength: 255
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$
            type: string
          maxItems: 100000
          minItems: 1
          type: array
          description: Run on any subset of these hosts.
        minPhysMemory:
          maximum: 1125899906842624
          minimum: 1
          type: integer
          description: KiB on each host.
        machineOS:
          $ref: '#/components/schemas/OperatingSystem'
        machineArch:
          $ref: '#/components/schemas/CpuArchitecture'
        requirements:
          pattern: ^[^\x00]*$
          type: string
          description: A CEL expression over MachineInfo that each of the job's hosts must meet.
        nativeOptions:
          patternProperties:
            ^[^\x00-\x1f\x7f]*$:
              anyOf:
              - maxLength: 255
                minLength: 1
                pattern: ^[^\x00-\x1f\x7f]*$
                type: string
              - maxLength: 0
                type: string
          propertyNames:
            maxLength: 255
            minLength: 1
          type: object
          description: Scheduler options, of those that the site allows. An empty value gives a bare option.
        script:
          pattern: ^[^\x00]*$
          type: string
          description: Shell text, instead of `remoteCommand`. A `#!` line chooses another interpreter.
        application:
          $ref: '#/components/schemas/ApplicationRef'
        jobName:
          maxLength: 1024
          pattern: ^[^\x00]*$
          type: string
        submitAsHold:
          type: boolean
        rerunnable:
          type: boolean
          description: Let the scheduler start the job again, for instance after a node failure.
        jobEnvironment:
          patternProperties:
            ^[A-Za-z_][A-Za-z0-9_]*$:
              pattern: ^[^\x00]*$
              type: string
          type: object
        workingDirectory:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: An absolute one must exist. A relative one is made inside the job's own folder, which is the default.
        inputPath:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        outputPath:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: Appended to. The default is `stdout` in the job's own folder.
        errorPath:
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: Appended to. The default is `stderr` in the job's own folder.
        joinFiles:
          type: boolean
          description: Send standard error to `outputPath` too.
        email:
          items:
            maxLength: 254
            pattern: ^[A-Za-z0-9_][A-Za-z0-9_.+@'=-]*$
            type: string
          maxItems: 100
          type: array
        emailOnStarted:
          type: boolean
        emailOnTerminated:
          type: boolean
        reservationId:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        priority:
          maximum: 1023
          minimum: -1023
          type: integer
          description: Higher runs sooner among your own jobs. The default is 0.
        startTime:
          format: date-time
          type: string
          description: The job does not start before this.
        deadlineTime:
          format: date-time
          type: string
          description: The job is ended at this time, whether it waits or runs.
        stageInFiles:
          patternProperties:
            ^[^\x00]*$:
              maxLength: 4000
              minLength: 1
              pattern: ^[^\x00]*$
              type: string
          propertyNames:
            maxLength: 4000
            minLength: 1
          type: object
          description: Source to destination. A relative source is in the session's folder.
        stageOutFiles:
          patternProperties:
            ^[^\x00]*$:
              maxLength: 4000
              minLength: 1
              pattern: ^[^\x00]*$
              type: string
          propertyNames:
            maxLength: 4000
            minLength: 1
          type: object
          description: Source to destination. A relative destination is in the session's folder.
        staging:
          items:
            $ref: '#/components/schemas/Staging'
          maxItems: 10000
          type: array
        substitutions:
          items:
            $ref: '#/components/schemas/Substitution'
          maxItems: 10000
          type: array
        resourceLimits:
          additionalProperties: false
          type: object
          description: The two times are in seconds, `OPEN_FILES` is a count, and the others are in KiB.
          properties:
            CORE_FILE_SIZE:
              anyOf: &id001
              - type: integer
              - type: string
            CPU_TIME:
              anyOf: *id001
            DATA_SIZE:
              anyOf: *id001
            FILE_SIZE:
              anyOf: *id001
            OPEN_FILES:
              anyOf: *id001
            STACK_SIZE:
              anyOf: *id001
            VIRTUAL_MEMORY:
              anyOf: *id001
            WALLCLOCK_TIME:
              anyOf: *id001
        accountingId:
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          type: string
        labels:
          maxProperties: 64
          patternProperties:
            ^[^=\x00-\x1f]+$:
              maxLength: 1024
              pattern: ^[^\x00]*$
              type: string
          propertyNames:
            maxLength: 128
          type: object
          description: Your own notes on the job, which lists can filter by.
        dependencies:
          items:
            $ref: '#/components/schemas/Dependency'
          maxItems: 10000
          type: array
        components:
          items:
            $ref: '#/components/schemas/Component'
          maxItems: 32
          minItems: 2
          type: array
          description: Parts with different needs that start together, as one job.
      type: object
    JobWait:
      properties:
        timedOut:
          type: boolean
        job:
          $ref: '#/components/schemas/JobInfo'
      additionalProperties: false
      type: object
      required:
      - timedOut
      - job
    JsdlApplication:
      additionalProperties: false
      properties:
        ApplicationName:
          type: string
        ApplicationVersion:
          type: string
        Description:
          type: string
        POSIXApplication:
          $ref: '#/components/schemas/JsdlPosixApplication'
        HPCProfileApplication:
          $ref: '#/components/schemas/JsdlHpcProfileApplication'
        SPMDApplication:
          $ref: '#/components/schemas/JsdlSpmdApplication'
      type: object
    JsdlAssignment:
      additionalProperties: false
      description: One or more parameters, and exactly one of `Values`, `LoopInteger` and `LoopDouble`.
      properties:
        DocumentNode:
          items:
            $ref: '#/components/schemas/JsdlDocumentNode'
          type: array
        FileSweep:
          items:
            $ref: '#/components/schemas/JsdlFileSweep'
          type: array
        Values:
          $ref: '#/components/schemas/JsdlValues'
        LoopInteger:
          $ref: '#/components/schemas/JsdlLoopInteger'
        LoopDouble:
          $ref: '#/components/schemas/JsdlLoopDouble'
      type: object
    JsdlBoundary:
      additionalProperties: false
      properties:
        value:
          type: number
        exclusiveBound:
          type: boolean
      required:
      - value
      type: object
    JsdlCandidateHosts:
      additionalProperties: false
      properties:
        HostName:
          items:
            type: string
          type: array
      required:
      - HostName
      type: object
    JsdlCpuArchitecture:
      additionalProperties: false
      properties:
        CPUArchitectureName:
          type: string
      required:
      - CPUArchitectureName
      type: object
    JsdlCredential:
      additionalProperties: false
      properties:
        UsernameToken:
          $ref: '#/components/schemas/JsdlUsernameToken'
        BearerToken:
          type: string
      type: object
    JsdlDataStaging:
      additionalProperties: false
      properties:
        name:
          type: string
        form:
          $ref: '#/components/schemas/StagingForm'
          description: Our extension, which keeps the way back to a template exact. You need not set it.
        FileName:
          type: string
        FilesystemName:
          type: string
        CreationFlag:
          $ref: '#/components/schemas/CreationFlag'
        DeleteOnTermination:
          type: boolean
        Source:
          $ref: '#/components/schemas/JsdlLocation'
        Target:
          $ref: '#/components/schemas/JsdlLocation'
        Credential:
          $ref: '#/components/schemas/JsdlCredential'
        InlineData:
          type: string
          description: 'Our extension: the file''s text, instead of `Source`.'
        Header:
          items:
            $ref: '#/components/schemas/JsdlHeader'
          type: array
          description: 'Our extension: sent with the http(s) requests.'
      required:
      - FileName
      type: object
    JsdlDocumentNode:
      additionalProperties: false
      properties:
        NamespaceBinding:
          items:
            $ref: '#/components/schemas/JsdlNamespaceBinding'
          type: array
        Match:
          description: An XPath such as `//Argument[2]`, or `substring(path, start, length)`. Prefixes are optional.
          type: string
      required:
      - Match
      type: object
    JsdlEnvironment:
      additionalProperties: false
      properties:
        value:
          type: string
        filesystemName:
          type: string
          description: Its mount point goes in front of `value`.
        name:
          type: string
      required:
      - value
      - name
      type: object
    JsdlExact:
      additionalProperties: false
      properties:
        value:
          type: number
        epsilon:
          type: number
      required:
      - value
      type: object
    JsdlFileSweep:
      additionalProperties: false
      properties:
        TemplateFile:
          items:
            $ref: '#/components/schemas/JsdlTemplateFile'
          type: array
        FileToken:
          items:
            $ref: '#/components/schemas/JsdlFileToken'
          type: array
      required:
      - TemplateFile
      - FileToken
      type: object
    JsdlFileSystem:
      additionalProperties: false
      properties:
        name:
          type: string
        FileSystemType:
          type: string
        Description:
          type: string
        MountPoint:
          type: string
        MountSource:
          type: string
        DiskSpace:
          $ref: '#/components/schemas/JsdlRangeValue'
      required:
      - name
      type: object
    JsdlFileToken:
      additionalProperties: false
      properties:
        value:
          type: string
        assignDefault:
          type: string
      required:
      - value
      type: object
    JsdlHeader:
      additionalProperties: false
      properties:
        name:
          type: string
        value:
          type: string
      required:
      - name
      - value
      type: object
    JsdlHpcProfileApplication:
      additionalProperties: false
      properties:
        name:
          type: string
        Executable:
          $ref: '#/components/schemas/JsdlText'
        Argument:
          items:
            $ref: '#/components/schemas/JsdlText'
          type: array
        Input:
          $ref: '#/components/schemas/JsdlText'
        Output:
          $ref: '#/components/schemas/JsdlText'
        Error:
          $ref: '#/components/schemas/JsdlText'
        WorkingDirectory:
          $ref: '#/components/schemas/JsdlText'
        Environment:
          items:
            $ref: '#/components/schemas/JsdlEnvironment'
          type: array
        UserName:
          type: string
      type: object
    JsdlJobDescription:
      additionalProperties: false
      properties:
        verbatim:
          type: boolean
          description: 'Our extension: texts are read as in a JobTemplate, so padding counts and placeholders expand.'
        JobIdentification:
          $ref: '#/components/schemas/JsdlJobIdentification'
        Application:
          $ref: '#/components/schemas/JsdlApplication'
        Resources:
          $ref: '#/components/schemas/JsdlResources'
        DataStaging:
          items:
            $ref: '#/components/schemas/JsdlDataStaging'
          type: array
        JobTemplate:
          $ref: '#/components/schemas/JobTemplate'
          description: 'Our extension: the attributes that JSDL has no element for.'
      type: object
    JsdlJobIdentification:
      additionalProperties: false
      properties:
        JobName:
          type: string
        Description:
          type: string
        JobAnnotation:
          items:
            type: string
          type: array
        JobProject:
          items:
            type: string
          type: array
      type: object
    JsdlLocation:
      additionalProperties: false
      properties:
        URI:
          type: string
      type: object
    JsdlLoopDouble:
      additionalProperties: false
      properties:
        start:
          type: number
        end:
          type: number
        step:
          type: number
        Exception:
          items:
            type: number
          type: array
      required:
      - start
      - end
      - step
      type: object
    JsdlLoopInteger:
      additionalProperties: false
      properties:
        start:
          type: integer
        end:
          type: integer
        step:
          type: integer
        Exception:
          items:
            type: integer
          type: array
      required:
      - start
      - end
      type: object
    JsdlNamespaceBinding:
      additionalProperties: false
      properties:
        ns:
          type: string
        prefix:
          type: string
      required:
      - ns
      - prefix
      type: object
    JsdlNumberOfProcesses:
      additionalProperties: false
      properties:
        value:
          type: integer
        actualtotalcpucount:
          type: boolean
      type: object
    JsdlOperatingSystem:
      additionalProperties: false
      properties:
        OperatingSystemType:
          $ref: '#/components/schemas/JsdlOperatingSystemType'
        OperatingSystemVersion:
          type: string
        Description:
          type: string
      type: object
    JsdlOperatingSystemType:
      additionalProperties: false
      properties:
        OperatingSystemName:
          type: string
      required:
      - OperatingSystemName
      type: object
    JsdlPosixApplication:
      additionalProperties: false
      description: Limits are in seconds, in bytes, or counts.
      properties:
        name:
          type: string
        Executable:
          $ref: '#/components/schemas/JsdlText'
        Argument:
          items:
            $ref: '#/components/schemas/JsdlText'
          type: array
        Input:
          $ref: '#/components/schemas/JsdlText'
        Output:
          $ref: '#/components/schemas/JsdlText'
        Error:
          $ref: '#/components/schemas/JsdlText'
        WorkingDirectory:
          $ref: '#/components/schemas/JsdlText'
        Environment:
          items:
            $ref: '#/components/schemas/JsdlEnvironment'
          type: array
        WallTimeLimit:
          type: integer
        FileSizeLimit:
          type: integer
        CoreDumpLimit:
          type: integer
        DataSegmentLimit:
          type: integer
        LockedMemoryLimit:
          type: integer
        MemoryLimit:
          type: integer
        OpenDescriptorsLimit:
          type: integer
        PipeSizeLimit:
          type: integer
        StackSizeLimit:
          type: integer
        CPUTimeLimit:
          type: integer
        ProcessCountLimit:
          type: integer
        VirtualMemoryLimit:
          type: integer
        ThreadCountLimit:
          type: integer
        UserName:
          type: string
        GroupName:
          type: string
      type: object
    JsdlRange:
      additionalProperties: false
      properties:
        LowerBound:
          $ref: '#/components/schemas/JsdlBoundary'
        UpperBound:
          $ref: '#/components/schemas/JsdlBoundary'
      required:
      - LowerBound
      - UpperBound
      type: object
    JsdlRangeValue:
      additionalProperties: false
      description: The numbers that any of its parts admits.
      properties:
        UpperBoundedRange:
          $ref: '#/components/schemas/JsdlBoundary'
        LowerBoundedRange:
          $ref: '#/components/schemas/JsdlBoundary'
        Exact:
          items:
            $ref: '#/components/schemas/JsdlExact'
          type: array
        Range:
          items:
            $ref: '#/components/schemas/JsdlRange'
          type: array
      type: object
    JsdlResources:
      additionalProperties: false
      description: Amounts are in bytes and times in seconds. `Individual` is for each host.
      properties:
        CandidateHosts:
          $ref: '#/components/schemas/JsdlCandidateHosts'
        FileSystem:
          items:
            $ref: '#/components/schemas/JsdlFileSystem'
          type: array
        ExclusiveExecution:
          type: boolean
        OperatingSystem:
          $ref: '#/components/schemas/JsdlOperatingSystem'
        CPUArchitecture:
          $ref: '#/components/schemas/JsdlCpuArchitecture'
        IndividualCPUSpeed:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualCPUTime:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualCPUCount:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualNetworkBandwidth:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualPhysicalMemory:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualVirtualMemory:
          $ref: '#/components/schemas/JsdlRangeValue'
        IndividualDiskSpace:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalCPUTime:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalCPUCount:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalPhysicalMemory:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalVirtualMemory:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalDiskSpace:
          $ref: '#/components/schemas/JsdlRangeValue'
        TotalResourceCount:
          $ref: '#/components/schemas/JsdlRangeValue'
      type: object
    JsdlSpmdApplication:
      additionalProperties: false
      properties:
        name:
          type: string
        Executable:
          $ref: '#/components/schemas/JsdlText'
        Argument:
          items:
            $ref: '#/components/schemas/JsdlText'
          type: array
        Input:
          $ref: '#/components/schemas/JsdlText'
        Output:
          $ref: '#/components/schemas/JsdlText'
        Error:
          $ref: '#/components/schemas/JsdlText'
        WorkingDirectory:
          $ref: '#/components/schemas/JsdlText'
        Environment:
          items:
            $ref: '#/components/schemas/JsdlEnvironment'
          type: array
        UserName:
          type: string
        NumberOfProcesses:
          $ref: '#/components/schemas/JsdlNumberOfProcesses'
        ProcessesPerHost:
          type: integer
        ThreadsPerProcess:
          $ref: '#/components/schemas/JsdlThreadsPerProcess'
        SPMDVariation:
          type: string
      required:
      - SPMDVariation
      type: object
    JsdlSweep:
      additionalProperties: false
      properties:
        Assignment:
          description: They advance together.
          items:
            $ref: '#/components/schemas/JsdlAssignment'
          type: array
        Sweep:
          items:
            $ref: '#/components/schemas/JsdlSweep'
          type: array
          description: These run through, one after the other, at each step.
      required:
      - Assignment
      type: object
    JsdlTemplateFile:
      additionalProperties: false
      properties:
        FileName:
          type: string
        FilesystemName:
          type: string
      required:
      - FileName
      type: object
    JsdlText:
      additionalProperties: false
      properties:
        value:
          type: string
        filesystemName:
          type: string
          description: Its mount point goes in front of `value`.
      required:
      - value
      type: object
    JsdlThreadsPerProcess:
      additionalProperties: false
      properties:
        value:
          type: integer
        actualindividualcpucount:
          type: boolean
      type: object
    JsdlUsernameToken:
      additionalProperties: false
      properties:
        Username:
          type: string
        Password:
          type: string
      required:
      - Username
      type: object
    JsdlValues:
      additionalProperties: false
      properties:
        Value:
          items:
            type: string
          type: array
      required:
      - Value
      type: object
    Lease:
      properties:
        leaseId:
          type: string
        holder:
          type: string
        ttl:
          type: integer
        expiresAt:
          type: string
          format: date-time
      additionalProperties: false
      type: object
      required:
      - leaseId
      - ttl
      - expiresAt
    LeaseRequest:
      properties:
        holder:
          type: string
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          description: The application's name, shown to whoever tries to destroy the session.
        ttl:
          type: integer
          maximum: 86400.0
          minimum: 1.0
          description: Seconds until it lapses, unless renewed. The default is 300, or on renewal what it was.
      additionalProperties: false
      type: object
    Limit:
      description: The two times are in seconds, `OPEN_FILES` is a count, and the others are in KiB.
      enum:
      - CORE_FILE_SIZE
      - CPU_TIME
      - DATA_SIZE
      - FILE_SIZE
      - OPEN_FILES
      - STACK_SIZE
      - VIRTUAL_MEMORY
      - WALLCLOCK_TIME
      type: string
    Liveness:
      properties:
        status:
          type: string
      additionalProperties: false
      type: object
      required:
      - status
    MachineInfo:
      properties:
        name:
          type: string
        available:
          type: boolean
          description: Whether it can run jobs now.
        sockets:
          type: integer
          default: 1
        coresPerSocket:
          type: integer
          default: 1
        threadsPerCore:
          type: integer
          default: 1
        load:
          type: number
          description: The one-minute load average, not normalised.
        physMemory:
          type: integer
          description: KiB.
        virtMemory:
          type: integer
          description: KiB, with swap.
        machineOS:
          $ref: '#/components/schemas/OperatingSystem'
        machineOSVersion:
          $ref: '#/components/schemas/Version'
        machineArch:
          $ref: '#/components/schemas/CpuArchitecture'
        attributes:
          additionalProperties:
            anyOf:
            - type: boolean
            - type: integer
            - type: number
            - type: string
            - items:
                type: string
              type: array
          type: object
          description: What else the scheduler knows, such as `slots`, `features`, `gpus`, `queues` and `state`.
      additionalProperties: false
      type: object
      required:
      - name
      - available
    Me:
      properties:
        user:
          type: string
          description: Owns your sessions and jobs.
        issuer:
          type: string
        subject:
          type: string
        account:
          type: string
          description: The Unix account that runs your jobs. Without one, every other call is refused.
        sharesAccount:
          type: boolean
          description: Whether other users run under the account too, and so can reach your files from their jobs.
        scopes:
          items:
            $ref: '#/components/schemas/Scope'
          type: array
        expiresAt:
          type: string
          format: date-time
        explanation:
          type: string
          description: How you came by the account, or why you have none.
      additionalProperties: false
      type: object
      required:
      - user
      - issuer
      - subject
      - sharesAccount
      - scopes
      - expiresAt
      - explanation
    MemberOutcome:
      type: string
      enum:
      - applied
      - pending
      - skipped
      - refused
      description: '`pending` is stored and will reach the scheduler; `skipped` was in the wrong state.'
    MemberResult:
      properties:
        jobId:
          type: string
        arrayIndex:
          type: integer
        jobState:
          $ref: '#/components/schemas/JobState'
        outcome:
          $ref: '#/components/schemas/MemberOutcome'
        detail:
          type: string
        retryOf:
          type: string
      additionalProperties: false
      type: object
      required:
      - jobId
      - arrayIndex
      - jobState
      - outcome
    NativeSubmission:
      properties:
        command:
          items:
            type: string
          type: array
        input:
          type: string
          description: The command's standard input.
      additionalProperties: false
      type: object
      required:
      - command
      - input
      description: What the scheduler would get.
    Notification:
      additionalProperties: false
      properties:
        event:
          $ref: '#/components/schemas/EventKind'
        time:
          format: date-time
          type: string
        drms:
          type: string
        jobId:
          type: string
        sessionName:
          type: string
        jobState:
          $ref: '#/components/schemas/JobState'
        jobSubState:
          $ref: '#/components/schemas/SubState'
        jobArrayId:
          type: string
        arrayIndex:
          type: integer
      required:
      - event
      - time
      - drms
      - jobId
      - jobState
      type: object
    OperatingSystem:
      enum:
      - AIX
      - BSD
      - LINUX
      - HPUX
      - IRIX
      - MACOS
      - SUNOS
      - TRU64
      - UNIXWARE
      - WIN
      - WINNT
      - OTHER_OS
      type: string
    Order:
      type: string
      enum:
      - oldest
      - newest
    ArrayInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ArrayInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    DrmsInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/DrmsInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    FileInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/FileInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    JobInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/JobInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    ReservationInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ReservationInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    SessionInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SessionInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    StateChangePage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/StateChange'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    WebhookInfoPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/WebhookInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
      additionalProperties: false
      type: object
      required:
      - items
    Problem:
      additionalProperties: false
      description: An error, as in RFC 9457.
      examples:
      - code: InvalidState
        detail: The job is RUNNING, and hold needs it to be QUEUED or REQUEUED.
        status: 409
        title: Conflict
        type: about:blank
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        code:
          description: The DRMAA exception without its suffix, such as `InvalidArgument`.
          type: string
        detail:
          description: The cause and the remedy.
          type: string
        problems:
          items:
            $ref: '#/components/schemas/Finding'
          type: array
          description: Every fault that was found in a document.
      required:
      - type
      - title
      - status
      - code
      - detail
      type: object
    QueueInfo:
      properties:
        name:
          type: string
        attributes:
          additionalProperties:
            anyOf:
            - type: boolean
            - type: integer
            - type: number
            - type: string
            - items:
                type: string
              type: array
          type: object
          description: What the scheduler knows, such as `default`, `maxWallclockTime` and `waitingJobs`.
      additionalProperties: false
      type: object
      required:
      - name
    ReservationInfo:
      properties:
        reservationId:
          type: string
        reservationName:
          type: string
        reservationState:
          $ref: '#/components/schemas/ReservationState'
        annotation:
          type: string
          description: The reason for the state, in words.
        reservedStartTime:
          type: string
          format: date-time
        reservedEndTime:
          type: string
          format: date-time
        usersACL:
          items:
            type: string
          type: array
        reservedSlots:
          type: integer
        reservedMachines:
          items:
            $ref: '#/components/schemas/SlotInfo'
          type: array
        drms:
          type: string
        sessionName:
          type: string
          description: Absent once the session is destroyed, and for a reservation that somebody else made.
        nativeId:
          type: string
      additionalProperties: false
      type: object
      required:
      - reservationId
      - reservationName
      - reservationState
      - usersACL
      - drms
    ReservationState:
      type: string
      enum:
      - REQUESTED
      - GRANTED
      - TERMINATING
      - TERMINATED
      - EXPIRED
      - REFUSED
    ReservationTemplate:
      properties:
        reservationName:
          type: string
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
          description: A label. Generated if absent.
        startTime:
          anyOf:
          - type: string
            format: date-time
          - type: string
            enum:
            - now
        endTime:
          type: string
          format: date-time
        duration:
          type: integer
          maximum: 2147483647.0
          minimum: 1.0
          description: Seconds. Alone, or inside a longer span from `startTime` to `endTime`, it gets the earliest fit.
        minSlots:
          type: integer
          maximum: 2147483647.0
          minimum: 1.0
          description: The default is 1.
        maxSlots:
          type: integer
          maximum: 2147483647.0
          minimum: 1.0
        jobCategory:
          type: string
          maxLength: 255
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$
        usersACL:
          items:
            type: string
            maxLength: 255
            pattern: ^[A-Za-z0-9_][A-Za-z0-9_.@-]*$
          type: array
          maxItems: 256
          minItems: 1
          description: The accounts that may run jobs in it. The default is yours alone.
        candidateMachines:
          items:
            type: string
            maxLength: 255
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$
          type: array
          maxItems: 100000
          minItems: 1
          description: Reserve on any subset of these hosts.
        minPhysMemory:
          type: integer
          maximum: 1125899906842624.0
          minimum: 1.0
          description: Only on hosts that have this many KiB.
        machineOS:
          $ref: '#/components/schemas/OperatingSystem'
        machineArch:
          $ref: '#/components/schemas/CpuArchitecture'
        requirements:
          type: string
          pattern: ^[^\x00]*$
          description: A CEL expression over MachineInfo that each reserved host must meet.
      additionalProperties: false
      type: object
      description: Slots to set aside. Give `duration`, or `startTime` and `endTime`, or any two or all three of them.
      examples:
      - duration: 3600
        minSlots: 2
        startTime: now
    Scope:
      type: string
      enum:
      - compute.read
      - compute.create
      - compute.modify
      - compute.cancel
      - reserve
      - admin
    SessionInfo:
      properties:
        sessionName:
          type: string
        drms:
          type: string
        directory:
          type: string
          description: The session's folder, which `$SESSION_DIR$` stands for.
        packJobs:
          type: boolean
        createdAt:
          type: string
          format: date-time
        leases:
          items:
            $ref: '#/components/schemas/Lease'
          type: array
          description: The applications that have it open.
      additionalProperties: false
      type: object
      required:
      - sessionName
      - drms
      - directory
      - packJobs
      - createdAt
      - leases
    SessionRequest:
      properties:
        sessionName:
          type: string
          maxLength: 255
          pattern: ^\.*[^./\x00-\x1f\x7f][^/\x00-\x1f\x7f]*$
          description: Unique for you on this DRMS, without `/`. Generated if absent.
        packJobs:
          type: boolean
          description: 'Let submits of one shape that arrive together share a native array. This spares the scheduler, but

            a job that cancels its own native id can end its siblings.'
      additionalProperties: false
      type: object
      examples:
      - sessionName: wing-study
    SessionWait:
      properties:
        timedOut:
          type: boolean
        jobs:
          items:
            $ref: '#/components/schemas/JobInfo'
          type: array
          description: 'The jobs that have got there: without `jobIds`, the newest 1,000 of them.'
      additionalProperties: false
      type: object
      required:
      - timedOut
      - jobs
    SignIn:
      properties:
        token:
          type: string
      additionalProperties: false
      type: object
      required:
      - token
    SignInRequest:
      properties:
        code:
          type: string
          maxLength: 4000
          description: From the link that `batchgate token USER --link` prints.
      additionalProperties: false
      type: object
      required:
      - code
    SlotInfo:
      properties:
        machineName:
          type: string
        slots:
          type: integer
      additionalProperties: false
      type: object
      required:
      - machineName
    JobInfoSnapshot:
      properties:
        items:
          items:
            $ref: '#/components/schemas/JobInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
        asOf:
          type: string
          format: date-time
          description: When the scheduler said this. Answers come from a short cache.
      additionalProperties: false
      type: object
      required:
      - items
      - asOf
    MachineInfoSnapshot:
      properties:
        items:
          items:
            $ref: '#/components/schemas/MachineInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
        asOf:
          type: string
          format: date-time
          description: When the scheduler said this. Answers come from a short cache.
      additionalProperties: false
      type: object
      required:
      - items
      - asOf
    QueueInfoSnapshot:
      properties:
        items:
          items:
            $ref: '#/components/schemas/QueueInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
        asOf:
          type: string
          format: date-time
          description: When the scheduler said this. Answers come from a short cache.
      additionalProperties: false
      type: object
      required:
      - items
      - asOf
    ReservationInfoSnapshot:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ReservationInfo'
          type: array
        next:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last page.
        asOf:
          type: string
          format: date-time
          description: When the scheduler said this. Answers come from a short cache.
      additionalProperties: false
      type: object
      required:
      - items
      - asOf
    Staging:
      additionalProperties: false
      description: A file to fetch before the job starts, to deliver after it ends, or both.
      properties:
        fileName:
          description: The file as the job sees it. A relative path starts in the working directory.
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        source:
          maxLength: 16384
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: An http(s) URL, or a path. A relative path starts in the session's folder.
        content:
          pattern: ^[^\x00]*$
          type: string
          description: The file's text, instead of `source`.
        target:
          maxLength: 16384
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: An http(s) URL to PUT to, or a path.
        creationFlag:
          $ref: '#/components/schemas/CreationFlag'
          description: What to do if the destination exists. The default is `overwrite`.
        deleteOnTermination:
          type: boolean
        headers:
          patternProperties:
            ^[^\x00-\x1f\x7f]*$:
              pattern: ^[^\x00]*$
              type: string
          propertyNames:
            maxLength: 255
            minLength: 1
          type: object
          description: Sent with the http(s) requests, and masked in every answer.
      required:
      - fileName
      type: object
    StagingForm:
      description: The native form that a DataStaging stands for. `unflagged` has no `creationFlag` of its own.
      enum:
      - unflagged
      - stageInFiles
      - stageOutFiles
      type: string
    StateChange:
      properties:
        time:
          type: string
          format: date-time
        jobState:
          $ref: '#/components/schemas/JobState'
        jobSubState:
          $ref: '#/components/schemas/SubState'
        annotation:
          type: string
      additionalProperties: false
      type: object
      required:
      - time
      - jobState
    SubState:
      description: Why a job waits, what it is busy with, or why it ended.
      enum:
      - submitting
      - drms_unavailable
      - dependency
      - throttled
      - staging_in
      - resources
      - priority
      - start_time
      - reservation
      - policy
      - user_hold
      - system_hold
      - staging_out
      - terminating
      - exit_status
      - signal
      - terminated
      - wallclock_limit
      - cpu_limit
      - memory_limit
      - deadline
      - reservation_ended
      - node_failure
      - preempted
      - launch_failed
      - rejected
      - stage_in_failed
      - stage_out_failed
      - outcome_unknown
      type: string
    Substitution:
      additionalProperties: false
      description: Text to replace in one of the job's files, after stage-in and before the program starts.
      properties:
        fileName:
          description: A relative path starts in the working directory. The file is rewritten, so stage in a copy.
          maxLength: 4000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        tokens:
          description: Token to value. All are replaced in one pass, the longest first. Placeholders do not expand.
          patternProperties:
            ^[^\x00]*$:
              pattern: ^[^\x00]*$
              type: string
          propertyNames:
            minLength: 1
          type: object
      required:
      - fileName
      - tokens
      type: object
    Ticket:
      properties:
        url:
          type: string
          description: Relative to the gateway's origin. It needs no token, and serves only this path and query.
        expiresAt:
          type: string
          format: date-time
          description: Until when it can be opened. Once open, it lasts for as long as your token does.
      additionalProperties: false
      type: object
      required:
      - url
      - expiresAt
    TicketRequest:
      properties:
        path:
          type: string
          maxLength: 16000
          pattern: ^[^\x00-\x1f\x7f]*$
          description: Of an event stream, a file, a folder or a log, percent-encoded and with its query.
          examples:
          - /v1/events
      additionalProperties: false
      type: object
      required:
      - path
    Translation:
      properties:
        count:
          type: integer
          description: How many jobs the document stands for.
        isArray:
          type: boolean
          description: Whether it goes to a session's arrays rather than its jobs.
        templates:
          items:
            $ref: '#/components/schemas/JobTemplate'
          type: array
          description: The first of them.
        warnings:
          items:
            $ref: '#/components/schemas/Finding'
          type: array
        problems:
          items:
            $ref: '#/components/schemas/Finding'
          type: array
          description: All that would stop a submission to this DRMS.
        native:
          $ref: '#/components/schemas/NativeSubmission'
      additionalProperties: false
      type: object
      required:
      - count
      - isArray
      - templates
      - warnings
      - problems
    Until:
      type: string
      enum:
      - started
      - terminated
    Version:
      properties:
        major:
          type: string
        minor:
          type: string
      additionalProperties: false
      type: object
      required:
      - major
      - minor
    WaitMode:
      type: string
      enum:
      - any
      - all
    WaitRequest:
      properties:
        jobIds:
          items:
            type: string
            maxLength: 255
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$
          type: array
          maxItems: 10000
          minItems: 1
          description: The default is every job of the session.
        until:
          $ref: '#/components/schemas/Until'
          description: The default is `"terminated"`.
        mode:
          $ref: '#/components/schemas/WaitMode'
          description: The default is `"any"`.
        timeout:
          type: number
          maximum: 300.0
          minimum: 0.0
          description: The default is `30`.
      additionalProperties: false
      type: object
    WebhookInfo:
      properties:
        webhookId:
          type: string
        url:
          type: string
          description: With credentials masked.
        jobStates:
          items:
            $ref: '#/components/schemas/JobState'
          type: array
        secret:
          type: string
          description: Only in the answer that creates it.
        state:
          $ref: '#/components/schemas/DeliveryState'
          description: It is disabled once the receiver answers 410.
        delivered:
          type: integer
        lastDeliveredAt:
          type: string
          format: date-time
        failedAttempts:
          type: integer
          description: Since the last success.
        lastError:
          type: string
        nextAttemptAt:
          type: string
          format: date-time
        missedEvents:
          type: boolean
          description: Whether events were pruned while it could not be reached.
      additionalProperties: false
      type: object
      required:
      - webhookId
      - url
      - state
      - delivered
      - failedAttempts
      - missedEvents
    WebhookRequest:
      properties:
        url:
          type: string
          maxLength: 4000
          pattern: ^[hH][tT][tT][pP][sS]?://[!-~]+$
        jobStates:
          items:
            $ref: '#/components/schemas/JobState'
          type: array
          maxItems: 9
          minItems: 1
          description: Send only the `NEW_STATE` events for these states. The default is every event.
        secret:
          type: string
          pattern: ^whsec_([A-Za-z0-9+/]{4}){8,32}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$
          description: '`whsec_` and at least 24 bytes in base64. Generated if absent.'
      additionalProperties: false
      type: object
      required:
      - url
      examples:
      - jobStates:
        - DONE
        - FAILED
        url: https://portal.example.org/news
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      bearerFormat: JWT
