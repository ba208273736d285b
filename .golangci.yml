version: "2"
run:
  build-tags: [nomsgpack]
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - errorlint
    - gochecknoinits
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilnil
    - noctx
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gosec:
      excludes:
        - G115 # states are bytes by design; configs are range-checked before they are narrowed
        - G602 # it cannot follow a switch's ranges; Go checks every index anyway
    testifylint:
      disable: [require-error] # a table of cases should report every miss
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [gosec], text: "G304|G703"} # tests read the files that they wrote
      - {path: _test\.go, linters: [unparam]} # a call that names its seat reads better
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [longline]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
