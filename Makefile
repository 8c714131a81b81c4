CONTROLLER_GEN := go tool controller-gen

.PHONY: generate
generate: ## Write the deep-copy functions.
	$(CONTROLLER_GEN) object paths=./apis/... paths=./internal/karpenter/...

.PHONY: crds
crds:
	$(CONTROLLER_GEN) crd paths=./apis/... output:crd:artifacts:config=config/crd/bases
