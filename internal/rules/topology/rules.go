package topology

import "github.com/nodegate/nodegate/internal/rules"

// Rules judge a Cluster, a ClusterClass or a template.
var Rules = rules.Set[Input]{
	labelKey,
	labelValue,
	annotationKey,
	annotationsSize,
	clusterName,
	workerName,
	workerNameDuplicate,
	workerClassDuplicate,
	workerClassUnknown,
	reservedLabel,
	reservedAnnotation,
	overwrittenLabel,
	misplacedKey,
	misspeltKey,
	pausedAnnotation,
	skipPreflightChecks,
	upgradeConcurrency,
	autoscalerSize,
	autoscalerReplicas,
	nodeLabel,
	templateMissing,
	templateMetadata,
	templateNodeLabel,
	patchMetadata,
	patchDropped,
	workerNamesCollide,
	strategyDiscarded,
}
