apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.21.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: nodegate
  name: launchclasses.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: LaunchClass
    listKind: LaunchClassList
    plural: launchclasses
    singular: launchclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.amiCount
      name: AMIs
      type: integer
    - jsonPath: .status.deprecates
      name: Deprecates
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Synced")].status
      name: Synced
      priority: 1
      type: string
    - jsonPath: .status.kubernetesVersion
      name: Kubernetes
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: LaunchClass describes nodes as an EC2NodeClass does, and resolves
          them without Karpenter.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: LaunchClassSpec is an EC2NodeClass spec, for this cluster
              or another.
            properties:
              amiFamily:
                description: |-
                  AMIFamily is AL2, AL2023, Bottlerocket, Custom, Windows2019, Windows2022 or Windows2025.
                  Left out, it follows the alias.
                type: string
              amiSelectorTerms:
                description: AMISelectorTerms pick images. An image is a candidate
                  if it matches every field of any one term.
                items:
                  description: AMISelectorTerm is one way to find images.
                  properties:
                    alias:
                      description: Alias is family@version, such as al2023@v20250915.
                        It must be the only term.
                      type: string
                    id:
                      description: ID is one image's id.
                      type: string
                    name:
                      description: Name is an image name, in which * and ? are wildcards.
                      type: string
                    owner:
                      description: Owner is an account id, self, amazon or aws-marketplace.
                      type: string
                    ssmParameter:
                      description: SSMParameter is the name or ARN of a parameter
                        that holds an image id.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags must all be on the image. The value * matches
                        any.
                      type: object
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              associatePublicIPAddress:
                description: AssociatePublicIPAddress overrides the subnet's setting.
                type: boolean
              blockDeviceMappings:
                description: BlockDeviceMappings replace the family's default disks.
                items:
                  description: BlockDeviceMapping attaches one EBS volume.
                  properties:
                    deviceName:
                      description: DeviceName is where the volume appears, such as
                        /dev/xvda.
                      type: string
                    ebs:
                      description: EBS describes the volume.
                      properties:
                        deleteOnTermination:
                          description: DeleteOnTermination removes the volume with
                            its instance.
                          type: boolean
                        encrypted:
                          description: Encrypted asks for encryption at rest.
                          type: boolean
                        iops:
                          description: IOPS applies to gp3, io1 and io2.
                          format: int64
                          type: integer
                        kmsKeyID:
                          description: KMSKeyID is the id, alias or ARN of the key
                            that encrypts the volume.
                          type: string
                        snapshotID:
                          description: SnapshotID is the snapshot that fills the volume.
                          type: string
                        throughput:
                          description: Throughput, in MiB/s, applies to gp3.
                          format: int64
                          type: integer
                        volumeInitializationRate:
                          description: VolumeInitializationRate is how fast the snapshot
                            is copied in, in MiB/s.
                          format: int64
                          type: integer
                        volumeSize:
                          description: VolumeSize is a whole number with the unit
                            Gi, G, Ti or T.
                          type: string
                        volumeType:
                          description: VolumeType is standard, gp2, gp3, io1, io2,
                            st1 or sc1.
                          type: string
                      type: object
                    rootVolume:
                      description: RootVolume marks the volume that holds the kubelet's
                        directory.
                      type: boolean
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              capacityReservationSelectorTerms:
                description: CapacityReservationSelectorTerms pick reservations to
                  launch into.
                items:
                  description: CapacityReservationSelectorTerm is one way to find
                    capacity reservations.
                  properties:
                    id:
                      description: ID is one reservation's id.
                      type: string
                    instanceMatchCriteria:
                      description: InstanceMatchCriteria is open or targeted.
                      type: string
                    ownerID:
                      description: OwnerID is the account that owns the reservation.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags must all be on the reservation. The value
                        * matches any.
                      type: object
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              connectionTracking:
                description: ConnectionTracking sets idle timeouts on the interfaces.
                properties:
                  tcpEstablishedTimeout:
                    description: TCPEstablishedTimeout is from 60 to 432000.
                    format: int64
                    type: integer
                  udpStreamTimeout:
                    description: UDPStreamTimeout is from 60 to 180.
                    format: int64
                    type: integer
                  udpTimeout:
                    description: UDPTimeout is from 30 to 60.
                    format: int64
                    type: integer
                type: object
              context:
                description: Context is handed to EC2 Fleet unread.
                type: string
              cpuOptions:
                description: CPUOptions set processor features.
                properties:
                  nestedVirtualization:
                    description: NestedVirtualization is enabled or disabled.
                    type: string
                type: object
              detailedMonitoring:
                description: DetailedMonitoring turns on one-minute CloudWatch metrics.
                type: boolean
              instanceProfile:
                description: InstanceProfile names an existing IAM instance profile.
                  Give this or role.
                type: string
              instanceStorePolicy:
                description: InstanceStorePolicy is RAID0 to join the local disks
                  into one.
                type: string
              ipPrefixCount:
                description: IPPrefixCount is how many address prefixes the first
                  interface gets.
                format: int64
                type: integer
              kubelet:
                description: Kubelet holds fields of the kubelet's own configuration
                  file.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              kubernetesVersion:
                description: |-
                  KubernetesVersion is the major.minor that the nodes will run, such as "1.34".
                  Left out, it is this cluster's version.
                type: string
              metadataOptions:
                description: MetadataOptions set up the instance metadata service.
                properties:
                  httpEndpoint:
                    description: HTTPEndpoint is enabled (the default) or disabled.
                    type: string
                  httpProtocolIPv6:
                    description: HTTPProtocolIPv6 is enabled or disabled (the default).
                    type: string
                  httpPutResponseHopLimit:
                    description: HTTPPutResponseHopLimit is from 1 (the default) to
                      64.
                    format: int64
                    type: integer
                  httpTokens:
                    description: HTTPTokens is required (the default) or optional,
                      which allows IMDSv1.
                    type: string
                type: object
              networkInterfaces:
                description: NetworkInterfaces replace the single default interface.
                items:
                  description: NetworkInterface places one interface on a network
                    card.
                  properties:
                    deviceIndex:
                      description: DeviceIndex counts the card's interfaces from 0.
                      format: int64
                      type: integer
                    interfaceType:
                      description: InterfaceType is interface or efa-only.
                      type: string
                    networkCardIndex:
                      description: NetworkCardIndex counts cards from 0.
                      format: int64
                      type: integer
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              placementGroupSelector:
                description: PlacementGroupSelector picks one placement group.
                properties:
                  id:
                    description: ID is the group's id.
                    type: string
                  name:
                    description: Name is the group's name.
                    type: string
                type: object
              role:
                description: Role names the nodes' IAM role. Give this or instanceProfile.
                type: string
              securityGroupSelectorTerms:
                description: SecurityGroupSelectorTerms pick the groups that every
                  node joins.
                items:
                  description: SecurityGroupSelectorTerm is one way to find security
                    groups.
                  properties:
                    id:
                      description: ID is one group's id.
                      type: string
                    name:
                      description: Name is the group's name, not its Name tag.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags must all be on the group. The value * matches
                        any.
                      type: object
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              subnetSelectorTerms:
                description: SubnetSelectorTerms pick the subnets that nodes may start
                  in.
                items:
                  description: SubnetSelectorTerm is one way to find subnets.
                  properties:
                    id:
                      description: ID is one subnet's id.
                      type: string
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags must all be on the subnet. The value * matches
                        any.
                      type: object
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              tags:
                additionalProperties:
                  type: string
                description: Tags go on instances, volumes and launch templates.
                type: object
              userData:
                description: UserData runs at first boot, in the format of the AMI
                  family.
                type: string
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new object
              for a ready one.
            properties:
              amiCount:
                description: AMICount is the length of amis.
                format: int32
                type: integer
              amis:
                description: AMIs has one image for each set of requirements, newest
                  first.
                items:
                  description: AMI is a selected image and the instance types that
                    it serves.
                  properties:
                    creationTime:
                      description: CreationTime is when the image was made.
                      format: date-time
                      type: string
                    deprecated:
                      description: Deprecated is true once the image's deprecation
                        time has passed.
                      type: boolean
                    deprecationTime:
                      description: DeprecationTime is when its owner deprecates the
                        image, if that is planned.
                      format: date-time
                      type: string
                    id:
                      description: ID is the image's id.
                      type: string
                    name:
                      description: Name is the image's name.
                      type: string
                    ownerAlias:
                      description: OwnerAlias is amazon or aws-marketplace, where
                        AWS vouches for the owner.
                      type: string
                    ownerID:
                      description: OwnerID is the account that owns the image.
                      type: string
                    requirements:
                      description: Requirements are the node labels that an instance
                        type must have to use the image.
                      items:
                        description: |-
                          A node selector requirement is a selector that contains values, a key, and an operator
                          that relates the key and values.
                        properties:
                          key:
                            description: The label key that the selector applies to.
                            type: string
                          operator:
                            description: |-
                              Represents a key's relationship to a set of values.
                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                            type: string
                          values:
                            description: |-
                              An array of string values. If the operator is In or NotIn,
                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                              the values array must be empty. If the operator is Gt or Lt, the values
                              array must have a single element, which will be interpreted as an integer.
                              This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              breakGlass:
                description: BreakGlass is the reason in the object's nodegate.io/break-glass
                  annotation.
                type: string
              checks:
                description: Checks hold what the class selects against the spec and
                  the cluster. Those that do not apply are left out.
                items:
                  description: Check is one thing about a node class that only AWS
                    can tell.
                  properties:
                    inputs:
                      description: Inputs is a digest of what was checked. While AWS
                        fails, the result stands for the same inputs.
                      type: string
                    message:
                      description: Message gives the cause and the fix, or why nothing
                        was checked.
                      type: string
                    name:
                      description: Name says what was checked.
                      type: string
                    reason:
                      description: Reason names the fault behind a warning or a failure.
                      type: string
                    result:
                      description: Result is how the check ended.
                      enum:
                      - Passed
                      - Warning
                      - Failed
                      - NotChecked
                      type: string
                  required:
                  - name
                  - result
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterCIDR:
                description: ClusterCIDR is the cluster's service CIDR, which AL2023
                  nodes need to be told.
                type: string
              conditions:
                description: Conditions say whether nodes can launch, and if not,
                  why.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deprecates:
                description: Deprecates is the earliest deprecation date among the
                  AMIs, as YYYY-MM-DD in UTC.
                type: string
              findings:
                description: Findings lists denials first. It is capped.
                items:
                  description: Finding is one violation of a rule.
                  properties:
                    field:
                      description: Field is the path of the value at fault.
                      type: string
                    message:
                      description: Message gives the cause and the fix.
                      type: string
                    policy:
                      description: Policy names the NodePolicy that defines the rule,
                        or that set its mode.
                      type: string
                    rule:
                      description: Rule is the rule's stable id.
                      type: string
                    severity:
                      description: Severity is what a create with this finding would
                        get. With audit or excepted, it would get nothing.
                      enum:
                      - warn
                      - deny
                      - audit
                      - excepted
                      type: string
                  required:
                  - field
                  - message
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              findingsOmitted:
                description: FindingsOmitted counts the findings past the cap.
                format: int32
                type: integer
              heldAMIs:
                description: HeldAMIs are images that a NodePolicy's minimum age keeps
                  out of amis, newest first. The list is capped.
                items:
                  description: HeldAMI is an image that is too new to select.
                  properties:
                    creationTime:
                      description: CreationTime is when the image was made.
                      format: date-time
                      type: string
                    deprecated:
                      description: Deprecated is true once the image's deprecation
                        time has passed.
                      type: boolean
                    deprecationTime:
                      description: DeprecationTime is when its owner deprecates the
                        image, if that is planned.
                      format: date-time
                      type: string
                    id:
                      description: ID is the image's id.
                      type: string
                    name:
                      description: Name is the image's name.
                      type: string
                    ownerAlias:
                      description: OwnerAlias is amazon or aws-marketplace, where
                        AWS vouches for the owner.
                      type: string
                    ownerID:
                      description: OwnerID is the account that owns the image.
                      type: string
                    requirements:
                      description: Requirements are the node labels that an instance
                        type must have to use the image.
                      items:
                        description: |-
                          A node selector requirement is a selector that contains values, a key, and an operator
                          that relates the key and values.
                        properties:
                          key:
                            description: The label key that the selector applies to.
                            type: string
                          operator:
                            description: |-
                              Represents a key's relationship to a set of values.
                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                            type: string
                          values:
                            description: |-
                              An array of string values. If the operator is In or NotIn,
                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                              the values array must be empty. If the operator is Gt or Lt, the values
                              array must have a single element, which will be interpreted as an integer.
                              This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    until:
                      description: Until is when the image is old enough.
                      format: date-time
                      type: string
                  required:
                  - id
                  - until
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              instanceProfile:
                description: InstanceProfile is the name of the profile in use. For
                  a role, it is the one that Karpenter made.
                type: string
              kubernetesVersion:
                description: KubernetesVersion is the major.minor that the class was
                  resolved and checked for.
                type: string
              lookups:
                description: Lookups say what each answer from AWS is about, so that
                  it can outlast an outage and a restart.
                items:
                  description: Lookup is the state of the AWS calls behind one condition.
                  properties:
                    answered:
                      description: Answered is a digest of the inputs that status
                        holds an answer for. It is empty if there is none.
                      type: string
                    condition:
                      description: Condition is the condition's type.
                      type: string
                    failingSince:
                      description: FailingSince is when the calls began to fail. It
                        is absent while they work.
                      format: date-time
                      type: string
                  required:
                  - condition
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              newerRelease:
                description: NewerRelease is the alias of the latest release, while
                  the spec pins an older one.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of this object that
                  the status describes.
                format: int64
                type: integer
              omittedByPolicy:
                description: OmittedByPolicy counts those of them that are a NodePolicy's,
                  so that its totals are whole.
                items:
                  description: PolicyCount is a number of findings of one NodePolicy.
                  properties:
                    count:
                      description: Count is how many there are.
                      format: int32
                      type: integer
                    policy:
                      description: Policy is the NodePolicy's name.
                      type: string
                    rule:
                      description: Rule is the rule's id.
                      type: string
                    severity:
                      description: Severity is that of the findings.
                      type: string
                  required:
                  - count
                  - policy
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              reason:
                description: Reason is the root cause while Ready is not True.
                type: string
              recheckDigest:
                description: RecheckDigest is a digest of the last nodegate.io/recheck
                  value that was acted on.
                type: string
              securityGroups:
                description: SecurityGroups are ordered by id. The list is capped.
                items:
                  description: SecurityGroup is a selected security group.
                  properties:
                    id:
                      description: ID is the group's id.
                      type: string
                    name:
                      description: Name is the group's name.
                      type: string
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              securityGroupsOmitted:
                description: SecurityGroupsOmitted counts the groups past the cap.
                format: int32
                type: integer
              subnets:
                description: Subnets are ordered by id. The list is capped.
                items:
                  description: Subnet is a selected subnet.
                  properties:
                    id:
                      description: ID is the subnet's id.
                      type: string
                    zone:
                      description: Zone is the availability zone's name in this account.
                      type: string
                    zoneID:
                      description: ZoneID is the availability zone's id, the same
                        in every account.
                      type: string
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              subnetsOmitted:
                description: SubnetsOmitted counts the subnets past the cap.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
