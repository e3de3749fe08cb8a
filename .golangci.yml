version: "2"
run:
  build-tags: [peers, realdata, full]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [marshalled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
