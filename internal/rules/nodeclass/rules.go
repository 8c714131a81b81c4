package nodeclass

import "github.com/nodegate/nodegate/internal/rules"

// Rules is every built-in rule for a node class, in the order of the manual.
var Rules = rules.Set[Input]{
	specMissing,
	specKubernetesVersion,
	specUnknownValue,
	specOutOfRange,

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
	selectorIDAsName,
	selectorReservation,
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

	identityAmbiguous,
	identityProfileMalformed,
	identityRoleMalformed,
	identityRolePath,

	userDataTooLarge,
	userDataMissing,
	userDataMIMEMalformed,
	userDataNodeConfig,
	userDataTOMLMalformed,
	userDataSettingType,
	userDataIgnored,
	userDataWrongFormat,

	volumeTooMany,
	volumeIncomplete,
	volumeDeviceName,
	volumeDuplicate,
	volumeTypeUnknown,
	volumeSizeMalformed,
	volumeSizeRange,
	volumeIOPS,
	volumeThroughput,
	volumeSnapshot,
	volumeKMSUnencrypted,
	volumeKMSMalformed,
	volumeBootType,
	volumeBootSmall,
	volumeWrongDisk,

	kubeletUnknownField,
	kubeletWrongType,
	kubeletOwnedField,
	kubeletUnsupported,
	kubeletReserved,
	kubeletExpression,
	kubeletEviction,
	kubeletGracePeriod,
	kubeletOutOfRange,
	kubeletImageGC,

	metadataEndpointDisabled,
	metadataTokensOptional,

	networkInterfaceMalformed,
	networkInterfaceLayout,
	networkPublicIP,
	networkTrackingEmpty,
	networkPlacementGroup,
}

type (
	rule    = rules.Rule[Input]
	finding = rules.Finding
)
