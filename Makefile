IMG ?= nodegate:dev
DIST ?= dist
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
BINARIES = $(PLATFORMS:%=bin/release/%/nodegate)
LDFLAGS = -s -w -X github.com/nodegate/nodegate/internal/cli.releaseVersion=$(VERSION)
INSTALLER = manifests="$$("$$(hack/control-plane.sh)/kubectl" kustomize config/default)" && \
	printf '%s\n' "$$manifests" | sed 's|image: nodegate:dev|image: $(IMG)|'
CONTROLLER_GEN := go tool controller-gen
GOLANGCI_LINT ?= golangci-lint

# Nothing that make starts for a test, the demo or a benchmark may reach a real account.
OFFLINE := AWS_ENDPOINT_URL=http://127.0.0.1:1 AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy \
	AWS_REGION=us-west-2 AWS_EC2_METADATA_DISABLED=true
TEST_BED := assets="$$(hack/control-plane.sh)" && export KUBEBUILDER_ASSETS="$$assets" $(OFFLINE) &&

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: build
build: ## Write bin/nodegate, and link it as a kubectl plugin. VERSION overrides the version that Go records.
	go build -ldflags="$(LDFLAGS)" -o bin/nodegate .
	ln -sf nodegate bin/kubectl-nodegate

.PHONY: demo
demo: .demo/pid ## Show nodegate on a local API server, until interrupted.

# An interrupted make deletes its target, and the demo stops when that file goes.
.demo/pid: build
	go build -ldflags="-s -w" -o bin/demo ./test/demo
	@$(TEST_BED) exec bin/demo

.PHONY: test
test: ## Run the unit and envtest suites.
	$(TEST_BED) go test -timeout 30m ./... && go -C test/upstream test -timeout 30m ./...

.PHONY: test-moto
test-moto: ## Run the manager against moto, an AWS stand-in written by others.
	$(TEST_BED) go test -tags moto -count=1 -timeout 30m ./test/moto/...

.PHONY: test-alerts
test-alerts: ## Test the alert rules and parse the dashboard with promtool.
	hack/test-alerts.sh

.PHONY: test-e2e
test-e2e: ## Test the install, certificates and faults, with the built binary as processes.
	$(TEST_BED) go test -tags e2e -count=1 -timeout 30m ./test/e2e/... && go -C test/upstream test -tags e2e -count=1 -timeout 30m ./e2e

.PHONY: soak
soak: build ## Check that memory and goroutines stay flat under ten minutes of churn.
	go build -ldflags="-s -w" -o bin/soak ./test/soak
	@$(TEST_BED) exec bin/soak

.PHONY: bench
bench: build ## Time admission, check and the controllers. BENCH="-quick headline" picks a size and cases.
	go build -ldflags="-s -w" -o bin/ ./test/bench ./test/bench/noop
	@$(TEST_BED) exec bin/bench $(BENCH)

.PHONY: vet
vet: ## Run go vet.
	go vet -tags moto,e2e ./...
	go -C test/upstream vet -tags e2e ./...

.PHONY: lint
lint: ## Run golangci-lint.
	$(GOLANGCI_LINT) run
	cd test/upstream && $(GOLANGCI_LINT) run

.PHONY: generate
generate: ## Write the deep-copy functions.
	$(CONTROLLER_GEN) object paths=./apis/... paths=./internal/karpenter/... paths=./internal/capa/...

.PHONY: crds
crds:
	$(CONTROLLER_GEN) crd paths=./apis/... output:crd:artifacts:config=config/crd/bases

.PHONY: manifests
manifests: crds ## Write the CRDs, the RBAC role and the webhook configurations, and their copies in the chart.
	$(CONTROLLER_GEN) rbac:roleName=manager-role webhook paths="{./controllers/...,./webhooks/...,./internal/...}"
	hack/chart.sh

.PHONY: docs
docs: ## Write docs/rules.md.
	go run ./hack/rulesdoc

.PHONY: build-installer
build-installer: ## Write dist/install.yaml, which runs the image IMG.
	mkdir -p $(DIST)
	$(INSTALLER) >$(DIST)/install.yaml

.PHONY: chart
chart: ## Package the Helm chart in dist/, as VERSION.
	$(if $(VERSION),,$(error set VERSION, such as VERSION=v0.1.0))
	helm="$$(hack/helm.sh)" && "$$helm" package config/chart --destination $(DIST) --version $(VERSION:v%=%) --app-version $(VERSION)

.PHONY: archives
archives: chart build-installer $(BINARIES) ## Write the chart, the installer, an archive for each of PLATFORMS, and checksums.
	go run ./hack/release -version $(VERSION) -out $(DIST) $(RELEASE_FLAGS) $(BINARIES)

.PHONY: release
release: RELEASE_FLAGS = -image $(IMG)
release: archives ## Write all that and the image IMG, with no Docker engine.

bin/release/%/nodegate: FORCE
	CGO_ENABLED=0 GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) go build -trimpath -ldflags="$(LDFLAGS)" -o $@ .

FORCE:

.PHONY: docker-build
docker-build: ## Build the image IMG.
	docker build --build-arg VERSION=$(VERSION) -t $(IMG) .

.PHONY: install
install: ## Install the CRDs in the current cluster.
	kubectl apply --server-side -k config/crd

.PHONY: deploy
deploy: ## Run the image IMG in the current cluster, which needs cert-manager.
	$(INSTALLER) | kubectl apply --server-side -f -

.PHONY: undeploy
undeploy: ## Remove nodegate from the current cluster, webhooks first. CRDs and their objects stay.
	kubectl delete --ignore-not-found validatingwebhookconfigurations,mutatingwebhookconfigurations -l app.kubernetes.io/name=nodegate
	kubectl delete --ignore-not-found clusterrolebindings,clusterroles -l app.kubernetes.io/name=nodegate
	kubectl delete --ignore-not-found namespaces -l app.kubernetes.io/name=nodegate --field-selector metadata.name=nodegate-system
