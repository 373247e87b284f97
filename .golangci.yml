version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - forbidigo
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^echo\.(Context\.(RealIP|Scheme|JSONP.*)|(Echo\.|Group\.)?Static.*)$
          msg: Echo 4 has no fix for its advisory; see scripts/check-vulns
        - pattern: ^middleware\..*(Proxy|RateLimiter|Static|Secure|MethodOverride|Redirect|TrailingSlash)
          msg: Echo 4 has no fix for its advisory; see scripts/check-vulns
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Tests and their stand-ins run programs, read files and draw numbers of their own making.
      - path: _test\.go|^internal/decktest/
        linters: [gosec]
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
