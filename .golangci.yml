version: "2"

run:
  build-tags: [system]
  allow-serial-runners: true

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,*testing.B,testing.TB" }]
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: var-naming

    nolintlint:
      require-explanation: true
      require-specific: true

    # The picture in docs/programmers/architecture.md. Imports run downward only.
    depguard:
      rules:
        app:
          list-mode: lax
          files: ["**/internal/app/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/testkit, desc: app wires the service alone }
            - { pkg: hellapagos/internal/tools, desc: app wires the service alone }
        ops:
          list-mode: lax
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/app, desc: imports run downward }
            - { pkg: hellapagos/internal/tools, desc: imports run downward }
            - { pkg: hellapagos/internal/testkit, desc: imports run downward }
        tournament:
          list-mode: lax
          files: ["**/internal/tournament/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/app, desc: imports run downward }
            - { pkg: hellapagos/internal/ops, desc: imports run downward }
            - { pkg: hellapagos/internal/tools, desc: imports run downward }
            - { pkg: hellapagos/internal/testkit, desc: imports run downward }
        play:
          list-mode: lax
          files: ["**/internal/play/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/app, desc: imports run downward }
            - { pkg: hellapagos/internal/ops, desc: imports run downward }
            - { pkg: hellapagos/internal/tournament, desc: imports run downward }
            - { pkg: hellapagos/internal/tools, desc: imports run downward }
            - { pkg: hellapagos/internal/testkit, desc: imports run downward }
        people:
          list-mode: lax
          files: ["**/internal/people/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/app, desc: imports run downward }
            - { pkg: hellapagos/internal/ops, desc: imports run downward }
            - { pkg: hellapagos/internal/tournament, desc: imports run downward }
            - { pkg: hellapagos/internal/play, desc: imports run downward }
            - { pkg: hellapagos/internal/tools, desc: imports run downward }
            - { pkg: hellapagos/internal/testkit, desc: imports run downward }
        pipeline:
          list-mode: lax
          files: ["**/internal/pipeline/**", "!$test"]
          allow: [hellapagos/internal/pipeline, hellapagos/internal/events, hellapagos/internal/protocol]
          deny: [{ pkg: hellapagos/, desc: the pipeline knows no feature and no rules }]
        domain:
          list-mode: lax
          files: ["**/internal/domain/**", "!$test"]
          allow: [hellapagos/internal/domain, hellapagos/internal/events, hellapagos/internal/protocol, hellapagos/internal/pipeline/decider]
          deny: [{ pkg: hellapagos/, desc: the game knows only the decider }]
        events:
          list-mode: lax
          files: ["**/internal/events/**", "!$test"]
          allow: [hellapagos/internal/protocol]
          deny: [{ pkg: hellapagos/, desc: events are plain data }]
        protocol:
          list-mode: lax
          files: ["**/internal/protocol/**", "!$test"]
          deny:
            - { pkg: hellapagos/, desc: everything else builds on protocol }
        tools:
          list-mode: lax
          files: ["**/internal/tools/**", "!$test"]
          allow: [hellapagos/internal/tools, hellapagos/internal/domain, hellapagos/internal/events, hellapagos/internal/protocol, hellapagos/internal/pipeline/decider, hellapagos/internal/tournament/rules]
          deny: [{ pkg: hellapagos/, desc: the tools run without the service }]
        pure-packages:
          list-mode: lax
          files: ["**/internal/{protocol,events,domain,pipeline/decider,tournament/rules,tournament/ballots}/**", "!$test"]
          allow:
            - hellapagos/internal/protocol
            - hellapagos/internal/events
            - hellapagos/internal/domain
            - hellapagos/internal/pipeline/decider
            - hellapagos/internal/tournament/rules
            - hellapagos/internal/tournament/ballots
          deny:
            - { pkg: hellapagos/, desc: a pure package imports only pure packages }
            - { pkg: os, desc: a pure package does no I/O }
            - { pkg: net, desc: a pure package does no I/O }
            - { pkg: log, desc: a pure package does no I/O }
            - { pkg: io/fs, desc: a pure package does no I/O }
            - { pkg: syscall, desc: a pure package does no I/O }
            - { pkg: crypto/rand, desc: a pure package is handed its seeds }
        only-bus-knows-nats:
          list-mode: lax
          files: ["!**/internal/pipeline/{bus,rpc,embedded}/**", "!**/test/**", "!$test"]
          deny:
            - { pkg: github.com/nats-io, desc: only bus, rpc and embedded import NATS }
        roles-link-no-nats-server:
          list-mode: lax
          files: ["!**/internal/{pipeline/embedded,app/standalone,app/operator,testkit}/**", "!**/test/**", "!$test"]
          allow: [github.com/nats-io/nats-server/v2/server/archive] # The form of a snapshot, with no server in it.
          deny:
            - { pkg: github.com/nats-io/nats-server, desc: only hellapagos itself starts a NATS server }
            - { pkg: hellapagos/internal/pipeline/embedded, desc: only hellapagos itself starts a NATS server }
        no-rules-and-no-log:
          list-mode: lax
          files: ["**/internal/{pipeline/gateway,pipeline/connections,domain/bot}/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/domain$, desc: gateways and bots see only views }
            - { pkg: hellapagos/internal/events, desc: gateways and bots see only views }
        one-cache:
          list-mode: lax
          files: ["!**/internal/pipeline/cache/**"]
          deny:
            - { pkg: github.com/maypok86/otter, desc: use pipeline/cache. Each instance of otter's generics takes seconds to compile }
        roles-stay-apart:
          list-mode: lax
          files: ["**/internal/pipeline/{gateway,coordinator,projector}/**", "!$test"]
          deny:
            - { pkg: hellapagos/internal/pipeline/gateway$, desc: roles never import each other }
            - { pkg: hellapagos/internal/pipeline/coordinator$, desc: roles never import each other }
            - { pkg: hellapagos/internal/pipeline/projector$, desc: roles never import each other }

    # Applies to the pure packages alone: see the exclusions.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: a pure package is handed the time
        - pattern: ^rand\.(Int.*|Uint.*|Float.*|N|Perm|Shuffle|NormFloat64|ExpFloat64|Read|Seed)$
          msg: a pure package is handed its seeds
        - pattern: ^(fmt\.(Print|Scan).*|print|println)$
          msg: a pure package does no I/O

  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(protocol|events|domain|pipeline/decider|tournament/rules|tournament/ballots)/
      - linters: [revive]
        text: exported method \w+\.EventType should have comment
      - linters: [forbidigo]
        path: _test\.go$

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
