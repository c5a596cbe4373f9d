version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
  settings:
    misspell:
      ignore-rules:
        # The sample pull request has this typo, for a finding to point at.
        - unknwon

formatters:
  enable:
    - gofmt

run:
  allow-parallel-runners: true
