AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Steadfact, long-term memory for AI assistants.

Parameters:
  Judge:
    Type: String
    Default: embedded
    AllowedValues: [embedded, systemone, bedrock, openai]
  JudgeModel:
    Type: String
    Default: ""
    Description: The hosted judge's model. The bedrock and openai judges need one.
  JudgeUrl:
    Type: String
    Default: ""
    AllowedPattern: "(https://[^@?# ]+)?"
    ConstraintDescription: must be an https URL with no password or query, such as https://api.openai.com/v1
    Description: The base URL of the openai judge's server.
  JudgeSecretArn:
    Type: String
    Default: ""
    Description: The Secrets Manager secret that holds the key of the systemone or openai judge.
  AdmissionPolicy:
    Type: String
    Default: ""
    AllowedPattern: '\s*(\[[\s\S]*\]\s*)?'
    ConstraintDescription: must be a JSON list of criteria; `make deploy POLICY=FILE` takes a whole policy file
    Description: A JSON list of criteria that every new memory must also meet.
  NeverStore:
    Type: String
    Default: ""
    AllowedPattern: "((identity|people|health|diet|finance|location|work|interests|style)(, *|$))*"
    ConstraintDescription: must be any of identity, people, health, diet, finance, location, work, interests and style, with commas between them
    Description: The categories that are taken out of all that is stored, earlier data included.
  RetainMessages:
    Type: String
    Default: ""
    AllowedPattern: "([1-9][0-9]{0,3}|[12][0-9]{4}|3[0-5][0-9]{3}|36[0-4][0-9]{2}|36500)?"
    ConstraintDescription: must be a whole number of days, from 1 to 36500
    Description: For how many days a message is kept. Empty means for ever.
  RetainMemories:
    Type: String
    Default: ""
    AllowedPattern: "([1-9][0-9]{0,3}|[12][0-9]{4}|3[0-5][0-9]{3}|36[0-4][0-9]{2}|36500)?"
    ConstraintDescription: must be a whole number of days, from 1 to 36500
    Description: For how many days a memory is kept after it was last stated. Empty means for ever.
  JwtIssuer:
    Type: String
    Default: ""
    Description: Accept end users' tokens from this issuer.
  JwtAudience:
    Type: String
    Default: ""
  JwtKeysUrl:
    Type: String
    Default: ""
    Description: The issuer's JWKS, when it is not at /.well-known/jwks.json.
  JwtProject:
    Type: String
    Default: default
    AllowedPattern: "[A-Za-z0-9_-]{1,64}"
    Description: The project to which those end users belong.
  AllowedOrigins:
    Type: String
    Default: ""
    AllowedPattern: '([a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?(, *|$))*'
    ConstraintDescription: must be origins such as https://app.example.com, in lower case, with commas between them
    Description: The origins whose pages may call the API from a browser.
  MemosErase:
    Type: String
    Default: "false"
    AllowedValues: ["false", "true"]
    Description: Let the MemOS routes erase a user. Their client asks for that when it is given no memories to delete.
  RequestsPerSecond:
    Type: Number
    Default: 500
  RefineConcurrency:
    Type: Number
    Default: 4
    MinValue: 2
    MaxValue: 1000
    Description: How many users are refined at once. The API needs the rest of the account's concurrency.
  BackupDays:
    Type: Number
    Default: 7
    MinValue: 1
    MaxValue: 35
    Description: How long the backups of the table and the bucket keep data, deleted data included.
  LogDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 7, 14, 30, 90, 365]

Rules:
  BedrockNeedsAModel:
    RuleCondition: !Equals [!Ref Judge, bedrock]
    Assertions:
      - Assert: !Not [!Equals [!Ref JudgeModel, ""]]
        AssertDescription: The bedrock judge needs JudgeModel.
  SystemOneNeedsAKey:
    RuleCondition: !Equals [!Ref Judge, systemone]
    Assertions:
      - Assert: !Not [!Equals [!Ref JudgeSecretArn, ""]]
        AssertDescription: The systemone judge needs JudgeSecretArn.
  OpenAiNeedsAServerAModelAndAKey:
    RuleCondition: !Equals [!Ref Judge, openai]
    Assertions:
      - Assert: !Not [!Equals [!Ref JudgeUrl, ""]]
        AssertDescription: The openai judge needs JudgeUrl.
      - Assert: !Not [!Equals [!Ref JudgeModel, ""]]
        AssertDescription: The openai judge needs JudgeModel.
      - Assert: !Not [!Equals [!Ref JudgeSecretArn, ""]]
        AssertDescription: The openai judge needs JudgeSecretArn.
  CriteriaNeedAHostedJudge:
    RuleCondition: !Equals [!Ref Judge, embedded]
    Assertions:
      - Assert: !Contains [["", "[]"], !Ref AdmissionPolicy]
        AssertDescription: The embedded judge cannot answer the criteria of AdmissionPolicy.
  AnIssuerNeedsAnAudience:
    RuleCondition: !Not [!Equals [!Ref JwtIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref JwtAudience, ""]]
        AssertDescription: JwtIssuer needs JwtAudience.

Conditions:
  AllowsOrigins: !Not [!Equals [!Ref AllowedOrigins, ""]]
  UsesBedrock: !Equals [!Ref Judge, bedrock]
  UsesAKey: !And [!Or [!Equals [!Ref Judge, systemone], !Equals [!Ref Judge, openai]], !Not [!Equals [!Ref JudgeSecretArn, ""]]]
  HasHostedJudge: !Not [!Equals [!Ref Judge, embedded]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    Handler: app.handler
    Timeout: 29
    MemorySize: 1024
    # Lambda's own segments only. No X-Ray SDK is loaded, so no trace can hold a body.
    Tracing: Active
    Layers: [!Ref CoreLayer]
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        STEADFACT_TABLE: !Ref Table
        STEADFACT_BUCKET: !Ref Bucket
        STEADFACT_QUEUE_URL: !Ref Queue
        STEADFACT_MODELS: /tmp/models
        STEADFACT_METRICS: "true"
        STEADFACT_JUDGE: !Ref Judge
        STEADFACT_JUDGE_MODEL: !Ref JudgeModel
        STEADFACT_JUDGE_URL: !Ref JudgeUrl
        STEADFACT_JUDGE_SECRET: !Ref JudgeSecretArn
        STEADFACT_POLICY: !Ref AdmissionPolicy
        STEADFACT_NEVER_STORE: !Ref NeverStore
        STEADFACT_RETAIN_MESSAGES: !Ref RetainMessages
        STEADFACT_RETAIN_MEMORIES: !Ref RetainMemories
        STEADFACT_ALLOWED_ORIGINS: !Ref AllowedOrigins
        POWERTOOLS_METRICS_NAMESPACE: !Sub Steadfact/${AWS::StackName}
        STEADFACT_THREADS: "1"  # a function sees two cores, and up to 1,769 MB has the time of one
        ORT_DISABLE_TELEMETRY: "1"
        AWS_ENDPOINT_URL: ""  # empty means AWS; `sam local --env-vars` can set only what is declared here

Resources:
  # ---------------------------------------------------------------- the API

  Api:
    # A REST API, because an HTTP API decodes paths: deleting user "a/" would delete user "a".
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      AlwaysDeploy: true  # or a change to AllowedOrigins alone would not reach the gateway's own replies
      OpenApiVersion: 3.0.1
      EndpointConfiguration:
        Type: REGIONAL
      TracingEnabled: false  # the gateway's trace holds the path, with a user's id or a plan's key
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestsPerSecond
          DataTraceEnabled: false
      Auth:
        DefaultAuthorizer: Token
        Authorizers:
          Token:
            FunctionArn: !GetAtt Authorize.Arn
            Identity:
              Header: Authorization
              ReauthorizeEvery: 60  # so a revoked key works for at most a minute more
      # These cannot choose among origins, and hold no data. Only a listed origin gets past the preflight with a token.
      GatewayResponses:
        UNAUTHORIZED:
          StatusCode: "401"
          ResponseParameters:
            Headers:
              WWW-Authenticate: "'Bearer'"
              Access-Control-Allow-Origin: !If [AllowsOrigins, "'*'", !Ref AWS::NoValue]
          ResponseTemplates:
            application/problem+json: '{"type":"about:blank","title":"Unauthorized","status":401,"detail":"the Authorization header must hold a valid bearer token"}'
        MISSING_AUTHENTICATION_TOKEN:  # what a REST API calls an unknown route
          StatusCode: "404"
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: !If [AllowsOrigins, "'*'", !Ref AWS::NoValue]
          ResponseTemplates:
            application/problem+json: '{"type":"about:blank","title":"Not Found","status":404,"detail":"there is no such route"}'
        THROTTLED:
          StatusCode: "429"
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: !If [AllowsOrigins, "'*'", !Ref AWS::NoValue]
          ResponseTemplates:
            application/problem+json: '{"type":"about:blank","title":"Too Many Requests","status":429,"detail":"the limit on requests per second was passed"}'
        DEFAULT_4XX:
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: !If [AllowsOrigins, "'*'", !Ref AWS::NoValue]
          ResponseTemplates:
            application/problem+json: '{"type":"about:blank","title":"$context.error.responseType","detail":$context.error.messageString}'
        DEFAULT_5XX:
          StatusCode: "503"
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: !If [AllowsOrigins, "'*'", !Ref AWS::NoValue]
          ResponseTemplates:
            application/problem+json: '{"type":"about:blank","title":"Service Unavailable","status":503,"detail":$context.error.messageString}'

  Authorize:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/authorize
      MemorySize: 512
      Timeout: 10
      Environment:
        Variables:
          STEADFACT_JWT_ISSUER: !Ref JwtIssuer
          STEADFACT_JWT_AUDIENCE: !Ref JwtAudience
          STEADFACT_JWT_KEYS_URL: !Ref JwtKeysUrl
          STEADFACT_JWT_PROJECT: !Ref JwtProject
      Policies: [!Ref ReadKeys]

  Add:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/add
      Layers: [!Ref JudgeLayer]  # for the form of a stored plan, as in Search and Memos; they ask no judge
      Policies: [!Ref ReadLedgers, !Ref AppendToLedgers, !Ref QueueWork, !Ref ReadPlans, !Ref WritePlans]
      Events:
        Messages: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/messages"}}
        Memories: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/memories"}}
        Import: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/import"}}

  Search:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/search
      MemorySize: 1769
      Layers: [!Ref JudgeLayer, !Ref ModelsLayer]
      Environment:
        Variables:
          STEADFACT_INDEXES_MESSAGES: "true"
          STEADFACT_CACHE_MB: "700"
      # It queues work only to have a user embedded again after the encoder has changed.
      Policies: [!Ref ReadLedgers, !Ref ReadModels, !Ref ReadPlans, !Ref QueueWork, !Ref NameUsers]
      Events:
        Search: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/search"}}
        Context: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/context"}}
        Profile: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/profile"}}
        Memories: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/memories"}}
        Memory: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/memories/{memory_id}"}}
        Messages: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/messages"}}
        Message: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/messages/{message_id}"}}
        Task: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/tasks/{task_id}"}}
        Changes: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/changes"}}
        Export: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/export"}}

  Update:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/update
      Policies: [!Ref ReadLedgers, !Ref AppendToLedgers, !Ref QueueWork]
      Events:
        Edit: {Type: Api, Properties: {RestApiId: !Ref Api, Method: patch, Path: "/v1/users/{user_id}/memories/{memory_id}"}}
        Resolve: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/memories/{memory_id}/resolve"}}
        Feedback: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/feedback"}}
        Retry: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/tasks/{task_id}/retry"}}
        RetryAny: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/tasks/{task_id}/retry"}}

  Delete:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/delete
      MemorySize: 2048
      EphemeralStorage: {Size: 1024}
      Layers: [!Ref JudgeLayer, !Ref ModelsLayer]
      Policies:
        - !Ref ReadLedgers
        - !Ref AppendToLedgers
        - !Ref ScrubLedgers
        - !Ref QueueWork
        - !Ref ReadModels
        - !Ref RewritePlans
        - !If [HasHostedJudge, !Ref AskHostedJudge, !Ref AWS::NoValue]
      Events:
        Memory: {Type: Api, Properties: {RestApiId: !Ref Api, Method: delete, Path: "/v1/users/{user_id}/memories/{memory_id}"}}
        User: {Type: Api, Properties: {RestApiId: !Ref Api, Method: delete, Path: "/v1/users/{user_id}"}}
        Forget: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/forget"}}
        Scope: {Type: Api, Properties: {RestApiId: !Ref Api, Method: delete, Path: "/v1/users/{user_id}/scopes/{scope_id}"}}

  Assess:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/assess
      MemorySize: 2048
      EphemeralStorage: {Size: 1024}
      Layers: [!Ref JudgeLayer, !Ref ModelsLayer]
      Policies:
        - !Ref ReadLedgers
        - !Ref ReadModels
        - !If [HasHostedJudge, !Ref AskHostedJudge, !Ref AWS::NoValue]
      Events:
        Assess: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/assess"}}

  Plan:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/plan
      MemorySize: 1769
      Layers: [!Ref JudgeLayer]
      Policies:
        - !Ref ReadLedgers
        - !Ref RewritePlans
        - !If [HasHostedJudge, !Ref AskHostedJudge, !Ref AWS::NoValue]
      Events:
        Plan: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/v1/users/{user_id}/plans"}}
        Restore: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/plans/{plan_id}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: delete, Path: "/v1/users/{user_id}/plans/{plan_id}"}}
        Exchange: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users/{user_id}/plans/{plan_id}/exchanges/{exchange_id}"}}

  Operate:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/operate
      Policies: [!Ref ReadLedgers, !Ref ReadMarks, !Ref ReadDirectory]
      Events:
        Users: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/users"}}
        Tasks: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/tasks"}}
        Reviews: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/v1/reviews"}}

  Memos:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/memos
      MemorySize: 1769
      Layers: [!Ref JudgeLayer, !Ref ModelsLayer]
      Environment:
        Variables:
          STEADFACT_MEMOS_ERASE: !Ref MemosErase
          STEADFACT_CACHE_MB: "700"
      Policies:
        - !Ref ReadLedgers
        - !Ref AppendToLedgers
        - !Ref ScrubLedgers
        - !Ref QueueWork
        - !Ref ReadModels
        - !Ref RewritePlans
      Events:
        Proxy: {Type: Api, Properties: {RestApiId: !Ref Api, Method: any, Path: "/api/openmem/v1/{proxy+}"}}

  Portal:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/portal
      MemorySize: 512
      Events:
        Health: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: /health, Auth: {Authorizer: NONE}}}
        OpenApi: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: /openapi.json, Auth: {Authorizer: NONE}}}
        Console: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: /console, Auth: {Authorizer: NONE}}}
        # A browser's preflight carries no token. Each path under /v1 needs one of these.
        PreflightAllReviews: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/reviews", Auth: {Authorizer: NONE}}}
        PreflightAllTasks: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/tasks", Auth: {Authorizer: NONE}}}
        PreflightAllTasksIdRetry: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/tasks/{task_id}/retry", Auth: {Authorizer: NONE}}}
        PreflightAllUsers: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users", Auth: {Authorizer: NONE}}}
        PreflightUser: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}", Auth: {Authorizer: NONE}}}
        PreflightAssess: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/assess", Auth: {Authorizer: NONE}}}
        PreflightChanges: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/changes", Auth: {Authorizer: NONE}}}
        PreflightContext: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/context", Auth: {Authorizer: NONE}}}
        PreflightExport: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/export", Auth: {Authorizer: NONE}}}
        PreflightFeedback: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/feedback", Auth: {Authorizer: NONE}}}
        PreflightForget: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/forget", Auth: {Authorizer: NONE}}}
        PreflightImport: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/import", Auth: {Authorizer: NONE}}}
        PreflightMemories: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/memories", Auth: {Authorizer: NONE}}}
        PreflightMemoriesId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/memories/{memory_id}", Auth: {Authorizer: NONE}}}
        PreflightMemoriesIdResolve: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/memories/{memory_id}/resolve", Auth: {Authorizer: NONE}}}
        PreflightMessages: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/messages", Auth: {Authorizer: NONE}}}
        PreflightMessagesId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/messages/{message_id}", Auth: {Authorizer: NONE}}}
        PreflightPlans: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/plans", Auth: {Authorizer: NONE}}}
        PreflightPlansId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/plans/{plan_id}", Auth: {Authorizer: NONE}}}
        PreflightPlansIdExchangesId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/plans/{plan_id}/exchanges/{exchange_id}", Auth: {Authorizer: NONE}}}
        PreflightProfile: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/profile", Auth: {Authorizer: NONE}}}
        PreflightScopesId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/scopes/{scope_id}", Auth: {Authorizer: NONE}}}
        PreflightSearch: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/search", Auth: {Authorizer: NONE}}}
        PreflightTasksId: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/tasks/{task_id}", Auth: {Authorizer: NONE}}}
        PreflightTasksIdRetry: {Type: Api, Properties: {RestApiId: !Ref Api, Method: options, Path: "/v1/users/{user_id}/tasks/{task_id}/retry", Auth: {Authorizer: NONE}}}
        # Without it, the gateway reads a bearer token on an unknown route as a bad AWS signature, and answers 403.
        Unknown: {Type: Api, Properties: {RestApiId: !Ref Api, Method: any, Path: "/{proxy+}", Auth: {Authorizer: NONE}}}

  # ---------------------------------------------------------------- background work

  Refine:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/refine
      MemorySize: 3008
      Timeout: 120
      EphemeralStorage: {Size: 1024}
      Layers: [!Ref JudgeLayer, !Ref ModelsLayer]
      RecursiveLoop: Allow  # a long import queues its user again, turn after turn
      Environment:
        Variables:
          STEADFACT_THREADS: "2"
          STEADFACT_INDEXES_MESSAGES: "true"
          STEADFACT_CACHE_MB: "700"
      Policies:
        - !Ref ReadLedgers
        - !Ref AppendToLedgers
        - !Ref ScrubLedgers
        - !Ref KeepSnapshotsAndPlans
        - !Ref QueueWork
        - !Ref ReadModels
        - !If [HasHostedJudge, !Ref AskHostedJudge, !Ref AWS::NoValue]
      Events:
        Work:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 1  # one user's import must not hold up another's turn in the same batch
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref RefineConcurrency}

  Sweep:
    Type: AWS::Serverless::Function
    DependsOn: Refine  # which must have a new policy before the sweeper sends it every user
    Properties:
      CodeUri: functions/sweep
      MemorySize: 512
      Timeout: 55
      Policies: [!Ref ReadMarks, !Ref QueueWork, !Ref RemindUsers]
      Events:
        Tick: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  # ---------------------------------------------------------------- layers

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]

  JudgeLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64}
    Properties:
      ContentUri: layers/judge
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]

  ModelsLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64}
    Properties:
      ContentUri: layers/models
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]

  # ---------------------------------------------------------------- storage

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: "N"}
        - {AttributeName: pending, AttributeType: "N"}
        - {AttributeName: due, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: pending
          KeySchema:
            - {AttributeName: pending, KeyType: HASH}
            - {AttributeName: due, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification:
        PointInTimeRecoveryEnabled: true
        RecoveryPeriodInDays: !Ref BackupDays

  Bucket:
    # It holds the table's large commits, so it is kept with the table, and its older versions are its backup.
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          # A plan lives for 30 days, and may share a pack that is five days older.
          - {Id: plans, Status: Enabled, Prefix: plans/, ExpirationInDays: 35}
          - {Id: backups, Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: !Ref BackupDays}, ExpiredObjectDeleteMarker: true}
          - {Id: snapshots, Status: Enabled, Prefix: snapshots/, NoncurrentVersionExpiration: {NoncurrentDays: 1}}
          - {Id: uploads, Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      SqsManagedSseEnabled: true
      VisibilityTimeout: 720  # six times refine's timeout
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 5

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  # ---------------------------------------------------------------- permissions, one for each thing a function may do

  ReadKeys:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:GetItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringEquals": {dynamodb:LeadingKeys: [keys]}}

  ReadLedgers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["user#*"]}}
          - Effect: Allow
            Action: s3:GetObject
            Resource: [!Sub "${Bucket.Arn}/commits/*", !Sub "${Bucket.Arn}/snapshots/*"]
          - Effect: Allow  # without it, S3 calls a missing snapshot forbidden
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn

  AppendToLedgers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:PutItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["user#*"]}}
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#*"]}}
          - Effect: Allow  # the loser of a race deletes the body that it had uploaded
            Action: [s3:PutObject, s3:DeleteObject]
            Resource: !Sub "${Bucket.Arn}/commits/*"

  ScrubLedgers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["user#*"]}}
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: !Sub "${Bucket.Arn}/snapshots/*"
          - Effect: Allow
            Action: dynamodb:DeleteItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#*"]}}

  KeepSnapshotsAndPlans:  # Refine takes snapshots, and takes a deleted memory's echoes out of plans
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/snapshots/*"}
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/plans/*"}

  ReadMarks:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Table.Arn}/index/pending"}

  RemindUsers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#users#*"]}}
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#reminder#*"]}}
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/policy/*"}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}

  NameUsers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow  # the id of a user who was stored under a hash alone
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#users#*"]}}

  ReadDirectory:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:Query, dynamodb:GetItem]
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#*"]}}
          - Effect: Allow  # entries that their ledger no longer bears out
            Action: dynamodb:DeleteItem
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: ["directory#failed#*", "directory#held#*"]}}

  QueueWork:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Queue.Arn}

  ReadModels:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/models/*"}

  ReadPlans:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/plans/*"}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}

  WritePlans:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/plans/*"}

  RewritePlans:  # reading, writing and deleting in one, since a role may have only ten policies
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject, s3:DeleteObject], Resource: !Sub "${Bucket.Arn}/plans/*"}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}

  AskHostedJudge:  # no right to subscribe to a Bedrock model: an administrator's first call does that
    Type: AWS::IAM::ManagedPolicy
    Condition: HasHostedJudge
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - UsesAKey
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref JudgeSecretArn}
            - !Ref AWS::NoValue
          - !If
            - UsesBedrock
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource:
                - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/*
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:application-inference-profile/*
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
            - !Ref AWS::NoValue

  # ---------------------------------------------------------------- alarms; docs/operations.md says what to do

  Alarms:
    Type: AWS::SNS::Topic

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Refinement failed five times for a user.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Work has waited for more than ten minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Queue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  JudgeErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The judge keeps failing, so nothing is being admitted.
      Namespace: !Sub Steadfact/${AWS::StackName}
      MetricName: JudgeErrors
      Dimensions: [{Name: service, Value: steadfact}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ServerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  Url:
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
  Table:
    Value: !Ref Table
  Bucket:
    Value: !Ref Bucket
  AlarmTopic:
    Value: !Ref Alarms
