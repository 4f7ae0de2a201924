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

    # The four lines of the architecture.
    depguard:
      rules:
        pure-packages:
          list-mode: lax
          files:
            - "**/internal/{protocol,events,decider,deal,record,domain,view,bot,tournament}/**"
            - "!$test"
          allow:
            - hellapagos/internal/protocol$
            - hellapagos/internal/events$
            - hellapagos/internal/decider$
            - hellapagos/internal/deal$
            - hellapagos/internal/record$
            - hellapagos/internal/domain$
            - hellapagos/internal/view$
            - hellapagos/internal/bot$
            - hellapagos/internal/tournament$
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
          files: ["!**/internal/bus/**", "!**/test/**", "!$test"]
          deny:
            - { pkg: github.com/nats-io, desc: only internal/bus imports NATS }
        no-rules-and-no-log:
          list-mode: lax
          files:
            - "**/internal/{gateway,bot}/**"
            - "!$test"
          deny:
            - { pkg: hellapagos/internal/domain, desc: gateways and bots know no rules }
            - { pkg: hellapagos/internal/events, desc: gateways and bots read no log }
        roles-stay-apart:
          list-mode: lax
          files:
            - "**/internal/{gateway,coordinator,projector}/**"
            - "!$test"
          deny:
            - { pkg: hellapagos/internal/gateway$, desc: roles never import each other }
            - { pkg: hellapagos/internal/coordinator$, desc: roles never import each other }
            - { pkg: hellapagos/internal/projector$, desc: roles never import each other }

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
        path-except: ^internal/(protocol|events|decider|deal|record|domain|view|bot|tournament)/
      - linters: [forbidigo]
        path: _test\.go$

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
