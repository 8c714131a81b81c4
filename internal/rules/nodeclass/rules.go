package nodeclass

import "github.com/nodegate/nodegate/internal/rules"

// Rules is every built-in rule for a node class, in the order of the manual.
var Rules = rules.Set[Input]{
	specMissing,
	specKubernetesVersion,

	tagsEmptyKey,
	tagsRestrictedKey,
	tagsReservedPrefix,
	tagsKeyTooLong,
	tagsValueTooLong,
	tagsTooMany,
	tagsIAMCharacters,

	selectorMissing,
	selectorTooLarge,
	selectorEmptyTerm,
	selectorUnfiltered,
	selectorEmptyTag,
	selectorConflict,
	selectorIDMalformed,
	selectorUnrendered,

	amiAliasMalformed,
	amiAliasVersion,
	amiAliasNotAlone,
	amiFamilyUnknown,
	amiFamilyMissing,
	amiFamilyMismatch,
	amiFamilyUnsupported,
	amiOwnerMalformed,
	amiParameterMalformed,
	amiFloating,
	amiNameWithoutOwner,
	amiNameOtherFamily,
}

type (
	rule    = rules.Rule[Input]
	finding = rules.Finding
)
