version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # A package imports only those above it in docs/architecture.md.
    depguard:
      rules:
        dmath:
          list-mode: strict
          files:
            - "${base-path}/dmath/*.go"
            - "${base-path}/dmath/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/dmath
        ordered:
          list-mode: strict
          files:
            - "${base-path}/ordered/*.go"
            - "${base-path}/ordered/**/*.go"
            - "${base-path}/parallel/*.go"
            - "${base-path}/parallel/**/*.go"
            - "${base-path}/loop/*.go"
            - "${base-path}/loop/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/ordered
        paged:
          list-mode: strict
          files:
            - "${base-path}/paged/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/internal/pagelog
        sealed:
          list-mode: strict
          files:
            - "${base-path}/sealed/*.go"
            - "${base-path}/internal/seal/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/internal/seal
        state:
          list-mode: strict
          files:
            - "${base-path}/state/*.go"
            - "${base-path}/state/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/internal/binread
            - github.com/lockstep/lockstep/internal/pagelog
            - github.com/lockstep/lockstep/internal/seal
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/zeebo/xxh3
            - github.com/klauspost/cpuid/v2
        probe:
          list-mode: strict
          files:
            - "${base-path}/probe/*.go"
            - "${base-path}/probe/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/state
            - github.com/zeebo/xxh3
        physics:
          list-mode: strict
          files:
            - "${base-path}/physics/*.go"
            - "${base-path}/physics/**/*.go"
            - "!${base-path}/physics/internal/showcase/*.go"
            - "!${base-path}/physics/internal/playground/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/ordered
            - github.com/lockstep/lockstep/physics
        root:
          list-mode: strict
          files:
            - "${base-path}/*.go"
            - "${base-path}/internal/input/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/probe
            - github.com/lockstep/lockstep/internal/floatmode
            - github.com/lockstep/lockstep/internal/input
            - github.com/lockstep/lockstep/internal/seats
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/internal/seal
            - github.com/lockstep/lockstep/sealed
        replay:
          list-mode: strict
          files:
            - "${base-path}/replay/*.go"
            - "${base-path}/replay/**/*.go"
            - "!${base-path}/replay/harness/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/probe
            - github.com/lockstep/lockstep/replay
            - github.com/lockstep/lockstep/internal/input
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/binread
            - github.com/lockstep/lockstep/internal/seats
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/lockstep/lockstep/internal/seal
            - github.com/zeebo/xxh3
            - github.com/klauspost/compress
        check:
          list-mode: strict
          files:
            - "${base-path}/check/*.go"
            - "${base-path}/check/**/*.go"
            - "${base-path}/internal/harness/trial/*.go"
            - "${base-path}/internal/harness/explore/*.go"
            - "${base-path}/internal/harness/explore/**/*.go"
            - "${base-path}/internal/harness/job/*.go"
            - "${base-path}/internal/harness/report/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/probe
            - github.com/lockstep/lockstep/replay
            - github.com/lockstep/lockstep/internal/floatmode
            - github.com/lockstep/lockstep/internal/input
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/harness/job
            - github.com/lockstep/lockstep/internal/harness/report
            - github.com/lockstep/lockstep/internal/harness/trial
            - github.com/lockstep/lockstep/internal/hazard
            - github.com/lockstep/lockstep/internal/seal
            - github.com/lockstep/lockstep/internal/harness/explore
            - github.com/lockstep/lockstep/internal/binread
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/lockstep/lockstep/internal/seats
            - github.com/zeebo/xxh3
            - golang.org/x/sys/unix
            - golang.org/x/sys/windows
        netplay:
          list-mode: strict
          files:
            - "${base-path}/netplay/*.go"
            - "${base-path}/netplay/transport/*.go"
            - "${base-path}/netplay/memnet/*.go"
            - "${base-path}/internal/match/protocol/*.go"
            - "${base-path}/internal/match/host/*.go"
            - "${base-path}/internal/match/hostloop/*.go"
            - "${base-path}/internal/match/client/*.go"
            - "${base-path}/internal/match/party/*.go"
            - "${base-path}/internal/match/pipe/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/replay
            - github.com/lockstep/lockstep/netplay/transport
            - github.com/lockstep/lockstep/internal/floatmode
            - github.com/lockstep/lockstep/internal/hidden
            - github.com/lockstep/lockstep/internal/input
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/match/protocol
            - github.com/lockstep/lockstep/internal/match/host
            - github.com/lockstep/lockstep/internal/match/client
            - github.com/lockstep/lockstep/internal/match/party
            - github.com/lockstep/lockstep/internal/match/pipe
            - github.com/lockstep/lockstep/internal/binread
            - github.com/lockstep/lockstep/internal/seats
            - github.com/lockstep/lockstep/internal/seal
            - github.com/klauspost/compress/zstd
        transports:
          list-mode: strict
          files:
            - "${base-path}/netplay/quic/*.go"
            - "${base-path}/netplay/websocket/*.go"
            - "${base-path}/netplay/relay/*.go"
            - "${base-path}/netplay/signalling/*.go"
            - "${base-path}/internal/match/wire/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/netplay
            - github.com/lockstep/lockstep/internal/hidden
            - github.com/lockstep/lockstep/internal/match/pipe
            - github.com/lockstep/lockstep/internal/match/protocol
            - github.com/lockstep/lockstep/internal/match/wire
            - github.com/lockstep/lockstep/internal/binread
            - github.com/quic-go/quic-go
            - github.com/coder/websocket
        webrtc:
          list-mode: strict
          files:
            - "${base-path}/netplay/webrtc/*.go"
            - "${base-path}/netplay/transport/transporttest/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/netplay/signalling
            - github.com/lockstep/lockstep/netplay/transport
            - github.com/lockstep/lockstep/internal/match/pipe
            - github.com/lockstep/lockstep/internal/plain
            - github.com/pion
        analyzer:
          list-mode: strict
          files:
            - "${base-path}/analyzer/*.go"
            - "${base-path}/analyzer/**/*.go"
            - "${base-path}/internal/vet/*.go"
            - "${base-path}/internal/vet/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep/internal/vet
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/harness/report
            - github.com/lockstep/lockstep/internal/hazard
            - github.com/aymanbagabas/go-udiff
            - golang.org/x/tools
        leaves:
          list-mode: strict
          files:
            - "${base-path}/internal/hazard/*.go"
            - "${base-path}/internal/binread/*.go"
            - "${base-path}/internal/hidden/*.go"
            - "${base-path}/internal/seats/*.go"
            - "${base-path}/internal/search/*.go"
            - "${base-path}/internal/floatmode/*.go"
            - "!$test"
          allow:
            - $gostd
        bot:
          list-mode: strict
          files:
            - "${base-path}/internal/harness/bot/*.go"
            - "${base-path}/netplay/harness/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/replay
            - github.com/lockstep/lockstep/netplay
            - github.com/lockstep/lockstep/internal/harness
        inspect:
          list-mode: strict
          files:
            - "${base-path}/internal/harness/inspect/*.go"
            - "${base-path}/internal/harness/inspect/**/*.go"
            - "${base-path}/replay/harness/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/probe
            - github.com/lockstep/lockstep/physics
            - github.com/lockstep/lockstep/replay$
            - github.com/lockstep/lockstep/internal/input
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/lockstep/lockstep/internal/harness
        # Rewritten code calls it from the user's module, where no internal package can be imported.
        spy:
          list-mode: strict
          files:
            - "${base-path}/cmd/lockstep/internal/source/inject/spy/*.go"
            - "${base-path}/cmd/lockstep/internal/source/inject/spy/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state$
            - github.com/lockstep/lockstep/probe$
            - github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy
        command:
          list-mode: strict
          files:
            - "${base-path}/cmd/lockstep/*.go"
            - "${base-path}/cmd/lockstep/**/*.go"
            - "!$test"
          allow:
            - $gostd
            - golang.org/x/sync/errgroup
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/state$
            - github.com/lockstep/lockstep/probe$
            - github.com/lockstep/lockstep/replay$
            - github.com/lockstep/lockstep/netplay
            - github.com/lockstep/lockstep/state/harness
            - github.com/lockstep/lockstep/analyzer
            - github.com/lockstep/lockstep/cmd/lockstep/internal
            - github.com/lockstep/lockstep/internal/usage
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/hazard
            - github.com/lockstep/lockstep/internal/toolbox
            - github.com/lockstep/lockstep/internal/harness
            - github.com/lockstep/lockstep/internal/vet
            - github.com/lockstep/lockstep/internal/match/host
            - github.com/lockstep/lockstep/internal/match/protocol
            - github.com/lockstep/lockstep/internal/relay/store
            - github.com/lockstep/lockstep/internal/relay/worker
            - github.com/lockstep/lockstep/internal/seal
            - github.com/rogpeppe/go-internal/cache
            - github.com/spf13
            - github.com/tetratelabs/wazero
            - github.com/klauspost/cpuid/v2
            - golang.org/x/mod
            - golang.org/x/term
            - golang.org/x/tools
        # The server never runs a game, so it has none of the harness, the checker or the command.
        server:
          list-mode: strict
          files:
            - "${base-path}/cmd/lockstep-relay/*.go"
            - "${base-path}/cmd/lockstep-relay/**/*.go"
            - "${base-path}/internal/relay/*.go"
            - "${base-path}/internal/relay/**/*.go"
            - "!${base-path}/internal/relay/relaytest/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/replay$
            - github.com/lockstep/lockstep/netplay/quic
            - github.com/lockstep/lockstep/netplay/websocket
            - github.com/lockstep/lockstep/netplay/transport
            - github.com/lockstep/lockstep/netplay/signalling
            - github.com/lockstep/lockstep/cmd/lockstep-relay/internal
            - github.com/lockstep/lockstep/internal/usage
            - github.com/lockstep/lockstep/internal/plain
            - github.com/lockstep/lockstep/internal/match/host
            - github.com/lockstep/lockstep/internal/match/party
            - github.com/lockstep/lockstep/internal/match/pipe
            - github.com/lockstep/lockstep/internal/match/protocol
            - github.com/lockstep/lockstep/internal/match/wire
            - github.com/lockstep/lockstep/internal/relay
            - github.com/golang-jwt/jwt
            - github.com/nats-io
            - github.com/pion/logging
            - github.com/pion/stun
            - github.com/pion/turn
            - github.com/prometheus
            - golang.org/x/time/rate
            - github.com/spf13
            - golang.org/x/sys
        examples:
          list-mode: strict
          files:
            - "${base-path}/examples/*/*.go"
            - "!${base-path}/examples/arcade/*.go"
            - "!${base-path}/examples/guides/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/lockstep/lockstep$
            - github.com/lockstep/lockstep/dmath
            - github.com/lockstep/lockstep/ordered
            - github.com/lockstep/lockstep/parallel
            - github.com/lockstep/lockstep/loop
            - github.com/lockstep/lockstep/state
            - github.com/lockstep/lockstep/probe
            - github.com/lockstep/lockstep/physics
            - github.com/lockstep/lockstep/replay
        arcade:
          list-mode: lax
          files: ["${base-path}/examples/arcade/*.go", "${base-path}/examples/arcade/**/*.go", "${base-path}/examples/guides/*.go"]
          deny:
            - pkg: github.com/lockstep/lockstep/internal
              desc: the examples use only the public API
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # These tests declare fields that only reflection reads.
      - path: (^|/)state/.*_test\.go$
        linters: [unused]
        text: field
      # The linter does not see these views' methods being called through a generic interface.
      - path: (^|/)examples/arcade/(contraptions_view|sand)\.go$
        linters: [unused]
        text: (roomView|sandView|stale)

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
