version: "2"
run:
  build-tags: [peers, realdata, full]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    # architecture_test.go holds the order of the layers. These are the narrower rules of docs/architecture.md.
    depguard:
      rules:
        adapters:
          files:
            - $all
            - "!$test"
            - "!${base-path}/release/**"
            - "!${base-path}/internal/test/**"
            - "!${base-path}/internal/author/candidates/**"
            - "!${base-path}/internal/author/label/pivots.go"
            - "!${base-path}/internal/author/label/chains.go"
            - "!${base-path}/internal/author/label/motivations.go"
          deny:
            - pkg: github.com/benchcut/benchcut/release/pivots
            - pkg: github.com/benchcut/benchcut/release/socialiq
            - pkg: github.com/benchcut/benchcut/release/r3
            - pkg: github.com/benchcut/benchcut/release/multivation
        flags:
          files: ["$all", "!${base-path}/cmd/**"]
          deny:
            - pkg: github.com/spf13/cobra
            - pkg: github.com/spf13/pflag
        yaml:
          files: ["$all", "!$test", "!${base-path}/internal/format/yamlfile/**"]
          deny:
            - pkg: github.com/goccy/go-yaml
    misspell:
      ignore-rules: [marshalled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
