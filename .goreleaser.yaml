version: 2

project_name: gclab

env: [CGO_ENABLED=0, GOFLAGS=-trimpath]

before:
  hooks:
    - mkdir -p .cache/release/completions
    - sh -c 'go run ./internal/release/licenses >.cache/release/THIRD_PARTY_LICENSES.txt'
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/gclab completion $shell >.cache/release/completions/gclab.$shell || exit; done'
    - sh -c 'go run ./cmd/gclab completion powershell >.cache/release/completions/gclab.ps1'

builds:
  - main: ./cmd/gclab
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # gclab version prints the tag that -buildvcs stamps.
    flags: [-buildvcs=true]
    ldflags: [-s]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README*.md
      - docs
      - src: .cache/release/THIRD_PARTY_LICENSES.txt
        strip_parent: true
      - src: .cache/release/completions/*
        dst: completions
        strip_parent: true

changelog:
  disable: true

release:
  github:
    owner: heaplab
    name: gclab
