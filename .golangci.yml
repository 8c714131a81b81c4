version: "2"

run:
  timeout: 30m
  build-tags: [moto, e2e]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      # A terminal that cannot be written to cannot be told so either.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # Imports point one way; see docs/architecture.md.
    depguard:
      rules:
        product:
          files: ["!$test", "!**/test/**"]
          deny:
            - {pkg: github.com/nodegate/nodegate/test, desc: test helpers stay out of the binary}
            - {pkg: github.com/aws/karpenter-provider-aws, desc: Karpenter's module is for test/upstream}
        aws:
          files: ["!$test", "!**/test/**", "!**/internal/cloud/**"]
          deny:
            - {pkg: github.com/aws/aws-sdk-go-v2, desc: only internal/cloud talks to AWS}
        apis:
          files: ["**/apis/**", "!$test"]
          deny:
            - {pkg: github.com/nodegate/nodegate, desc: the API types import nothing of ours}
        below-cli:
          files: ["**/webhooks/**", "**/controllers/**", "**/certs/**", "**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - {pkg: github.com/nodegate/nodegate/internal/cli, desc: the commands are the top layer}
        below-servers:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/operator/**", "!$test"]
          deny:
            - {pkg: github.com/nodegate/nodegate/webhooks, desc: webhooks call the logic and not the reverse}
            - {pkg: github.com/nodegate/nodegate/controllers, desc: controllers call the logic and not the reverse}
            - {pkg: github.com/nodegate/nodegate/certs, desc: only the manager serves certificates}
        below-resolvers:
          files: ["**/internal/{policy,cloud,rules,impact,ami,health}/**", "!$test"]
          deny:
            - {pkg: github.com/nodegate/nodegate/internal/nodeclass, desc: resolvers are a layer above}
            - {pkg: github.com/nodegate/nodegate/internal/topology, desc: resolvers are a layer above}
        pure:
          files: ["**/internal/{rules,impact,ami,health}/**", "!$test"]
          deny:
            - {pkg: github.com/nodegate/nodegate/internal/cloud, desc: this package does no I/O}
            - {pkg: github.com/nodegate/nodegate/internal/policy, desc: policies are a layer above}
            - {pkg: sigs.k8s.io/controller-runtime, desc: this package does no I/O}
  exclusions:
    rules:
      # Ginkgo and Gomega are made to be dot-imported.
      - {path: '_test\.go$', linters: [revive, staticcheck], text: dot.imports}
      # A Ginkgo container returns a bool only so that it can stand in `var _ =`.
      - {path: '_test\.go$', linters: [unparam], text: 'result 0 \(bool\) is never used'}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
